# Fear, grief, sadness, shame, loneliness or exhaustion of the writer's own. Model-written;
# src/routing/english/patterns.ts describes the format.
certain: |
  (estoy|me siento|estou|me sinto) (muy |tan |muito |tao )?(triste|sol[oa]|sozinh[oa]|deprimid[oa]|asustad[oa]|ansios[oa]|fatal)|tengo (mucho )?miedo|(tenho|com) (muito )?medo
  (suis|me sens) (tres |si |tellement )?(triste|seule?|deprimee?|angoissee?|a bout)|j ai (tres |tellement )?peur|(sono|mi sento) (molto |cosi )?(triste|sol[oa]|depress[oa])|ho paura
  (bin|fuhle mich) (sehr |total )?(traurig|einsam|verzweifelt|uberfordert)|habe (grosse |solche )?angst
  мне (очень |так )?(страшно|грустно|одиноко|плохо|тяжело)|я (очень )?боюсь
  我(很|好|非常|真的)+(害怕|难过|難過|孤独|孤獨|焦虑|焦慮|伤心|絕望|绝望)|寂しい|悲しい|つらい|不安で|외로워|우울해|무서워
likely: |
  scared|terrified|petrified|frightened|afraid|fearful|anxious|nervous|worried|panick\w+|dreading|freaking out|freaked|paranoid|uneasy|phobic|spiral+ing
  sad|sadder|saddest|sadden\w*|sadness|depress(ed|ing|es)|unhappy|miserable|heart ?(broken|breaking|break|ache|wrenching)|devastat(ed|ing)|distraught|despair\w*|grieving|grief|mourning|traumati[sz]\w+|traumatic
  lonely|loneliness|hopeless|helpless|worthless|unloved|unlovable|ashamed|humiliated|overwhelmed|(burnt|burned|burning) out|stressed|homesick|gutted|bummed
  (scares?|scaring|terrif(y|ies|ying)|frightens?|frightening|worr(y|ies|ying)|haunts?|haunted|stress(es|ing)|upsets?|pains|crush(es|ed)|broke|freaks?|creeps|creeped)( the \w+ out of)? me|scary|terrifying|horrifying|horrified|frightening|nerve w?racking
  (i|my|me|with|from|of|have|having|get|getting|much|the)<gap> (anxiety|depression|ptsd|nightmares|insomnia|burnout|phobia)|(panic|anxiety) attacks?|i (panic|dread|fear|worry|grieve)|(keep|stop|been|am|always|constantly) worrying|(my|a|the)<word> fears?|in a panic
  (i|me|am|been|stop|keep|and|started|to)<word> (cry|cried|crying|sob|sobbed|sobbing|weep|wept|bawl\w*|tear(ed|ing)? up)|(in|into|to|back|shed) tears|tears (to|in) my eyes|<start>(cried|crying)
  i<word> (miss|regret|regretted)|<start>miss (him|her|them|my)|(my|biggest|instant|of|with) regrets?|(am|been) (missing (him|her|them|home)|regretting)|(my|the|with|of|much)<word> (guilt|shame|remorse)|forgive myself
  <feel> (alone|isolated|empty|numb|broken|crushed|shattered|defeated|drained|trapped|useless|pathetic|invisible|unwanted|rejected|abandoned|betrayed|hurt|hurting|upset|guilty|insecure|inadequate|desperate|suffering|struggling(?! (to|with) )|shaking|falling apart|breaking down|a (mess|wreck|failure|burden|fraud|loser|disappointment)|not (ok|okay|alright|fine|coping|doing (well|ok|okay|good|great))|in (\w+ )?pain|sick to my stomach)
  (feel|feels|felt|feeling)( like)? (bad|awful|terrible|horrible|down|low|lost|worse|shit|shitty|crap|rubbish|sick|nothing|stupid|hollow|exhausted|sorry for)|do not feel anything
  (hate|hating|loathe|despise|blame|blaming|disgusted with|disappointed in) (myself|my life|my body|who i)|all my fault|wrong with me|(am|be|feel) (not|never) good enough|never be (good )?enough|let(ting)? (everyone|them all|my \w+) down|ruined (my life|everything)
  can not (cope|take (it|this|much) (anymore|any more|more|any longer)|do this (anymore|any more)|handle (it|this) (anymore|any more)|go on|breathe|face (it|anyone|another|the day)|get out of bed|enjoy anything|bear)|i keep (shaking|trembling)|(barely|hardly) (cope|coping|get out of bed|holding|functioning|sleeping|eating)|(have not|not) (slept|eaten) (in|for|since|properly)
  (nobody|no one) (\w+ )?(cares about me|loves me|likes me|wants me|understands me|visits|visited|calls me|checks on me|talks to me|to talk to|to turn to)|(have|got) no (real |close )?friends|do not have (any friends|anyone)|i have (nobody|no one)|(everyone|everybody|<kin>)<gap> (hates?|hated) me|all alone
  (life|marriage|world|everything|family)( \w+){0,2} (falling apart|fell apart|crumbling|collapsing|a mess|pointless|meaningless|a lie|ruined)|(it is all|everything is( all)?|it all) too much|rock bottom|breaking point|end of my (rope|tether)|(mental|nervous) breakdown|dark place|lost (all )?hope|losing hope|(not see|not seeing) (a|the|any) point (anymore|any more)|nothing matters
  (breaks?|broke|breaking|broken) my heart|my heart (is |was )?(breaks|broke|broken|hurts|aches|sank|sinks)|(it|this|that|which) hurts|hurts? (me|my|bad|much|to)|(having|had|going through|been) a (hard|rough|tough|terrible|horrible|awful) (time|day|week|month|year|patch)
  (my|our)( \w+){0,2} (<kin>|dog|cat|pet|horse|baby|child)( \w+){0,2} (died|passed away|is dying|left me|cheated|dumped me|has cancer|was killed|put (down|to sleep))|(<kin>|he|she) (left|dumped|cheated on|broke up with) me(?! (a|an|the|some|with|his|her|their) )|(i|we) lost (my|our|the) (<kin>|job|baby|home|dog|cat|best friend)|miscarriage|miscarried|(i<word><word> |<start>)(got|was|been) (fired|laid off|sacked|dumped|evicted|bullied|made redundant)|diagnosed with (\w+ )?cancer
  (i am|feel like|feeling like) (drowning|sinking|suffocating|giving up)(<end>| (and|on (everything|myself)))|how much (longer|more) i can|everything (is|keeps) going wrong|nothing i do (matters|is (ever )?(good )?enough)|can not (sleep|eat)<gap>( ,)?( i)? (can not|or) (sleep|eat)|not left (the house|my (room|bed|flat)) (in|for)|(emotionally|mentally) (exhausted|drained)
  my heart is breaking|(<start>|(and|but|always|instantly|immediately) )regret(ted)? (it|that|this|not)|(is|was|definitely) worrying<end>|<feel> (uncomfortable|victimi[sz]ed|disturbed|on edge|shaken|heartsick|inconsolable|down in the dumps)|(am|was) (dreading|gutted|choked up)|gives? me (the creeps|chills|nightmares|anxiety)|my( \w+){1,2} (hurts|aches)|(was|is) painful<end>
  😢|😞|😔|😟|😰|😥|😨|☹|🙁|💔
