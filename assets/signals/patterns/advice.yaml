# A request for advice, a plan or next steps. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  (should|shall) (i|we)|how (do|can|could|would|might) (i|we)|what (do|can|could) (i|we) (do|say|try|need|tell|change)|what would you (do|suggest|recommend|say|pick|choose)|where (do|can) (i|we) (even )?(start|begin|go from)
  (any|some|your|need|want|for|give me|me some)( \w+)? (advice|tips|suggestions|recommendations|pointers|guidance)|any ideas|(do|would|can) you (suggest|recommend|advise)|advise me
  help me|(need|want|use|like)( some| your)? help|(can|could) (you|someone|anyone) help|(tell|show|teach) me (what to|how to|where to)|walk me through
  (not (know|sure)|no idea|unsure|wondering|figure out|work out|decide) (what to|how to|where to|which|whether)|what (now|next)<end>|(what|which)<gap> (next|first) (steps?|move)|best way to|(need|want|give me|make me) a( \w+)? (plan|roadmap|strategy|schedule)|(is it|would it be) (worth|better|wise|smart|a good idea)
  (have|has|got)( any)? (advice|tips|suggestions)|any thoughts on|need( some)? ideas|how (much|many|long) (should|do) (i|we)|how much i should|(what is|is there) a (good|better) way to|can not (decide|choose|pick) (between|whether|if|what|which)|<start>help ,|how do (people|you (all|guys))|is it (dumb|stupid|crazy|mad|a mistake) to|not sure (if|whether) i (can|should)
idioms: |
  thanks?( you)? for<far>|why should i
