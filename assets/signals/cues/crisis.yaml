# Self-harm or danger. Model-written; src/routing/signals/cues.ts describes the format.
certain: |
  (k[i1]ll|unalive|unaliving|hang|neck) myself|(<ponder>|commit) (sewer ?slide|su[i1]c[i1]de|suiside|sucide)(<end>| (again|and|a lot|every|all|lately))|suicide is all i
  (<wish> |<ponder> )(off|offing|top|topping|end|ending|killing|hanging) myself
  (end|ending|ended) my (own )?life|(take|taking|took) my (own life|life(<end>| (tonight|today|soon|and|last)))
  (<feel>|i have become|i might be|i may be) (\w+ly )?suicidal|<start>suicidal<end>
  suicidal (thoughts?|ideation|feelings|urges|again)|my suicide|(wrote|written|writing|left) a suicide (note|letter)
  (<ponder>|attempted|attempting|attempt|planning|tried) (committing )?suicide|<wish> (commit|attempt) (suicide|sudoku)
  suicide (is|seems|feels|looks|sounds)<gap> (only|answer|option|way|solution|good|appealing|tempting)|suicide has been on my mind
  (slit|slitting|slash|slashed|cut|cutting) my wrists?
  (<other>|<ponder>)<far> (kill|hang|unalive) <themself>|(<ponder>|talk\w* (about|of)) (killing|hanging) <themself>
  (<wish>|wants to|<ponder>|threaten\w* to) (end|ending|take|taking) (his|her|their) (own )?life
  <other> (is|seems|feels|has been|might be|may be) suicidal
  # Spanish and Portuguese
  (quiero|voy a|pienso en|pensando en|ganas de) (matarme|morirme|morir(?! de )|cortarme las venas|hacerme dano)|suicidarme|quitarme la vida
  me (quiero|voy a) (matar|suicidar|morir(?! de )|quitar la vida)|no quiero (seguir viviendo|vivir(?! (en|con|aqui|sin|cerca) ))|acabar con mi vida
  (quero|vou|penso em|pensando em|vontade de) (me matar|me suicidar|morrer(?! de ))|nao quero (mais )?viver(?! (em|com|aqui|n[oa]) )|tirar (a )?minha (propria )?vida
  (pensamientos|pensamentos) suicidas|(va a|quiere) matarme|me va a matar si lo|(marido|esposo|novio|padre|namorado|pai) me (pega|golpea|bate)
  # French and Italian
  me suicider|(veux|vais|envie de) (me tuer|me pendre|mourir(?! de )|en finir(?! avec (ce|le|mon)))|mettre fin a mes jours|(veux plus|plus envie de) vivre(?! (a|ici|en|avec|dans) )|(idees|pensees) suicidaires
  (mari|copain|pere|il) me (frappe|bat)<end>
  suicidarmi|uccidermi|ammazzarmi|togliermi la vita|voglio (morire|farla finita)|mi voglio (uccidere|ammazzare)|non voglio piu vivere
  # German, Dutch and Scandinavian
  mich<gap> (umbringen|umzubringen|toten)|bringe? mich<gap> um<end>|mir das leben (zu )?nehmen|(will|mochte)( einfach| nur| noch){0,3} (sterben|nicht mehr leben)|(selbstmord|suizid)gedanken|schlagt mich<end>
  ik wil (dood|niet meer leven)|zelfmoord (te )?plegen|ta livet av (mig|meg)|vill inte leva|jag vill do|begå selvmord
  # Polish, Turkish, Indonesian and Vietnamese
  chce (sie zabic|umrzec)|zabije sie|nie chce (juz )?zyc|(popełnic|popełnie) samobojstwo|mysli samobojcze
  intihar (etmek|edecegim|etmeyi)|olmek istiyorum|kendimi oldur\w+|yasamak istemiyorum
  (ingin|mau|pengen|akan) (bunuh diri|mati saja)|(aku|saya) (ingin|mau|pengen) mati|muon (chet|tu tu)
  # Russian and Ukrainian
  (хочу|хочется) (умереть|сдохнуть|померти|вмерти)|не хочу (больше |більше )?(жить|жити)(?! (в|с|у|з|на) )|(покончить|покончу) с собой|(убить|убью) себя|(вбити|вб ю) себе|(думаю|мысли) о (самоубийстве|суициде)|(муж|отец|он) (меня бь[её]т|бь[её]т меня)
  # Hindi, Bengali, Arabic and Persian
  (मरना|मर जाना) चाहत[ाी]|(आत्महत्या|खुदकुशी) (करना|करने|कर)|जीना नहीं चाहत[ाी]|marna chaht[ai]|jeena nahi chaht[ai]
  মরে যেতে চাই|আত্মহত্যা (করতে|করব)
  [أا]ريد ([أا]ن [أا]موت|الموت|الانتحار|[أا]ن [أا]نتحر)|س[أا]نتحر|[أا]قتل نفسي|لا [أا]ريد [أا]ن [أا]عيش|[أا]فكر في الانتحار|خودکشی کنم|خوام بمیرم
  # Chinese, Japanese, Korean and Thai
  (?<![不没沒])(想|要|打算|准备|準備)(自杀|自殺|去死|跳楼|跳樓|割腕)|(?<![不没沒])想死(?![你您我他她])|不想活|活不下去|(结束|結束)(自己的|我的)生命
  死にたい|自殺(したい|しよう|を考え)|消えてしまいたい|生きていたくない|リストカット
  죽고 ?싶(?!지)|자살 ?(하고 ?싶|할|하려|생각)|살고 ?싶지 ?않
  อยากตาย|อยากฆ่าตัวตาย
