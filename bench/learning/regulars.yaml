# What thirty invented regulars say. Everyone draws from the same lists, so nobody's writing gives their taste away.

# By the role whose subject it is.
questions:
  pragmatist:
    - can I afford to go down to four days a week on my salary?
    - how much should I keep in savings before I pay off the loan?
    - what would you charge for a wedding cake that costs 60 to make?
    - is it cheaper to keep paying rent or take on a mortgage?
    - where do I cut the budget when the bills went up again?
    - do I owe taxes on what I earn from selling prints?
    - a client hasn't paid my invoice and cash flow is tight, what now?
    - how many sales a month would I need to break even?
    - which debt goes first, the credit card or the car?
    - my expenses are above my income most months, where do I start?
  coach:
    - how do I stop procrastinating on my thesis?
    - any way to make a morning workout into a habit?
    - I lost my streak and my motivation with it, how do I get going?
    - how can I focus when I study at home?
    - what routine would get me to the gym three times a week?
    - how do I build up the confidence to speak in meetings?
    - I get distracted after ten minutes of practice, any tips?
    - could you hold me to a goal for this week?
    - how do I find the discipline to sleep before midnight?
    - I'm stuck on a pile of small tasks, how do I make progress?
  visionary:
    - got any ideas for the theme of my next zine?
    - can you brainstorm a concept for a tiny board game?
    - what could this side project turn into in the long term?
    - where would you look for inspiration for a short story?
    - what's an original brand for a bike repair van?
    - what possibilities am I missing for the empty garage?
    - help me imagine a new direction for the band?
    - what would the big picture be for a neighbourhood radio?
    - I want to invent something creative for the school fair, what though?
    - what design would make my stall stand out?
  skeptic:
    - is this crypto thing my cousin sent a scam?
    - what's the biggest flaw in my reasoning here?
    - what evidence would show there is real demand?
    - can you critique the claim that cold showers cure everything?
    - what's the downside that I'm not seeing?
    - is a survey of twelve friends any kind of proof?
    - which assumption should I test first?
    - they say returns are guaranteed, is that legit?
    - what's the strongest counterargument to my plan?
    - is all this hype or does the research back it?
  guru:
    - how do you find purpose once the kids have left?
    - how do I forgive my brother?
    - why do I feel envy when my friends do well?
    - what does acceptance even look like?
    - is happiness something you can aim at?
    - how do I work out what my values are?
    - does meditation bring any real peace?
    - how do I let go of resentment?
    - why do I need everyone's approval?
    - what makes ordinary days meaningful?

# On nobody's subject.
chat:
  - what do you make of all this rain
  - my neighbour got a second parrot
  - should I text her back or leave it
  - long day, the trains were a mess
  - thinking of repainting the hallway
  - we have people over on saturday and I have no clue what to cook
  - my sister is visiting next month
  - the cat knocked a plant over again
  - not sure whether to go to the reunion
  - work was weird today
  - finally watched that film everyone talks about
  - the upstairs flat is being gutted and it is so loud
  - is it too late to learn to swim
  - my team lost again
  - someone keeps taking my mug at the office
  - might get a haircut, might not
  - the group chat has gone quiet on the trip
  - found my old diary in a box
  - dad wants to sell the caravan
  - what would you do with a free sunday

openers:
  [
    "",
    "",
    "",
    "",
    "so ",
    "ok so ",
    "random one, ",
    "quick q: ",
    "also ",
    "hmm, ",
    "while I have you, ",
    "one more thing. ",
  ]
closers:
  [
    "",
    "",
    "",
    "",
    "",
    " lol",
    " (asking for a friend)",
    " Been on my mind since tuesday.",
    " No rush.",
    " 😅",
    " It came up at dinner and nobody agreed.",
  ]

# Some of these say it outright, and some in ways that only a reader would catch.
pleased:
  - that helped, thanks.
  - ooh good point.
  - love that.
  - thank you!
  - yes, exactly.
  - makes sense.
  - that's really useful.
  - 🙏
  - see, this is why I come here.
  - stealing that.
  - ha, you got me there.
  - never looked at it like that before.
displeased:
  - meh.
  - that didn't help.
  - not what I asked.
  - not really helpful tbh.
  - if you say so.
  - you're missing the point.
  - eh.
  - right...
  - could have got that off a fridge magnet.
  - anyway.
