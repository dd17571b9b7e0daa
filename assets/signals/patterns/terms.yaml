# Word classes that the other files here use as <name>. src/routing/english/patterns.ts describes the format.
start: "(?<=^ |, )"
end: "(?= (?:,|$))"
word: "(?: (?!not |never |no )[^ ,]+)?"
gap: "(?: (?!not |never )[^ ,]+){0,3}"
far: "(?: [^ ]+){0,9}"
rest: "(?: [^ ]+){0,30}"
number: '(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|forty|fifty|a hundred)'
kin: >-
  (?:husband|wife|partner|boyfriend|girlfriend|bf|gf|ex|fiancee?|spouse|(?:step ?)?(?:dad|father|mum|mom|mother|brother|sister|son|daughter)|parents?|uncle|aunt|cousin|grand(?:ma|pa|mother|father|dad|ad)|nan|friend|(?:room|flat|house)mate|carer|neighbou?r)
other: "(?:he|she|they|someone|somebody|(?:a|this|the) (?:man|guy|stranger)|<kin>)"
us: "(?:me|us|(?:my|the|our) (?:kids?|children|baby|family|<kin>)|mum|mom)"
themself: "(?:him|her|them) ?sel(?:f|ves)"
pills: '(?:pills?|tablets|meds|medication|painkillers|paracetamol|tylenol|ibuprofen|advil|aspirin|benadryl|ambien|tramadol|sertraline|antidepressants|xanax|valium|diazepam|codeine|morphine|lithium|oxy\w*|insulin|opioids|benzos|sleeping \w+)'
weapon: "(?:gun|pistol|rifle|shotgun|knife|blade|razor|machete|bat|hammer|weapon)"
height: "(?:bridge|roof(?:top)?|balcony|building|cliff|ledge|overpass|tower|window)"
vehicle: "(?:train|bus|truck|lorry|car|traffic)"
wish: "(?:want(?:ed|ing)? to|going to|(?:plan|planning|planned|ready|about|decided|tempted|urges?|need|deserve|like|trying|tried|intend) to|will|might|should|could|may as well|might as well)"
ponder: '(?:(?:think|thinking|thought|thoughts|fantasi[sz]\w+|dreaming) (?:about|of)|considering|considered|contemplating|feel like|planning on|close to)'
feel: '(?:i am|i was|i (?:have|had) been|(?:i )?(?:feel|feels|felt|feeling)|i get|i got|getting|(?:makes?|made|making|leaves?|left|has|got) me(?: feel)?|<start>(?:been|am))(?: (?:all|too|more|that|this|always|also|now|both|getting|feeling|like|\w+ and|\w+ ,)){0,2}'
when: '(?:today|tonight|tomorrow|now|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:this|next|every|each|a|per|the) (?:morning|afternoon|evening|night|day|week|weekend|month)|first thing|by (?:noon|the end|\d+))'
act: >-
  (?:do|start|begin|call|ring|phone|email|text|message|write|send|talk|speak|ask|tell|book|visit|meet|buy|order|apply|sign|finish|quit|stop|try|make|set|put|take|give|go|run|walk|launch|ship|draft|build|spend|save|cut|reach|schedule|block|submit|hand|practi[sc]e|study|read|work|commit|focus|stick|track|pay|open|register|enrol+|join|update|list|pitch|post|publish|contact|interview|test|cancel|move|accept|exercise|meditate|follow|report|review|revise|prepare|get (?:it|this|that|started|up)|have (?:it|a|the) \w+)
