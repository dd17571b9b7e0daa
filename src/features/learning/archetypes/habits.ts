/** A habit of writing. Discovered archetypes are named and described from these alone, so none can be a diagnosis. */
export interface Habit {
  sign: string;
  adjective: string;
  noun: string;
  /** Tested on one message. */
  pattern: RegExp;
}

function habit(sign: string, adjective: string, noun: string, pattern: RegExp): Habit {
  return { sign, adjective, noun, pattern };
}

export const HABITS: readonly Habit[] = [
  habit('writes short messages', 'Terse', 'Minimalist', /^.{0,30}$/s),
  habit('writes at length', 'Expansive', 'Essayist', /^.{130}/s),
  habit('asks questions', 'Curious', 'Questioner', /[?？؟]/),
  habit('exclaims', 'Lively', 'Enthusiast', /[!！]/),
  habit('uses emoji', 'Playful', 'Illustrator', /\p{Extended_Pictographic}/u),
  habit('gives figures', 'Exact', 'Reckoner', /\d/),
  habit('writes in lower case', 'Casual', 'Texter', /^\p{Ll}\P{Lu}*$/u),
  habit('stresses words in capitals', 'Emphatic', 'Announcer', /\p{Lu}{4}/u),
  habit('trails off', 'Musing', 'Wonderer', /\.{3}|…/),
  habit('hedges', 'Tentative', 'Hedger', /\b(maybe|perhaps|i guess|not sure|sort of|kind of|might|i suppose)\b/i),
  habit('apologises', 'Modest', 'Apologiser', /\b(sorry|apolog|forgive me|pardon)/i),
  habit('says please and thanks', 'Courteous', 'Diplomat', /\b(please|thanks|thank you|grateful|kindly|appreciate)/i),
  habit('objects and asks for proof', 'Doubting', 'Challenger', /\b(doubt|prove|proof|convinced?|disagree|buy it)\b/i),
  habit('imagines possibilities', 'Imaginative', 'Dreamer', /\b(imagine|dream|picture|someday|vision)/i),
  habit(
    'tells what happened',
    'Anecdotal',
    'Storyteller',
    /\b(yesterday|ago|last (week|year)|reminds me|back when)\b/i,
  ),
  habit('speaks of feelings', 'Heartfelt', 'Confider', /\b(feel|felt|heart)/i),
  habit('speaks of other people', 'Considerate', 'Mediator', /\b(everyone|others|they|them|we|our)\b/i),
  habit('jokes', 'Wry', 'Joker', /\b(lol|lmao|haha+|kidding|joke)/i),
  habit('minds the time', 'Brisk', 'Timekeeper', /\b(deadline|schedule|asap|quick|hurry|now|today)/i),
  habit('wants things in order', 'Methodical', 'Organiser', /\b(steps?|first|list|plan|agenda)\b/i),
  habit('gives reasons', 'Reasoned', 'Explainer', /\b(because|therefore|however|although|whereas)\b/i),
];
