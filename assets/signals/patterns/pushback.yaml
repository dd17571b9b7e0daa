# The writer resists what was said. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  (?<!and )i( \w+ly| have to)? disagree|i (do not|can not) agree|i (do not|am not) (buy|buying) (it|that|this)|(i am )?not (convinced|persuaded|sold on)|i doubt (it|that)|beg to differ
  you are (all |both )?(wrong|mistaken|missing|not listening|being (unfair|harsh|naive)|oversimplifying|assuming|ignoring)|you (do not|did not) (get it|understand|know (me|my|what|how))|you have no (idea|clue)|you (missed|misunderstood|misread)
  (that|this|it) (will not|would not|is not going to|will never|would never|is never going to) (work|help|fly|happen)|(that|this) does not (help|apply|work for)
  that is (not (true|right|fair|it|realistic|helpful|practical|possible|an option|the (point|problem|issue)|what i|how)|wrong|nonsense|rubbish|ridiculous|unfair|unrealistic|bullshit|bs|too (simple|simplistic|risky|harsh))|(bad|terrible|useless|awful|generic|stupid) advice
  i do not think (so|that is|that (will|would)|you (are|get|understand)|it (will|would) (work|help))|(already|i have) tried (that|all that|this)|tried (that|it) already|easy for you to say|easier said than done
  <start>(yes|yeah|sure|ok|okay|maybe|i know|i hear you|true|fine)( ,)? but|<start>(nah|nope|no way|nonsense|wrong)( ,|<end>)|with( all)?( due)? respect ,|stop telling me|i did not (say|ask for) that|why should i
  <start>(hard |strongly )?disagree<end>|<start>doubt (it|that)|<start>no that is not|that is (generic|vague|obvious|useless|no help)|<start>(but )?i can not do that|<start>but i (do not|can not|have no|already)
idioms: |
  (do not|not) disagree
hints: |
  <start>(no|but|nah)|disagree|wrong|doubt|not (work|think|true|going to)|unrealistic|tried
