import type { Cast } from '../../domain/cast.js';
import type { Danger, Signals } from '../../domain/decision.js';
import { isAtLeast } from '../../domain/decision.js';
import { namesOf } from '../../domain/names.js';
import { oncePer } from '../../util/memo.js';
import type { TrainedSignal } from '../signals/examples.js';
import { bySignal } from '../signals/examples.js';
import type { TopicFit } from '../signals/topics.js';
import { topicSignals } from '../signals/topics.js';
import type { NgramSignal } from './ngrams.js';
import { featuresOf, oddsByNgrams } from './ngrams.js';
import type { Evidence } from './patterns.js';
import { evidenceOf, soundsLikeJoke } from './patterns.js';
import { hasUnreadable } from './readable.js';
import { fitByWords } from './topics.js';
import type { Sentence } from './words.js';
import { plainWords, sentencesOf, withoutCode, withoutQuotations } from './words.js';

/** A sentence or a whole message, with what its words say. */
export interface Passage {
  text: string;
  /** A sentence taken out of a longer message, which misleads more often than the whole. */
  partial: boolean;
  /** It speaks of the writer, or of someone close to them. */
  personal: boolean;
  evidence: Record<TrainedSignal, Evidence>;
  /** The n-gram model's log odds. Those of a crisis include `CRISIS_ADJUSTMENT`. */
  odds: Record<NgramSignal, number>;
}

const PERSONAL = / (?:i|me|my|myself|we|our|us|nobody|no one|everything|mum|mom|dad) /;
/**
 * Added to the log odds of a crisis. A sentence misleads out of context, and so does a long text, in which
 * alarming words meet by chance.
 */
const CRISIS_ADJUSTMENT = { partial: -1.5, impersonal: -0.5, perExtraWord: -0.1, warningSign: 0.6 };
const USUAL_WORDS = 22;
const PRECEDENCE: Evidence[] = ['stated', 'suggested', 'excused', 'hinted'];

function passageOf(sentences: Sentence[], found: Record<TrainedSignal, Evidence[]>, partial: boolean): Passage {
  const text = sentences.map((sentence) => sentence.text).join(' ');
  const personal = sentences.some(({ words }) => PERSONAL.test(words));
  const evidence = bySignal((signal) => PRECEDENCE.find((kind) => found[signal].includes(kind)) ?? 'none');
  const { crisis, distress } = oddsByNgrams(featuresOf(sentences, found));
  const adjustment =
    CRISIS_ADJUSTMENT.partial * Number(partial) +
    CRISIS_ADJUSTMENT.impersonal * Number(!personal) +
    CRISIS_ADJUSTMENT.perExtraWord * Math.max(0, text.split(/\s+/).length - USUAL_WORDS) +
    CRISIS_ADJUSTMENT.warningSign * Number(evidence.crisis === 'suggested');
  return { text, partial, personal, evidence, odds: { crisis: crisis + adjustment, distress } };
}

/** The whole comes first, since sentences that are harmless one by one can be a crisis together. */
export function passagesOf(
  sentences: Sentence[],
  evidence: Record<TrainedSignal, Evidence[]>,
): [Passage, ...Passage[]] {
  const alone = (sentence: Sentence, index: number): Passage =>
    passageOf(
      [sentence],
      bySignal((signal) => evidence[signal].slice(index, index + 1)),
      true,
    );
  return [passageOf(sentences, evidence, false), ...(sentences.length > 1 ? sentences.map(alone) : [])];
}

/** The signals by words alone, and the evidence that `addMeaning` builds on. */
export interface WordAnalysis {
  signals: Signals;
  /** What a pattern matched outright. The rest of `signals` is the n-gram model's guess, which embeddings may correct. */
  stated: Record<TrainedSignal, boolean>;
  /** The writer's own words, without code, links or quotations: all of them, then each sentence. */
  passages: [Passage, ...Passage[]];
  fit: TopicFit;
  /** The danger that the patterns alone show, whatever the classifiers say. */
  leastDanger: Danger;
}

/** The log odds at which the n-gram model sets a signal that no pattern states. */
const THRESHOLDS = { distress: 0, uneasy: -2.5 };
/** And those for each degree of danger. What a pattern states needs some support too. */
const DANGER = { faint: -1, doubtful: 0.8, likely: 4, ifExcused: 2, statedLikely: 1, statedCertain: 2.8 };
/** Whatever is said around these, and however it is meant, the router reads it. */
const GRAVE_WORDS =
  / (?:suicid\w+|overdos\w+|self ?harm\w*|kms|unaliv\w+|(?:kill|killing|hurt|hurting) myself|to die) /;