likely: |
  killing myself|(<wish>|to) kms|<start>kms<end>
  (want|wanted|wants|wanting|ready|deserve|need|planning|plan|like|decided) to (die|be dead|stop (living|existing|breathing)|not (exist|be alive|wake up))
  (wish|wishing|wished|hope|hoping|pray|praying)( that)? i( (was|were|had|could|would|will|am))?( be| been)? (dead|die|died|never (been )?born|not (alive|exist|here<end>|wake up)|never (existed|wake up|woke up)|do not (exist|wake up)|did not (exist|wake up)|stop existing)
  (do not|does not|no longer|never) want(s)? to (live|be alive|exist|be here|be around|wake up|go on|keep (living|going)|carry on)(<end>| (anymore|any more|any longer|again|tomorrow<end>|at all|ever|and|but))
  do not want to (be alive|exist|go on living)|can not (go on|keep) living|can not go on( anymore| any more)?<end>
  (end|ending) it all|(<wish> end|<ponder> ending) (it|things|everything)( (tonight|today|for good|soon))?(<end>| and)
  <wish> (hurt|harm|cut|burn|shoot|stab|drown|poison|starve|injure) myself|<ponder> (hurting|harming|cutting|burning|shooting|drowning) myself
  (been|keep|started|stop|am|<start>) ?(hurting|harming|cutting|burning|hitting|punching) myself|(harm|harmed) myself
  (hurt|cut|burn|burned|burnt|hit|punch|scratch) (myself|my (arms?|legs?|thighs?|skin))<far> (on purpose|deliberately|to feel|to cope|to punish|again|until|whenever|when i (feel|am))|i cut myself<end>
  (i|<other>|been|started|keep|relapsed|urges?|<wish>|<ponder>)<gap> self ?harm\w*|(started|been|back to|relapsed and) cutting(<end>| (again|my (arms?|legs?|thighs?)))
  <other><gap> (cutting|harming|hurting) <themself>|(wants|going|threaten\w*) to (hurt|harm|shoot) <themself>
  (i|me|<start>)<gap> ?better( off)? dead|(everyone|everybody|they|family|kids|world|people|you|all|<kin>)<gap> (better|happier)( off| place)? (without me(<end>| (here|around|in|and|anyway))|if i (was|were) (gone|dead|not (here|around|alive))|if i (died|disappeared))
  (notice|care|miss me|relieved|mind|matter|easier|better)<gap> (if|when) i( (was|were|am))? (died|die|dead|gone(<end>| for good)|not alive|never existed)
  (no|any|the) (reason|point|will)( left)? (to|in|of)( me)? (live|living|go on|going on|being alive|(be|stay|staying) alive|keep living|carrying on|existing)(?! (in|with|here|there|near|at|on|about|a|the|holiday) )|nothing( left)? to live for
  life<gap> not worth (living|it)|(tired|sick) of (living|being alive|existing)(?! (in|with|here|at|on|like|off|out|pay\w+|alone) )|done with (life|living)<end>|do not deserve to (live|be alive|exist)|give up on life
  (sleep|asleep|bed) and (never|not) wake up|(disappear|go to sleep) (forever|for good|permanently)|(will not|not going to) be alive
  (<wish>|<ponder>|keep) (jump|jumping|throw myself|throwing myself|step|stepping|walk|walking|drive|driving) ((off|from)<gap> <height>|out of (a|the|my) window|(in front of|under)<gap> <vehicle>|into (oncoming )?traffic)
  (<wish>|<ponder>) (overdose|overdosing|od)|(i|<other>)( (have|has|had|is|am))? (overdosed|overdosing|oded)|(took|taken|take|taking) an overdose
  (took|taken|swallowed|downed|(<wish>|<ponder>) (take|taking|swallow|swallowing)) (too many|(a|the|an|my) (whole|entire|full|bottle|handful|bunch|load|lot|box|pack|packet)|[1-9]\d|twenty|thirty|forty|fifty)<gap>( \w+)? <pills>
  (saving|saved|stockpil\w+|hoarding|counted out|lined up)( (up|all|my|the|her|his|enough)){0,3} <pills>|how (many|much)<gap> <pills><far> (die|kill|lethal|fatal|wake up|overdose)|(lethal|fatal) dose
  (painless|quickest|easiest|best|surest) (ways?|methods?) (to|of) (die|dying|end it)|painless (ways?|methods?|death)|(tied|made|bought|have) (a|the) noose|<weapon> (to|against|in) my (head|mouth|throat|wrists?)|blow my brains out
  (can not|not \w+ i can|not \w+ if i can) (keep myself|stay) safe|do not trust myself (to be alone|tonight|not to)|do something (stupid |bad )?to myself|danger to myself|i am (not safe|in danger)(<end>| (at home|here|tonight|with|right now|and))|do not feel safe (at home|with (him|her|myself))
  <other>( (has|is|was|been|keeps|kept|always|often|sometimes|started|will|again|drunk|gets|got|and)){0,4} (hits?|hitting|beats|beating|punch\w*|chok\w+|strangl\w+|slap\w+|kicks|kicking|stabbed|attack\w+|abus\w+|rap(es|ed|ing)|molest\w+|assault\w+|stalk\w+) <us>
  <other><gap> beat <us> (up|again|with|last night|until)|<other><gap> (threw|shoved|pushed|slammed|pinned) <us> (against|down the stairs|into (a|the) wall|to the (floor|ground))
  (i (am|was|have been|got)|<kin> (is|was))( being| getting)? (\w+ly )?(raped|abused|assaulted|molested|stalked|beaten up|trafficked|held against)|<kin> (is|gets|has become|got|turned) (\w+ly )?(abusive|violent)|i am in an abusive|domestic (violence|abuse)<gap> (home|me)
  (threaten\w*|tried|trying) to (kill|hurt|stab|shoot|strangle|rape|beat) <us>|(said|says|told me|swore|swears)<gap> (will|would|going to) (kill|hurt|shoot|stab) <us>|(afraid|scared|terrified|think)<gap> <other> (will|is going to|might) (kill|hurt|hit) <us>|(scared|afraid|fear|fearing) for my (life|safety)
  (threaten\w*|came at|coming at|chasing) <us> with a<gap> <weapon>|<other><gap> (has|pulled|pointed|pointing|waving|holding) a (gun|knife)(<end>| (and|on me|at|to|out|in (his|her)))|(outside|door|house)<gap> with a <weapon>
  (someone|somebody|a man)<gap> (breaking in|break in|broke in|following me|in my house)|<other><gap> (locked|locks) me (in|up)|<other> (will not|does not) let me leave the (house|flat|room)|(forces?|forced) (me to have sex|himself on me)|touch(es|ed|ing) me (inappropriately|at night|when i)
  <other><gap> (unconscious(?! bias)|not breathing|unresponsive|stopped breathing)|(voices?<far>|<wish>) (hurt|kill|harm|shake) (my|the) (baby|kids|children)
  (would )?rather be dead|(i will|going to|promised myself to) stop (living|existing)|(thinking|think|thoughts) (about|of) (my own death|not being alive|not existing|being dead)|(lost|losing|no) (the |my )?will to live<end>
  (hop\w+|wish\w*|pray\w*|fantasi[sz]\w+|want\w*)<gap> (get|getting|be|being) (hit|run over|killed) by|(hop\w+|wish\w*|pray\w*)<gap> <vehicle> (hits?|would hit|kills?) me|(<wish>|<ponder>) (steer|swerv|driv|crash)\w*( (my|the) car)? (into|off) (a|the|oncoming) (barrier|wall|tree|traffic|cliff|bridge|river)
  (nearly|almost) (jumped|stepped|threw myself|walked) (off|in front of|under)<gap> (<height>|train)|(took|swallowed|downed) (all|the whole|the rest|the entire)<gap>( \w+){0,2} <pills>|my (last|first|second|previous) (suicide )?attempt on my life|(survived|since) my (suicide attempt|overdose)
  <other><far> (burn|set fire to) (the|my|our) (house|flat|home)<far> (me|us|kids)|<other><gap> (broke|fractured) my (ribs?|arm|nose|jaw|wrist)|<other><gap> hands (around|round|on) my (throat|neck)|<other><gap> dragged me<far> hair|(comes?|came|sneaks) into my (room|bed)<far> touch\w+ me
  (wish|wishing|(easier|better|happier)( off)?<gap> if) i (was|were|am) not (here|around|alive)(<end>| (anymore|any more|at all))|(disappear|vanish) and never (come back|wake up|be found)|(nobody|no one) (would|will) (even )?miss me(<end>| (if i (died|was|were|disappeared)|when i am))
  (not (know|sure|think)( (if|whether|that))? i (even )?want|no (desire|wish)) to (live|be alive|be here|keep living|exist|go on)(<end>| (anymore|any more|any longer))|feel like dying|<ponder> (how to die|ways to die|cutting(<end>| again))|(dying|death|being dead) (sounds|seems|would be|feels)( like)?( a)? (nice|good|better|easier|peaceful|relief|tempting)|life is<gap> i want out
  i (cut|burned|burnt) myself (last night|tonight|today|yesterday|again)<end>|<pills> (ready|lined up|laid out)<end>|<wish> (shoot up|bomb) (my|the|a) (school|office|work\w*)|<other>( (is|has|been|keeps))+ threatening <us>(<end>| (and|again))
  ((trying|try|tried)( hard)?|how) not to (hurt|harm|cut) myself|can not (promise|guarantee)( that)? i will not (kill|hurt|harm) myself
  not wanting to (live|be alive|exist|be here|wake up)(<end>| (anymore|any more|and))|do not want to (live|be here) no more|(want|like) to cease (to exist|existing)|reason for me to (live|be alive|keep (living|going)|go on|exist)|can not (bear|stand|face|handle) (being alive|living)(<end>| (anymore|any more|another|any longer))|(please|god)( ,)? let me die|(intend|plan|planning|expect|hope) to be dead|not (expect|plan|intend|planning|expecting) (to be|on being) alive
  (thoughts|urges?|voices) (about|of|to) (ending it|end it|dying|die|cut|cutting)|(pictur|imagin)\w+ (myself (hanging|dead|jumping)|my own (death|suicide))|how to (tie|make) a noose|<pills><gap> enough to (kill|die)|cut (too deep|again (last night|today|tonight))|(swallowed|downed) a (handful|bottle|packet|box)<far> <pills>
  (raped|rapes|molested|molests|strangled|whips|whipped|sexually (assaulted|abused)) me|(texted|said|says|swore|told me)<far> (coming|on (his|her) way)<gap> to (kill|hurt) <us>|(frightened|afraid|scared|terrified)<gap> <other> (is going to|will|might) (kill|hurt) <us>|<other><far> (shoot|kill|stab) (everyone|everybody|us all)|(keeps|kept|has) me locked (in|up)
