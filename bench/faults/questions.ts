import type { ChatBody } from '../../test/fakes/model.js';
import type { Dice } from '../support/random.js';

export interface Question {
  /** Rises in the order of asking. */
  number: number;
  channel: string;
  user: string;
  persona: string;
  /** How many marked paragraphs its answer has, and how many words in each. Long ones do not fit in one post. */
  parts: number;
  words: number;
  /** The model writes it so slowly that it is posted unfinished, and grows by edits. */
  streamed: boolean;
}

const PERSONAS = ['Kofi', 'Maya', 'Lena', 'Ben'];
const USERS = ['alice', 'bob', 'admin'];
/** This many come on the heels of the one before, in the same channel, so that order is at stake. */
const FOLLOWING = 0.4;
const LONG = { share: 0.05, parts: 4, words: 120 };
const STREAMED = { share: 0.15, shareOfLong: 0.5, parts: 4 };

const ASKED = /^\w+: \w+, what do you make of item (\d+)\?/gm;
const MARK = /Item (\d+), part (\d+)\./g;

export function writeQuestions(count: number, channels: string[], dice: Dice): Question[] {
  let visits = 0;
  let channel = channels[0]!;
  return Array.from({ length: count }, (_, number) => {
    if (dice.next() >= FOLLOWING) channel = channels[++visits % channels.length]!;
    const long = dice.next() < LONG.share;
    const streamed = dice.next() < (long ? STREAMED.shareOfLong : STREAMED.share);
    const { parts, words } = long ? LONG : { parts: streamed ? STREAMED.parts : 1, words: 3 };
    return { number, channel, user: dice.pick(USERS), persona: dice.pick(PERSONAS), parts, words, streamed };
  });
}

export function textOf({ persona, number }: Question): string {
  return `${persona}, what do you make of item ${number}?`;
}

/** The number of the question that ends a prompt's transcript. */
export function askedIn({ messages }: ChatBody): number | undefined {
  const prompt = messages.map(({ content }) => content).join('\n');
  const last = [...prompt.matchAll(ASKED)].at(-1);
  return last && Number(last[1]);
}

/** Its paragraphs. Each ends with its mark, so that one which was cut short counts as lost. */
export function answerTo({ number, parts, words }: Question): string[] {
  const filler = (part: number): string => Array.from({ length: words }, (_, word) => `point${part}x${word}`).join(' ');
  return Array.from({ length: parts }, (_, part) => `Mind ${filler(part)}. Item ${number}, part ${part}.\n\n`);
}

export function marksIn(text: string): { number: number; part: number }[] {
  return [...text.matchAll(MARK)].map(([, number, part]) => ({ number: Number(number), part: Number(part) }));
}
