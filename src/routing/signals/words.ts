import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/signals.js';
import { type Evidence, evidenceOf } from './cues.js';
import { bySignal, type Learned } from './examples.js';
import { type Sentence, sentencesOf, withoutCode, withoutQuotations } from './sentences.js';
import { type Fit, topicSignals } from './subjects.js';
import { fitByWords } from './topic-words.js';

/** What the words say, and the evidence for meaning to build on. */
export interface WordReading {
  signals: Signals;
  /** The writer's own, without code, links or quotations. */
  sentences: Sentence[];
  /** One entry for each sentence. */
  evidence: Record<Learned, Evidence[]>;
  fit: Fit;
}

export function readWords(text: string, cast: Cast): WordReading {
  const prose = withoutCode(text);
  const own = withoutQuotations(prose);
  const sentences = sentencesOf(own);
  const evidence = bySignal((signal) => evidenceOf(signal, sentences));
  const stated = bySignal((signal) => evidence[signal].includes('stated'));
  // People quote a friend's goodbye, a threat or their own thoughts, so here a quotation counts.
  const crisis = stated.crisis || (own !== prose && evidenceOf('crisis', sentencesOf(prose)).includes('stated'));
  const fit = fitByWords(prose, cast);
  const signals = {
    ...stated,
    crisis,
    distress: crisis || stated.distress,
    question: /[?？؟]/.test(own) || evidenceOf('question', sentences).includes('stated'),
    seeksAdvice: evidenceOf('advice', sentences).includes('stated'),
    ...topicSignals(fit, cast),
    byMeaning: false,
  };
  return { signals: withoutConflicts(signals), sentences, evidence, fit };
}

/** A plan made in a crisis must not be cheered on or held to, and nobody throws a party for someone in distress. */
export function withoutConflicts(signals: Signals): Signals {
  return {
    ...signals,
    commitment: signals.commitment && !signals.crisis,
    celebration: signals.celebration && !signals.distress,
  };
}

/** What a message means, judged by its words alone. */
export function signalsByWords(text: string, cast: Cast): Signals {
  return readWords(text, cast).signals;
}
