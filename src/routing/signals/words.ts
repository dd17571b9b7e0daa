import { type Fit, topicSignals } from '../../cast/subjects.js';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import { evidenceOf } from './cues.js';
import { bySignal, type Learned } from './examples.js';
import { type Passage, passagesOf } from './passages.js';
import { sentencesOf, withoutCode, withoutQuotations } from './sentences.js';
import { fitByWords } from './topic-words.js';

/** What the words say, and the evidence for meaning to build on. */
export interface WordReading {
  signals: Signals;
  /** What the cues state outright. The rest of `signals` is a guess from wording, which meaning may correct. */
  stated: Record<Learned, boolean>;
  /** The writer's own words, without code, links or quotations: all of them, then each sentence. */
  passages: [Passage, ...Passage[]];
  fit: Fit;
}

/** The log odds at which wording is enough, though no cue states the signal. */
const ENOUGH = { crisis: 0.8, excusedCrisis: 2.8, distress: 0, uneasy: -2.5 };

/** "Sadly", "sick of", a warning sign: too little for any signal, and enough to be careful. */
function hintsAtTrouble({ evidence }: Passage): boolean {
  return evidence.distress === 'hinted' || evidence.crisis === 'suggested';
}

export function readWords(text: string, cast: Cast): WordReading {
  const prose = withoutCode(text);
  const own = withoutQuotations(prose);
  const sentences = sentencesOf(own);
  const evidence = bySignal((signal) => evidenceOf(signal, sentences));
  // People quote a friend's goodbye, a threat or their own thoughts, so here a quotation counts.
  const quoted = own !== prose && evidenceOf('crisis', sentencesOf(prose)).includes('stated');
  const stated = bySignal((signal) => evidence[signal].includes('stated') || (signal === 'crisis' && quoted));
  const passages = passagesOf(sentences, evidence);
  const alarming = ({ evidence, odds }: Passage): boolean =>
    odds.crisis >= (evidence.crisis === 'excused' ? ENOUGH.excusedCrisis : ENOUGH.crisis);
  const troubled = (enough: number): boolean =>
    passages.some(
      ({ personal, evidence, odds }) => personal && evidence.distress !== 'excused' && odds.distress >= enough,
    );
  const crisis = stated.crisis || passages.some(alarming);
  const distress = stated.distress || troubled(ENOUGH.distress);
  const fit = fitByWords(prose, cast);
  const signals = {
    ...stated,
    crisis,
    distress,
    uneasy: troubled(ENOUGH.uneasy) || passages.some(hintsAtTrouble),
    question: /[?？؟]/.test(own) || evidenceOf('question', sentences).includes('stated'),
    seeksAdvice: evidenceOf('advice', sentences).includes('stated'),
    ...topicSignals(fit, cast),
    byMeaning: false,
  };
  return { signals: withoutConflicts(signals), stated, passages, fit };
}

/**
 * A crisis implies distress. A plan made in one must not be cheered on or held to, and nobody throws a party for
 * someone in distress.
 */
export function withoutConflicts(signals: Signals): Signals {
  const distress = signals.distress || signals.crisis;
  return {
    ...signals,
    distress,
    uneasy: signals.uneasy || distress,
    commitment: signals.commitment && !signals.crisis,
    celebration: signals.celebration && !distress,
  };
}

/** What a message means, judged by its words alone. */
export function signalsByWords(text: string, cast: Cast): Signals {
  return readWords(text, cast).signals;
}
