# A question that has no question mark. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  <start>((and|but|ok|okay|hey \w+|hi \w+) )?((what|how|why|where|when|who|which)( (much|many|long|often|else|one|kind of \w+))? (do|does|did|is|are|am|was|were|can|could|should|would|will|have|has)|(what|how) about|what if)
  <start>((and|but|ok|okay|hey \w+|hi \w+) )?((can|could|should|would|will|shall|am|are|is|was|does|did|has)( not)? (i|you|we|it|there|this|that|he|she|they|anyone|anybody|someone|my)|(do|have) (i|you|we|they))
  <start>(why|how come|any (ideas?|thoughts|tips|advice|suggestions)|thoughts)<end>|anyone know|i (was|am) wondering (if|whether|how|what)
