# The writer undertakes to do something. Model-written; src/routing/english/patterns.ts describes the format.
likely: |
  (i|we) (will|shall|am going to|are going to)( (definitely|finally|also|now|first|then))? <act>
  (i will|i am going to|i am (starting|quitting|calling|signing|sending|handing|booking|applying|launching)|i start)<far> <when>
  (i|we)( have)?( finally)? (decided|resolved|committed|chosen)( ,)? (to|on|that|i|we)|<start>i have decided<end>|i (promise|commit|pledge|vow|swear) (to|i|that)|i am (committed|committing|determined) to
  made up my mind|my mind (is|s) made up|made (my|the|a) decision|decision (is )?made|it is (decided|settled)|from now on|starting <when>( ,)? i|my (plan|next step) is to
  i am (doing (it|this)|going for it|all in|in<end>|on it<end>)|let us do (it|this)|count me in|sign me up|consider it done|hold me to (it|that|this)|you have my word|<start>((ok|okay) )?(will do|deal<end>)|it is a deal
  (i|we) (am|are) (taking|accepting) the (job|offer|role|place)|i am (applying|signing up|enrolling|quitting|booking it)<end>|<start>(booking|calling|sending|emailing|applying|signing up)<gap> now<end>|<start>(starting|going to <act><gap>) <when>|<start>decided ,|that settles it|it is final<end>|<start>my plan ,<far> <when>
hints: |
  i will|we will|going to|decided|promise|commit\w*|<when>|plan to|time to
idioms: |
  (maybe|perhaps|if|whether|when|unless|doubt|not (sure|know|think)|afraid|scared|worried|hope|hopefully|wonder|how|what|where)( \w+){0,2} (i|we) (will|am going to|are going to|decided)<far>|if i<far> i will<far>
  (i will|i am going to) (never|not|probably|(talk|speak) to you|see you|be (back|there|here|home|on)|go to (bed|sleep)|bed|be (honest|late|away|\d+)|admit|bet|say|tell you|take a look|try anything|go (mad|crazy|broke)|run out|fail|miss|need|have to|lose|make a fool)<far>|(i will|i am going to)<far> (some ?day|one day|eventually|at some point)
