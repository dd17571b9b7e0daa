# The writer has lost the thread. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  (i am|i get|i got|me|now|feeling|<start>(am)?) ?(all |more |even more |getting )?(confused|puzzled|baffled)|(this|that|it|you|which) (is|are|was)( all| getting| too)? (confusing|unclear)|confus(es|ed|ing) me
  (do not|did not|can not|not sure i) (understand|follow|get)(<end>| (it|this|that|them|these|you|what|(why|how) (it|this|that|you)|any of|a word|the (\w+ )?(part|bit|question|difference|point|step)))|i do not understand(?! (why|how) (he|she|they|my|people|i)\b)|(am )?not following(<end>| (you|this|that))
  what (do|did|does) (you|that|this|it|he|she|\w+) (even )?mean(<end>| (by|exactly|here|when))|not sure what (you|that|this) means?|what are you (talking about|saying|on about|getting at)|meaning what
  (you|you have|you all) lost me|i am lost(<end>| (here|now|again|with|on))|over my head<end>|(makes?|making) no sense|(not|none of \w+) (make|makes|making)( any)? sense|can not keep (up|track)<end>
  (explain|say|put|run) (that|it|this)<gap> (again|simply|simpler|differently|another way|plain \w+)|(can|could) you (clarify|rephrase|simplify)|in plain english|eli5|like i am (five|5)|<start>(huh|eh|come again|wait( ,)? what|sorry( ,)? what)<end>
  wdym|not know what you (mean|are saying)|dumb (it|that|this) down|made (no|zero) sense|makes zero sense|too much at once|<start>slow down<end>|(saying|telling me) (opposite|different) things
  no entiendo|nao entendi|je ne comprends pas|ich verstehe (das )?nicht|non capisco|не понимаю
  不明白|听不懂|看不懂|意味がわから
hints: |
  confus\w+|understand|unclear|lost|mean|sense|explain|which one|too many|wait|follow
idioms: |
  confus\w+ (me|it|them) (with|for)|what does (success|life|happiness|love) (even )?mean
