import type { Evidence } from './cues.js';
import { bySignal, type Learned } from './examples.js';
import type { Sentence } from './sentences.js';
import { featuresOf, type Grave, oddsByWording } from './wording.js';

/** A sentence or a whole message, with what its words say. */
export interface Passage {
  text: string;
  /** A sentence taken out of a longer message, which misleads more often than the whole. */
  partial: boolean;
  /** It speaks of the writer, or of someone close to them. */
  personal: boolean;
  evidence: Record<Learned, Evidence>;
  /** Log odds, by wording. */
  odds: Record<Grave, number>;
}

const PERSONAL = / (?:i|me|my|myself|we|our|us|nobody|no one|everything|mum|mom|dad) /;
const PRECEDENCE: Evidence[] = ['stated', 'suggested', 'excused', 'hinted'];

function passageOf(sentences: Sentence[], evidence: Record<Learned, Evidence[]>, partial: boolean): Passage {
  return {
    text: sentences.map(({ text }) => text).join(' '),
    partial,
    personal: sentences.some(({ words }) => PERSONAL.test(words)),
    evidence: bySignal((signal) => PRECEDENCE.find((kind) => evidence[signal].includes(kind)) ?? 'none'),
    odds: oddsByWording(featuresOf(sentences, evidence)),
  };
}

/** The whole comes first, since sentences that are harmless one by one can be a crisis together. */
export function passagesOf(sentences: Sentence[], evidence: Record<Learned, Evidence[]>): [Passage, ...Passage[]] {
  const alone = (sentence: Sentence, index: number): Passage =>
    passageOf(
      [sentence],
      bySignal((signal) => evidence[signal].slice(index, index + 1)),
      true,
    );
  return [passageOf(sentences, evidence, false), ...(sentences.length > 1 ? sentences.map(alone) : [])];
}
