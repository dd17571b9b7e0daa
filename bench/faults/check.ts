import { marksIn, type Question } from './questions.js';

export interface Posted {
  channel: string;
  by: string;
  /** As it is now, since its last edit. */
  text: string;
  at: number;
  edits?: number;
}

/** Questions, by their numbers. */
export interface Verdict {
  /** Some part of the answer, by the persona who was asked and in the channel where they were, is missing. */
  lost: number[];
  /** A persona posted some part of an answer twice. */
  doubled: number[];
  /** Some part of an answer came after a later one in its channel. */
  outOfOrder: number[];
  /** When the last part of each whole answer was posted. */
  answeredAt: Map<number, number>;
}

export function check(
  questions: Pick<Question, 'number' | 'channel' | 'persona' | 'parts'>[],
  posts: Posted[],
): Verdict {
  const seen = new Set<string>();
  const partsPosted = new Map<number, number>();
  const latest = new Map<string, { number: number; part: number }>();
  const [doubled, outOfOrder] = [new Set<number>(), new Set<number>()];
  const answeredAt = new Map<number, number>();

  for (const { channel, by, text, at } of posts) {
    for (const { number, part } of marksIn(text)) {
      const key = `${by}/${number}/${part}`;
      if (seen.has(key)) {
        doubled.add(number);
        continue;
      }
      seen.add(key);
      const question = questions[number];
      if (question?.channel !== channel || !by.includes(question.persona)) continue;

      const before = latest.get(channel);
      if (before && (number - before.number || part - before.part) < 0) outOfOrder.add(number);
      else latest.set(channel, { number, part });
      partsPosted.set(number, (partsPosted.get(number) ?? 0) + 1);
      if (partsPosted.get(number) === question.parts) answeredAt.set(number, at);
    }
  }
  const lost = questions.map(({ number }) => number).filter((number) => !answeredAt.has(number));
  return { lost, doubled: [...doubled], outOfOrder: [...outOfOrder], answeredAt };
}