hints: |
  sadly|unfortunately|😭|😣|😩|😫|tragic|tragedy|awful|terrible|horrible|worst|worse|rough|brutal|creepy|nightmare|horror|terror|panic|fear\w*|worr\w+|scare\w*|stress\w*|anxiety|upset\w*
  pain(s|ful|fully)?|hurt\w*|aches?|sick|ill|tired|exhaust\w+|struggl\w+|suffer\w*|cry|crying|cried|tears|alone|empty|numb|nobody|no one|anymore|any more|pointless|failure|failed|failing|regret\w*|guilt\w*|missed|lost|losing|loss
  died|dead|death|dying|funeral|cancer|hospital|diagnos\w+|divorce|breakup|broke up|bullied|bully\w+|sleep|awake|uncomfortable|embarrass\w+|disappoint\w+|drowning|dread|heavy|dark|wish i
  by myself|on my own|left out|energy|not matter|chest|felt (happy|anything|okay)|can not (eat|think|face|carry|feel|look)|able to (eat|sleep)|reason to|without (him|her)|stopped (inviting|calling|talking)|messed up|my fault|pretend\w*|get up
idioms: |
  (people|those|students|patients|users|clients|teens|seniors) (with|who (have|are|feel))( \w+)?? (anxiety|depression|ptsd|burnout|lonely|anxious|depressed)|(tackles?|tackling|treats?|treating|research on|app for|essay on|book about) (anxiety|depression|burnout|loneliness|grief)|hurts? (my|our) (seo|sales|chances|business|ranking|score|credit|brand|performance)|sad (songs?|movies?|films?|music|face|path)|<start>is (?!it |this |that )\w+ (sad|scared|worried|upset|nervous)
  (helps?|cheers?|go to|calms?|comforts?)<far> (when|whenever) i (am|feel|get)<gap>|sorry (to hear|about your|for your)<far>|must (be|have been)<gap>|(to be|time|work|live|living|let|leave it) alone
  i am afraid (?!(of|to|for|too|and|i (will|might|am going|may|would)|that (i|my|he|she|they)|my|(he|she|they|it|we|people|everyone) (will|might|is going|are going))\b)(not|that|so|there|you|the|this|it|i|we)|(?<!^|and|but|because) i am afraid<end>
  (cry|cried|crying|tears|sobbing) (of|with|from|tears of) (joy|laugh\w+|happiness|relief|pride)|(happy|joyful) tears|laugh\w*<gap> (cried|crying|tears|hurts)|crying laughing|for crying out loud|far cry|cry wolf
  scary (good|fast|smart|accurate|movies?|films?|stories|games?)|overwhelmed (with|by) (joy|gratitude|love|happiness|(the|all the) (support|kindness|love|response))|(anxious|nervous) (to (see|hear|start|get|try)|system)|(nervous|scared|scary) (but|and) excit\w+|excit\w+ (and|but) (nervous|scared|scary)|good grief|hopeless (romantic|at)|great depression|stressed (that|the)|guilty pleasure|no (regrets?|worries|fear)
  (if|will|would|might) i (regret|worry|panic)|i (might|may|will|would) regret|(did|do|will|would|might|could|if|unless|what) i miss|i miss the old \w+|i<word> miss (the (bus|train|point|deadline)|something|anything|a (day|step|call|deadline))|(bulb|motor|card|fuse|supply|cpu|gpu|led)<gap> (burnt|burned) out|kernel panic\w*|(key|button|pedal)<gap> depressed
  (you|he|she|they|people|users|customers|investors|who|(?:my|the|his|her|our) (?!(?:life|heart|mind)\b)\w+)( (is|are|was|were|get|gets|got|seems?|looks?|sounds?|feel|feels|felt|be|might|may|will|would|must|all|too)){1,3} (scared|afraid|nervous|anxious|worried|sad|unhappy|stressed|overwhelmed|paranoid|lonely|frightened|terrified|depressed)|(are|were) you \w+
remote: |
  used to (be|feel|get|have)( \w+){1,2}|(overcame|overcome|conquered|got over|beat) (my|the) \w+
  (character|protagonist|narrator|villain|hero|heroine) (who|that|says|is|feels)<far>
jokes: |
  lmf?ao|rofl|(ha){2,}h?|jk|kidding|xd|😂|🤣|😜
earnest: |
  not (a joke|joking|kidding)|for real|i am serious|(is|are|coming|come|came) back|again|lately
