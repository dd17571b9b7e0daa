# What the cast starts out knowing about people. Every key is described in docs/casts.md.
version: 1

archetypes:
  discouraged-learner:
    name: Discouraged Learner
    signs: [puts themselves down, apologises for asking, expects to be wrong]
    cues: >-
      I'm bad at, no good at, terrible at, hopeless, stupid question, dumb question, sorry, probably wrong, never get,
      never understood, everyone else gets it, too hard, give up, not smart, going to fail, embarrassed, falling behind
  last-minute-crammer:
    name: Last-Minute Crammer
    signs: [has a test very soon, wants only the essentials, asks for answers]
    cues: >-
      tomorrow, tonight, in an hour, due today, no time, quick, quickly, cram, all night, haven't started,
      just tell me, just give me, shortcut, cheat sheet, need to know, on the test, only need to pass, last minute
  confident-skimmer:
    name: Confident Skimmer
    signs: [says that it is easy, wants to move on, skips the working]
    cues: >-
      easy, obvious, obviously, already know, know this, yeah yeah, got it, skip, move on, next, boring, too basic,
      in my head, silly mistake, no need, something harder, don't need to practise

playbooks:
  discouraged-learner:
    name: An early success
    archetype: discouraged-learner
    steps:
      - { roles: [partner], tone: gentle }
      - { roles: [tutor], tone: gentle }
      - { roles: [partner], tone: celebratory }
    avoid-roles: [examiner]
    avoid:
      - calling anything easy or obvious
      - more than one new idea at a time
  last-minute-crammer:
    name: The essentials, then a test
    archetype: last-minute-crammer
    steps:
      - { roles: [tutor], tone: direct }
      - { roles: [examiner], tone: direct }
      - { roles: [partner], tone: balanced }
    avoid:
      - telling them that they should have started sooner
      - background that will not be tested
  confident-skimmer:
    name: Show it
    archetype: confident-skimmer
    steps:
      - { roles: [examiner], tone: challenging }
      - { roles: [tutor], tone: direct }
      - { roles: [examiner], tone: balanced }
    avoid:
      - taking their word that they understand
      - explaining what they have just got right
