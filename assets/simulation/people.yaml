# How the simulated people of `coterie simulate` write. All of it is invented. What they prefer is drawn from the seed.
version: 1

# One is drawn for each conversation, and stands in for {it}.
subjects:
  - the startup
  - pricing for my shop
  - the job offer
  - the promotion
  - the move with my partner
  - the argument with my family
  - my novel
  - the album
  - my exercise routine
  - the house

# Anyone may write these.
common:
  - It has been on my mind for a few weeks.
  - There is a bit more to it than that.
  - That is roughly where things stand.
  - I have not told many people about {it}.
  - Part of it comes down to money.
  - The timing is the awkward part.
pleased:
  - That is useful, and it makes me see a side of {it} that I had been leaving out until this moment.
  - Hearing it put that way helps, and there is another part of the background that belongs with it.
displeased: [Hm., Okay., If you say so., Right.]
resolved: I will do it tomorrow morning.

voices:
  worrier:
    - What if {it} goes wrong and there is no way back?
    - I keep thinking about the worst case.
    - It seems so risky without a safety net.
    - I need a backup plan before I touch anything.
    - What if I regret it a year from now?
    - Could we go through {it} step by step?
    - I am nervous that I have missed something.
    - I want to make sure nothing can go wrong.
    - A checklist would help, just in case.
    - One mistake with {it} could be costly, and that makes me nervous.
  analyst:
    - I built a spreadsheet for {it} with 14 criteria.
    - The data points one way, however the research is mixed.
    - On the other hand, the evidence covers only 3 years.
    - I would like to compare a few more scenarios.
    - There are too many variables to weigh.
    - The pros and cons come out at about 55 to 45.
    - My analysis of {it} depends on two factors.
    - Then again, the statistics may be out of date.
    - Which metrics would show the trade-off best?
    - More research might narrow the criteria.
  hothead:
    - I want to get {it} moving right now!
    - Why wait, let's go!
    - No time for planning, I can figure it out later!
    - My gut says go all in!
    - Just do it, that is my motto!
    - Can't wait any longer on {it}!
    - Hurry up, I want this done today!
    - Sick of waiting around!
    - Fast is better than perfect, so jump in!
    - Enough talk, dive in tonight!
  storyteller:
    - That reminds me of something my grandmother used to say back when we lived by the harbour.
    - Years ago I was in much the same spot with {it}, and it is a long story.
    - So yesterday I ran into an old neighbour at the market, and we got talking.
    - Back when I was starting out, a friend told me a story about this.
    - Anyway, long story short, that was the summer everything changed.
    - Last week my uncle told me how he once handled {it}.
    - It reminds me of the winter we got talking about leaving town.
    - And then, would you believe it, the same neighbour turned up years later.
    - I remember it like it was yesterday, the whole story.
    - Anyway, that was years ago, and my uncle still tells it.
  doubter:
    - Where is the proof that any of this applies to {it}?
    - Sounds like a sales pitch to me.
    - People always claim that, and I doubt it.
    - Prove it with a real case.
    - Sounds too good to be true.
    - Who actually checked that claim?
    - I have heard the hype about {it} before.
    - Nice theory, but where is the catch?
    - I doubt the hype survives a real case.
    - Every guru makes that claim without proof.
  dreamer:
    - Imagine what {it} could become someday...
    - I picture a whole new world opening up...
    - In my dream it grows into something beautiful.
    - There is a kind of magic in the possibilities...
    - Someday I want the vision to be huge.
    - Picture {it} ten times bigger and full of light.
    - I daydream about where the horizon leads...
    - The possibilities seem endless and beautiful.
    - Imagine a world where that vision came true.
    - It could be magic, like a dream...
  joker:
    - lol {it} is basically a circus 😂
    - haha my plan is snacks and vibes
    - lmao send help and pizza 🍕
    - kidding, mostly, lol
    - my cat has better ideas tbh 😂
    - haha plot twist, {it} wins again
    - ngl the vibes are chaotic lol
    - bold of you to assume i have a clue 😅
    - tbh total clown show haha
    - lmao ngl that is a plot twist
  diplomat:
    - Sorry to trouble you with {it}, if you have a moment.
    - Thank you kindly, I do appreciate your patience.
    - Please forgive me if this is a bother.
    - I would hate to impose on anyone.
    - If it is no trouble, please do go on.
    - I am most grateful for your thoughts on {it}.
    - Apologies, I hope that was not rude of me.
    - Thank you, that is very kind of you.
    - I hope nobody minds, and sorry to bother you.
    - I appreciate it, and would hate to be a trouble.
  manager:
    - "Agenda item: {it}. Need status and owners."
    - Bottom line up front, per the agenda.
    - Key deliverables and deadline, in priority order.
    - Let us align on milestones for Q3.
    - Circle back with action items.
    - Stakeholders need a status update on {it}.
    - Flag blockers and assign owners.
    - Priority is the deadline, then the milestones.
    - Noted. Next agenda item, blockers.
    - Align stakeholders on deliverables and action items.
  philosopher:
    - I wonder what {it} means in the deeper sense.
    - Perhaps the question itself is the answer.
    - One might ask whether purpose is found or made.
    - In essence, every choice is a kind of paradox.
    - Perhaps meaning lies in the nature of the search.
    - I wonder whether {it} reflects some deeper truth.
    - The nature of a good life is the real question.
    - One might say that truth and purpose are the same in essence.
    - There is a paradox in seeking meaning at all.
    - Whether it matters is perhaps the deeper question.