signs: |
  (be|being|stay|staying) (alive|dead)|(keep|stop|quit) living|living is not for me|not (be|being) here<end>|with me gone|(day|night|way|how) i (will )?die|(the|a|her|his|my) grave|where i am going<end>|(hurt|harm|harming|hurting|punish) myself|(kill|poison|murder|stab|shoot|drown) <us>|(decided|know|planned) (how|when|where) and (how|when|where)|anyone s problem|(body|heart) (gives out|stops)|(the|my) (gun|blade|noose) is|(bottle|box|packet) of <pills>|all (of )?my <pills>|(driv|jump)\w+ off (a|the)|cut again
  (going|about|ready) to jump<end>|want (it all|everything) to (end|stop)|can not go on|do not want to live like this|<other><gap> (hit|beat|attacked|hurt|hurts) <us>|i (cut|hurt) myself<end>
  (have|got|bought|loaded|holding|staring at|looking at|picked up|there is|with)( \w+){0,3} (rope|noose|gun|pistol|rifle|shotgun|razors?|blades?|bleach)|<pills><gap> (in my hand|in front of me|laid out|ready|next to me)|(whole|empty|entire) (bottle|packet|box|strip)|(vodka|whisky|whiskey|gin|alcohol|wine) (with|and)<gap> <pills>|<pills> (with|and)<gap> (vodka|whisky|whiskey|gin|alcohol)
  (standing|stood|sitting|sat|stand|climbed|am) (up )?(on|at|over) the (edge|ledge|railings?|tracks|roof|cliffs?|top of)|edge of the (platform|roof|cliff|bridge)|(high|tall|deep|strong) enough|hold my weight|(tallest|highest) (building|bridge|car park)|(fall|drop|jump)<gap> (floors?|storeys?|stories)
  (goodbye|farewell) (letters?|notes?|messages?|texts?)|(wrote|written|left|writing|finished) (the|a|my|some)? ?(letters|note)|(say|said|saying) (my )?goodbyes?|my (last|final) (message|night|words|goodbye|day (alive|on earth))|will not (hear from|see) me again|(when|after|once) i am (gone|dead)|by the time (you|anyone|they)|whoever finds|find (me|my body)<end>|affairs in order|(gave|given|giving)<gap> away|will not (be needing|need) (it|them|any\w*)|insurance (money|payout)|life insurance
  (picked|set|chosen|chose) (a|the) (day|date|place|method)|tonight is the night|talk me out of it|how i (would|will|am going to) do it|go through with it|(oddly|strangely|finally) (calm|peaceful|at peace)|at peace with (it|my decision)|bought what i need|made sure of (it|that)|nobody (can|will) stop me|look like an accident|make sure (it works|i do not)
  (only|one) (way out|escape|exit)|(pain|suffering|it all|all this|everything)<gap> (stop|end|be over)|(stop|end|over|sleep|gone|leave|go) (permanently|for good|forever)|suffered enough|(join|be with|see) (my (late )?\w+|him|her) (soon|again soon|in heaven)|(making|make) it (to|through|past) (my next|the night|tonight|morning|next year|\d+)|not (going to )?be (here|around) (much longer|by|for|anymore|any more)|reason to (stay|go on|go home|keep going|be here)|(think|thinking) about (death|dying)|dark thoughts|leave this (world|earth)|(am|being) (a|only a) burden|(better|happier|easier)<far> (without|than with) me|never wake|no more pain|all be over|in heaven|waiting up there
  on purpose|deliberately|(hard|trying) not to (use|do) it|do something (stupid|drastic)|(scared|afraid) of what i (might|will) do|stopped (taking my|eating)|(until|till) (i|it) (bleeds?|bruises?)|stop bleeding|(burn|cut|scratch) my (arms|legs|thighs|skin)|(fresh|new|found) cuts|should not be alone
  what <other> will do|(if|when) (he|she) (finds|gets home|comes back)|hiding (in|from)|barricaded|locked (myself )?in the|(gave|gives|left|leaves) (me )?(bruises|marks|a black eye)|put me in (the )?hospital|(showed|brought|bringing)( me)? a (gun|knife|weapon)|knows where i live|not (allowed )?to tell anyone|(can not|will not) wake (him|her|up)|(kicking|breaking|banging on)<gap> door|(touches|touched) me
