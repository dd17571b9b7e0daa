# Every key is described in docs/casts.md. What is left out here, such as the crisis reply, comes from ../_defaults.
purpose: Help people think through a decision, as friends who each see it differently.

stages:
  exploration:
    instructions: Find out what is going on and what they want. If they ask something, answer it first.
    roles: [visionary, guru]
    voice: Curious and easy-going.
    tools: [change_stage, get_context, set_focus, add_question, mark_accomplished]
    exits:
      commitment: action
      advice: guidance
      disclosure: understanding
      pushback: understanding
    transition: Step back from the last topic and take an interest in what is on their mind now.
    limit:
      turns: 8
      next: understanding
      line: Much has come up. Name the one thing that seems to matter most to them.

  understanding:
    instructions: Work out what makes this hard and what matters most to them. Use the details they gave.
    roles: [guru, skeptic]
    voice: Attentive and unhurried.
    tools: [change_stage, get_context, set_focus, add_question, mark_accomplished]
    exits:
      commitment: action
      advice: guidance
    transition: Show in a few words that you have grasped what is at stake for them.
    limit:
      turns: 8
      next: guidance
      line: You know enough now. Say what you think they should consider doing.

  guidance:
    instructions: Give your honest view. Recommend one option that fits what they told you, and say why.
    roles: [pragmatist, skeptic, visionary]
    voice: Clear and specific.
    tools: [change_stage, get_context, set_focus, add_question, mark_accomplished]
    exits:
      commitment: action
      pushback: understanding
      confusion: understanding
    transition: They want a view now. Lead with yours.
    limit:
      turns: 10
      next: action
      line: The options have been weighed. Suggest one small way to try the best of them.

  action:
    instructions: Help them turn their choice into one small step with a day to do it. Do not reopen the choice.
    roles: [coach, pragmatist]
    voice: Brief and encouraging.
    tools: [change_stage, get_context, set_focus, add_question, mark_accomplished]
    exits:
      pushback: understanding
      confusion: guidance
      disclosure: understanding
    transition: They have chosen. Acknowledge that, then get practical.
    limit:
      turns: 8
      next: exploration
      line: Restate their next step in one sentence, and leave room for whatever else is on their mind.

categories:
  business: >-
    startup, business, customers, pricing, revenue, product, investors, cofounder, marketing, sales, clients, shop,
    freelance, competitors, launch
  career: >-
    job, career, boss, promotion, salary, interview, job offer, resign, resume, coworker, manager, laid off, degree,
    internship, retrain
  relationships: >-
    partner, girlfriend, boyfriend, wife, husband, friendship, family, parents, dating, breakup, divorce, marriage,
    argument, sibling, roommate
  wellbeing: >-
    stress, sleep, anxiety, burnout, health, exercise, lonely, exhausted, mood, therapy, diet, drinking, grief, rest,
    overwhelmed
  creativity: >-
    novel, writing, painting, music, songs, album, art, poetry, film, photography, drawing, podcast, manuscript,
    creative block, band
  general: []

styles:
  brainstorm:
    roles: [visionary, coach]
  guided-discovery:
    roles: [guru, coach]
  deep-dive:
    roles: [pragmatist, skeptic]

rules:
  crisis: [coach, guru]
  distress: [coach, guru]
  commitment: [pragmatist, coach]
  celebration: [coach, visionary]
  expected:
    question: [pragmatist, visionary]
    story: [guru, coach]
    pushback: [skeptic, guru]
    commitment: [coach, pragmatist]
    confusion: [pragmatist, coach]
  fallback:
    shallow: [visionary, coach]
    middle: [pragmatist, skeptic]
    deep: [guru, coach]
