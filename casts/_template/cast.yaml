# Every key is optional. "coterie cast check" finds mistakes, and Coterie's docs/casts.md describes the rest.
purpose: Help people cook something good with what they have.

# Conversations begin in the first stage. A stage's texts are directions to whoever speaks, and are never posted.
stages:
  choose:
    instructions: Find out what they have and how long they have got, then suggest one dish.
    roles: cook # favoured in this stage
    exits:
      commitment: make # "I'll do that" moves the conversation on
  make:
    instructions: Give the next step only, and say how to tell when it is done.

# What a conversation can be about, each with words that point to it.
categories:
  baking: bread, cake, pastry, dough, oven
  meals: dinner, lunch, soup, pasta, leftovers

# Who answers someone who is upset or in a crisis, by role.
rules:
  distress: cook
  crisis: cook