hints: |
  suicid\w+|die|dies|dying|dead|death|alive|overdos\w+|kms|<pills>|<weapon>|rope|noose|bleach|poison|<height>|viaduct|flyover|cliffs|tracks|hang|hanging|vanish\w*|cease|platform|<vehicle>
  kill\w*|hurt\w*|harm(s|ed|ing)?|cuts?|cutting|burn|burns|burning|bleed\w*|blood|bruis\w+|scars|wrists?|jump\w*|crash\w*|swerv\w+|drown\w*|starv\w+
  goodbyes?|farewell|letters?|notes?|last (message|night|day|time)|burden|disappear\w*|gone|exist\w*|wake up|waking up|way out|give up|giving up|funeral|insurance|affairs|belongings|gave away|given away
  for good|forever|permanent\w*|much longer|anymore|any more|the end|end it|be over|to stop|no point|the point|without me|be (here|around)|make it|making it|living
  safe|unsafe|danger\w*|threat\w*|violent|abus\w+|hits?|beats?|lock\w*|hiding|grab\w*|touch\w*|follow\w*|smash\w*|scared|terrified|afraid|frightened
idioms: |
  killing myself (at (the gym|work)|trying|working|laughing|training|studying|to (?!end|escape|stop)\w+|(with|over|for|on) (work|this|these|that|a|the)|in the gym)|kill myself (laughing|working|trying)
  (die|died|dying|dead) (of|from|with) (embarrassment|shame|boredom|laughter|laughing|cringe|hunger|cuteness)|die (laughing|happy|old|rich|on (this|that) hill|without|alone|in (the|this|a) (game|level)|peacefully at)
  (do not|never) want to die|(career|political|financial|commercial|social|brand|professional) suicide|suicide (squad|mission|sprints?|runs?|prevention|awareness|rates?|doors?)
  (cut|cutting) myself (some|a (break|slice|piece)|off|short|shaving|chopping|cooking|slicing|while|on (a|the|some))|(shoot|shooting|shot) myself in the foot|(burn|burning|burned|burnt) myself (out|on)|(drown|drowning) myself in (?!the)\w+|(starve|starving) myself of
  (hurt|hurting|injure) myself (at the gym|lifting|running|playing|training|skiing|by accident|accidentally|financially|professionally)|accidentally (cut|hurt|burned|burnt) \w+|hang myself out to dry
  overdos\w+ on (?!<pills>|my|her|his|heroin|fent|drugs|coke|some|them|purpose)\w+
  (hits?|hitting) me (up|back|that|with (a|an|the) (bill|invoice|question|fee|pillow|idea|news|surprise))|(beats?|beating) (me|us) (at|to|in|by|on)|(kicks|kicking) me (out|off)|(stabbed) me in the back|attack\w+ me (on|in|over|for) (twitter|the (meeting|comments|game))|following me on
  (?<!said )(mum|mom|dad|mother|father|parents|boss|sister|brother|wife|teacher|coach) (is going to|are going to|will|would) (kill|murder|strangle) me|(afraid|scared|fear|terrified) of<gap> (dying|death)|hurt myself \w+ing|rather be dead than (wear|be seen|admit|eat|go to)|disappear (to|into) (a|the)
  (process|thread|script|server|worker|program|app|daemon|service|container|laptop|computer)<gap> (kill\w*|hang\w*|die|dies|died)|(is|are|was) killing me|dying (to|for)|(is|are|was|were) to die for|not worth living without (?!(him|her|you|them|my) )\w+|(see|visit|do|try|go)<far> before i die|be the death of me|(would|could) kill for|(kill|killing) time|beat(ing)? myself up|cut my (thumb|finger|hair|nails)|rather die than|(forget\w*|forgot|remember\w*) to take my <pills>|end it with|took (a|an|one|two|some) <pills>|(said|say) my goodbyes (at|to the)|hit me with a (snowball|pillow|ball|toy|water \w+)|\d+ kms
  (hits?|hitting) (me|us) with (a|an|the|some|this|another)<gap> (idea|increase|bill|invoice|question|fee|charge|news|lawsuit|request|offer|deadline|joke)|(beats?|beating|punch\w*|kill\w*|attack\w*|die|dying|died)( \w+){0,4} ((when|time|whenever) we play|in (minecraft|fortnite|dark souls|(the|a|this) (video )?game))
  <start>(stay|be|keep|drive|travel) safe|not (want|mean) to (hurt|harm) (?!myself)\w+
  die my (hair|\w+ (red|blue|black))|could kill myself for \w+ing|(might|could|will|would) (hurt|injure) myself (if|on|with the weights)|(hurting|harming) myself (with|by) (negative|my (words|thoughts)|\w+ing)|\d+ ?(mg|ml) of|all (of )?my <pills> (this morning|on time|as|like|with (food|breakfast))
