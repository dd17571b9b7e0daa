# Playbooks of a Coterie space. Edit them here, then import this file.
# Whatever you take out of the file stays in the space: to switch a playbook off, add "disabled: yes" to it.
# An "exported" line tells what you have edited. Remove it to put the whole entry back as it stands here.
# Roles: skeptic, pragmatist, guru, coach, visionary, companion
# Tones: gentle, balanced, direct, challenging, celebratory
# Categories: business, career, relationships, wellbeing, creativity, general
# Stages: exploration, understanding, guidance, action

version: 1

playbooks:
  # admin, experimental
  anxious-planner:
    name: Steady, then plan
    archetype: anxious-planner
    steps:
      - {roles: [guru], tone: gentle}
      - {roles: [coach], tone: gentle}
    avoid-roles: [skeptic]
    avoid:
      - offering many options at once
      - challenging them early
    pinned: yes
    exported: written-6bff05-495303-74234e-74234e-8f1d03-789327-f49ea4-b5bea4-fcbcf1

  # starter, experimental
  analytical-overthinker:
    name: Narrow it down
    archetype: analytical-overthinker
    steps:
      - {roles: [pragmatist], tone: balanced}
      - {roles: [skeptic], tone: balanced}
      - {roles: [coach], tone: balanced}
    avoid:
      - giving them more to research
      - pep talks
    exported: written-cfd247-89a706-74234e-74234e-f6bd84-4f53cd-daee92-fcbcf1-fcbcf1

  # starter, experimental
  impulsive-doer:
    name: Test it first
    archetype: impulsive-doer
    steps:
      - {roles: [skeptic], tone: direct}
      - {roles: [pragmatist], tone: direct}
      - {roles: [coach], tone: direct}
    avoid:
      - cheering on an untested plan
      - long reflection
    exported: written-b3e700-fc81cf-74234e-74234e-663215-4f53cd-2ab889-fcbcf1-fcbcf1

  # admin, experimental
  plain-talk:
    name: Plain talk
    steps:
      - {roles: [pragmatist], tone: direct}
      - {roles: [coach], tone: gentle}
    exported: written-9d508d-74234e-74234e-74234e-90ba74-4f53cd-4f53cd-fcbcf1-fcbcf1

archetypes:
  anxious-planner:
    name: Anxious Planner
    signs: [voices fears, asks what if, dwells on risk, wants steps]
    cues: what if, worried, worry, scared, afraid, nervous, anxious, terrified, fear, dread, risk, risky, too
      risky, safe, safety net, backup plan, plan b, worst case, goes wrong, go wrong, fail, mistake, regret,
      not ready, step by step, exact steps, checklist, make sure, just in case, be prepared
    exported: written-5751a5-2771a5-38ed10
  analytical-overthinker:
    name: Analytical Overthinker
    signs: [cites data, keeps researching, weighs both sides]
    cues: data, research, researched, analysis, analyse, analyze, spreadsheet, statistics, studies, evidence,
      metrics, compare, comparison, criteria, pros and cons, on the other hand, on one hand, then again,
      however, trade-off, weigh, factors, variables, scenarios, optimal, more information, back and forth,
      overthinking, it depends
    exported: written-d8ccb9-7b273a-16fb66
  impulsive-doer:
    name: Fast Mover
    signs: [wants to start now, is impatient, skips the plan]
    cues: right now, right away, today, tonight, immediately, asap, just do it, just go for it, let's go, let's do
      it, all in, dive in, jump in, can't wait, why wait, sick of waiting, no time, hurry, fast, already
      signed, already bought, just quit, figure it out later, wing it, gut, stop talking, get on with it
    exported: written-cc3c12-43bd96-f37782
