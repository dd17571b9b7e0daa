# Good news of the writer's own. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  (i|we|<start>) ?(have )?(finally )?(got|landed|received|been offered|was offered|accepted) (the|a|an|my|our)( \w+){0,2} (job|offer|promotion|raise|role|grant|scholarship|funding|deal|contract|visa|part|place|gig|internship|keys)
  (i|we|<start>) ?(have |was |am |are |were )?(finally )?(got |been |getting )?(promoted|accepted (to|into|at)|hired<end>|engaged<end>|graduated<end>|pregnant<end>|debt free|cancer free)|i got in<end>
  (i|we|<start>) ?(have )?(finally )?(did it<end>|made it<end>|nailed|aced|smashed (it|my|the)|crushed (it|my|the)|won (the|a|an|my|our|first)|passed (my|the|our)|passed<end>|paid off|(hit|reached|beat) (my|our)( \w+)? (goal|target|milestone|record))
  (i|we|<start>) ?(have )?finally (finished|launched|shipped|published|completed|sold|submitted|graduated|got|did|managed)|(i|we) (have )?(launched|shipped|published) (it|my|our|the|today)
  (got|signed|made|landed|sold|closed|ran|finished|published|booked|sent|had) (my|our|the) first|(good|great|big|amazing|exciting|best) news|(she|he|they) said yes|proud of myself|over the moon|time to celebrate
  (my|our|the)( \w+){1,2} (got|was|has been) (accepted|approved|funded|published)|(days?|weeks?|months?|years?) (sober|clean|smoke free)|🎉|🥳|🍾
hints: |
  finally|first|won|passed|finished|launched|got|signed|accepted|approved|proud|thrilled|excited|yay|woo+(hoo+)?|celebrat\w+|worked|did it|news
idioms: |
  (if|when|once|until|hope|wish|unless|after|before|since|whether) (i|we)<far>|passed (away|out)|(no|any) (good|great) news|years ago<far>
