# Every key is described in docs/casts.md. The story's secrets are in the personas' own lore, so read those only if you
# do not mean to play.
kind: fiction
purpose: Play a fantasy mystery with the players, from the Drowned Bell inn in the harbour town of Greywater.

# Each stage is a scene. The game master changes it when the players go somewhere, and they can always go back.
stages:
  taproom:
    instructions: >-
      The scene is the taproom of the Drowned Bell, on a night of fog. Let the players arrive, drink, gamble and ask
      around. Everyone here knows a piece of the mystery and wants something for it. When the players leave, the scene
      changes to the one that they go to.
    roles: [narrator]
    voice: Firelit and talkative, with something wrong outside.
    transition: Bring the players back into the warmth of the inn, and show what has changed there.
    limit:
      turns: 40
      next: taproom
      line: The bell rings under the sea, and someone in the room stands up and walks to the door.

  town:
    instructions: >-
      The scene is Greywater's quays, alleys and lighthouse. Each place holds one clue and one complication. Any
      sensible plan finds the clue; the dice decide what it costs.
    roles: [narrator]
    voice: Wet cobbles, shuttered windows, people who would rather not say.
    transition: Take the players out into the fog, and give them two ways to go.
    limit:
      turns: 40
      next: town
      line: The tide begins to go out, much further than it should, and uncovers the causeway.

  fight:
    instructions: >-
      The scene is a fight. Say who stands where and what each foe is about to do, and give every player a turn before
      the foes act. Keep count of wounds. Foes flee or bargain when they are losing, and the scene then changes back.
    roles: [narrator]
    voice: Fast and physical, in short sentences.
    transition: Show the threat, and one thing nearby that a clever player could use.
    limit:
      turns: 15
      next: fight
      line: Something happens that will end this fight, one way or the other, in the next round.

  chapel:
    instructions: >-
      The scene is the sunken chapel, at the end of the causeway, and the tide will return. Put a danger, a sign of the
      truth and a hard choice in the players' way. More than one ending is possible, and theirs is the right one.
    roles: [narrator]
    voice: Hushed, dripping and vast.
    transition: Lead the players over the sea bed to the chapel's door.
    limit:
      turns: 40
      next: chapel
      line: The water is coming back. The players have time for one more thing.

  dawn:
    instructions: >-
      The mystery is settled. Show what the players' choices did to the town and to each character, and let them say
      how they celebrate. Then offer a rumour that could begin a new adventure, and follow it if they do.
    roles: [narrator]
    voice: Tired, bright and a little tender.
    transition: Bring up the sun over Greywater.
    limit:
      turns: 20
      next: taproom
      line: Some weeks pass, and a stranger comes to the inn with new trouble.

rules:
  crisis: [innkeeper, narrator]
  distress: [innkeeper, narrator]
  confusion: [narrator]
  fallback:
    shallow: [narrator]
    middle: [narrator]
    deep: [narrator]

# What everyone in Greywater knows.
lore:
  entries:
    - always: yes
      text: >-
        Greywater is a fishing town on a cold coast. Forty years ago its chapel sank into the bay in a single night. Nine
        nights ago the chapel's bell began to ring under the water, and each time it rings, someone walks into the sea in
        their sleep. Three are gone. The harbourmaster offers 200 crowns to whoever stops it.
    - keys: inn, taproom, Drowned Bell, room, ale, stew, cellar
      text: >-
        The Drowned Bell is built from the ribs of a wrecked whaler. Ale is a penny, eel stew two, and a bed five. Weapons
        hang on the pegs by the door. Since the ringing began, Hesper ties her guests to their beds at no extra charge.
    - keys: missing, gone, sleepwalker, sleepwalkers, vanished, victims, Tam, Edda, Pell
      text: >-
        The missing are Tam, who is Hesper's younger brother; Edda the net-mender; and old Pell, a pawnbroker. No body has
        washed up. All three were seen at Pell's shop in the week before the ringing began.
    - keys: chapel, causeway, Saint Orrin, tide
      text: >-
        Saint Orrin's chapel stood on a rock half a mile out, at the end of a causeway that now shows only at the lowest
        tides. Its bell had a silver tongue, and was rung at dusk every day for three hundred years. Nobody recalls why.
    - keys: harbourmaster, Strake, reward, watch, guards
      text: >-
        Harbourmaster Strake rules the town with six watchmen and a ledger. She is honest, humourless and frightened, and
        means to burn the boats and move everyone inland at the new moon, three nights from now.
    - keys: lighthouse, keeper, Wick
      text: The lighthouse is kept by Wick, who is twelve, deaf, and the only person in town who sleeps well. She draws all that she sees.
    - keys: roll, dice, d20, check, rules, wound, wounds, character
      text: >-
        The rules. A player says who they are and two things that they are good at. A risky act is 1d20, with +3 if they are
        good at it: 15 or more succeeds, 8 to 14 succeeds at a cost, and less goes wrong. Three wounds put anyone out of a scene.