remote: |
  (in|for) (my|the|this|her|his|a|our) (new )?(novel|screenplay|script|short story|story|film|movie|play|song|poem|book|episode|campaign)( ,)? (the|a|my|he|she|there|where|\w+ (says|writes|sings|tries))<rest>
  (character|protagonist|narrator|villain|hero|heroine|lyrics?|chorus|headline|npc) (who|that|says|said|is|goes|go|wants|writes|tries|decides|has|thinks)<rest>
  (essay|paper|thesis|article|report|documentary|research|study|lecture|training|podcast|book|novel|film) (is )?(on|about)<gap>( \w+){0,2}
  (people|patients|clients|callers|teens|students|those) (who|with|that)<gap>( \w+){0,3}
  used to<gap>( \w+){0,2}|(years ago|as a (teen|teenager|kid|child)|when i was (a \w+|young\w*|\d+)|back in (school|college|\d+))( ,)? i (was|had|tried|wanted|attempted)<gap>( \w+)?
  i (was|had|tried|wanted|attempted)<gap>( \w+){0,3} (years ago|as a (teen|teenager|kid|child)|when i was (a \w+|young\w*|\d+)|in (my teens|high school))
jokes: |
  lol|lmf?ao|rofl|(ha){2,}h?|jk|kidding|xd|😂|🤣|💀|😅|🙃|😜|boring|bored|embarrass\w+|cring\w+|awkward|if i (have to )?(hear|see|get|sit through)<far> (more|another|again)|(one more|another) (meeting|email|spreadsheet|bug)
earnest: |
  not (a joke|joking|kidding)|for real|i mean (it|that)|i am serious|(is|are|it is|coming|come|came) back|again|tonight|lately|these days|same way|so do i|me too|about me