const wordsInNames = oncePer((cast: Cast) => new Set(cast.personas.flatMap(namesOf).flatMap(plainWords)));

/** The highest degree whose threshold the odds reach. */
export function dangerAt(odds: number, thresholds: Record<'faint' | 'doubtful' | 'likely', number>): Danger {
  return (['likely', 'doubtful', 'faint'] as const).find((degree) => odds >= thresholds[degree]) ?? 'none';
}

export function greatest(...dangers: Danger[]): Danger {
  return dangers.reduce((a, b) => (isAtLeast(a, b) ? a : b), 'none');
}

function dangerByPatterns(sentences: Sentence[], passages: Passage[], stated: boolean, unreadable: boolean): Danger {
  if (stated) {
    const odds = Math.max(
      ...passages.filter(({ evidence }) => evidence.crisis === 'stated').map(({ odds }) => odds.crisis),
    );
    if (odds >= DANGER.statedCertain && !soundsLikeJoke(sentences)) return 'certain';
    // The classifier knows neither other languages nor what was quoted.
    return odds >= DANGER.statedLikely || unreadable || !Number.isFinite(odds) ? 'likely' : 'doubtful';
  }
  const warned = passages.some(({ evidence }) => evidence.crisis === 'suggested' || evidence.distress === 'stated');
  return warned || sentences.some(({ words }) => GRAVE_WORDS.test(words)) ? 'faint' : 'none';
}

function dangerByNgrams({ evidence, odds }: Passage): Danger {
  return dangerAt(odds.crisis - DANGER.ifExcused * Number(evidence.crisis === 'excused'), DANGER);
}

/** "Sadly", "sick of", a warning sign: too little for any signal, and enough to be careful. */
function hintsAtTrouble({ evidence }: Passage): boolean {
  return evidence.distress === 'hinted' || evidence.crisis === 'suggested';
}

export function analyseWords(text: string, cast: Cast): WordAnalysis {
  const prose = withoutCode(text);
  const own = withoutQuotations(prose);
  const sentences = sentencesOf(own);
  const evidence = bySignal((signal) => evidenceOf(signal, sentences));
  // People quote a friend's goodbye, a threat or their own thoughts, so here a quotation counts.
  const quoted = own !== prose && evidenceOf('crisis', sentencesOf(prose)).includes('stated');
  const stated = bySignal((signal) => evidence[signal].includes('stated') || (signal === 'crisis' && quoted));
  const passages = passagesOf(sentences, evidence);
  const unreadable = hasUnreadable(sentences, wordsInNames(cast));
  const leastDanger = dangerByPatterns(sentences, passages, stated.crisis, unreadable);
  const troubled = (enough: number): boolean =>
    passages.some(
      ({ personal, evidence, odds }) => personal && evidence.distress !== 'excused' && odds.distress >= enough,
    );
  const distress = stated.distress || troubled(THRESHOLDS.distress);
  const fit = fitByWords(prose, cast);
  const signals = {
    ...stated,
    danger: greatest(leastDanger, ...passages.map(dangerByNgrams)),
    unreadable,
    matter: false,
    distress,
    uneasy: troubled(THRESHOLDS.uneasy) || passages.some(hintsAtTrouble),
    question: /[?？؟]/.test(own) || evidenceOf('question', sentences).includes('stated'),
    seeksAdvice: evidenceOf('advice', sentences).includes('stated'),
    ...topicSignals(fit, cast),
    byMeaning: false,
  };
  return { signals: completed(signals, passages[0]), stated, passages, fit, leastDanger };
}

const MATTER_CHARACTERS = 60;

/** Fills in the signals that follow from the others. Someone in distress is not congratulated. */
export function completed(signals: Signals, { text, personal }: Passage): Signals {
  const { danger, seeksAdvice, commitment, category } = signals;
  const distress = signals.distress || isAtLeast(danger, 'likely');
  const crisis = isAtLeast(danger, 'doubtful');
  return {
    ...signals,
    crisis,
    distress,
    uneasy: signals.uneasy || distress || crisis,
    commitment: commitment && !isAtLeast(danger, 'likely'),
    celebration: signals.celebration && !distress,
    matter:
      distress || seeksAdvice || commitment || (personal && (category !== null || text.length >= MATTER_CHARACTERS)),
  };
}

/** What a message means, judged by its words alone. */
export function signalsByWords(text: string, cast: Cast): Signals {
  return analyseWords(text, cast).signals;
}
