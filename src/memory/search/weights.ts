/**
 * What each clue adds to a memory's score: with a vector for the question, and by words alone. They were fitted by
 * softmax regression on three LoCoMo conversations and rounded. `npm run eval` reports those apart from the others.
 */
export const WEIGHTS = {
  /** BM25, of the memory and of a question that it answers. */
  words: [1.3, 2],
  wordsOfQuestion: [1, 1.5],
  /** The share of the question's words that are found within two messages of it, up to it, and in its sitting. */
  wordsAround: [1.5, 2.3],
  wordsSoFar: [2.1, 2.3],
  wordsOfSitting: [1.9, 2],
  /** Likeness in meaning: of the memory, a question that it answers, the message two before, and the one after. */
  meaning: [0.26, 0],
  meaningOfQuestion: [0.13, 0],
  meaningEarlier: [0.1, 0],
  meaningAfter: [0.19, 0],
  /** It was said by the first person asked about, or by any of them. */
  firstSpeaker: [1, 1.1],
  anySpeaker: [1.9, 1.9],
  /** It was said at the time that the question names, or soon after. */
  inPeriod: [3.4, 3.4],
  /** It says when something happened, and that is what was asked. */
  tellsTime: [0.3, 0.1],
  tellsTimeAsked: [2.3, 2.2],
  /** News tends to be long, in the first person, no question, and told at the start of a sitting. */
  length: [0.5, 0.4],
  personal: [0.3, 0.25],
  endsAsking: [-0.5, -0.5],
  opens: [0.5, 0.2],
} as const;

export type Clues = Record<keyof typeof WEIGHTS, number>;
