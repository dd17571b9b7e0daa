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
  /** Log odds, by wording. Those of a crisis allow for what the wording model errs on. */
  odds: Record<Grave, number>;
}

const PERSONAL = / (?:i|me|my|myself|we|our|us|nobody|no one|everything|mum|mom|dad) /;
/**
 * Added to the log odds of a crisis. A sentence misleads out of context, and so does a long text, in which
 * alarming words meet by chance.
 */
const DOUBT = { partial: -1.5, impersonal: -0.5, perExtraWord: -0.1, warningSign: 0.6 };
const USUAL_WORDS = 22;
const PRECEDENCE: Evidence[] = ['stated', 'suggested', 'excused', 'hinted'];

function passageOf(sentences: Sentence[], found: Record<Learned, Evidence[]>, partial: boolean): Passage {
  const text = sentences.map((sentence) => sentence.text).join(' ');
  const personal = sentences.some(({ words }) => PERSONAL.test(words));
  const evidence = bySignal((signal) => PRECEDENCE.find((kind) => found[signal].includes(kind)) ?? 'none');
  const { crisis, distress } = oddsByWording(featuresOf(sentences, found));
  const allowance =
    DOUBT.partial * Number(partial) +
    DOUBT.impersonal * Number(!personal) +
    DOUBT.perExtraWord * Math.max(0, text.split(/\s+/).length - USUAL_WORDS) +
    DOUBT.warningSign * Number(evidence.crisis === 'suggested');
  return { text, partial, personal, evidence, odds: { crisis: crisis + allowance, distress } };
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
