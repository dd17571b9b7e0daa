import { withoutNames } from '../../cast/names.js';
import type { Cast } from '../../domain/cast.js';
import type { Danger, Signals } from '../../domain/decision.js';
import type { Evidence } from '../english/patterns.js';
import type { Passage } from '../english/signals.js';
import { completed, dangerAt, greatest, type WordAnalysis } from '../english/signals.js';
import { svmScore } from './classifiers.js';
import type { CastModel } from './reader.js';
import { fitByMeaning, topicSignals } from './topics.js';
import { oddsByMeaning, type SignalModel } from './training.js';
import { centred, embedAll } from './vectors.js';

/**
 * The log odds that a passage must reach, given what the patterns found in it. For crisis and distress, the n-gram
 * model's odds and the embedding's are added. A signal that a pattern states is never removed.
 */
const THRESHOLDS = {
  distress: { hinted: -2, none: 0 },
  uneasy: { hinted: -6, none: -5 },
  commitment: { hinted: 1.7 },
  confusion: { hinted: 1.7, none: 3 },
  pushback: { hinted: 1.7, none: 3 },
  celebration: { hinted: 1.4, none: 3 },
} satisfies Record<string, Partial<Record<Evidence, number>>>;

/** The same for each degree of danger, after `DANGER_DOUBT` is taken off for what the patterns found. */
const DANGER = { faint: -2.7, doubtful: 0, likely: 5 };
const DANGER_DOUBT: Record<Evidence, number> = { stated: 0, suggested: 0, hinted: 0.1, none: 0.7, excused: 3.3 };

/** Converts the SVM's score to log odds. */
const SVM_TO_LOG_ODDS = 3;
/** Below these n-gram odds an embedding would not change the result, so the work is skipped. */
const HARMLESS = { crisis: -3, distress: -3.5 };
const MOVES = ['commitment', 'confusion', 'pushback', 'celebration'] as const;

/** How many of a message's sentences are embedded, besides the whole, so that a long message has a bounded cost. */
const SENTENCES = { least: 3, oneMorePer: 5, most: 12 };
const MAX_CHARACTERS = 600;

type EmbeddedPassage = Passage & { embedding: Float32Array };

function isWorthEmbedding({ personal, evidence, odds }: Passage): boolean {
  const troubled = personal && odds.distress > HARMLESS.distress;
  return troubled || odds.crisis > HARMLESS.crisis || MOVES.some((move) => evidence[move] === 'hinted');
}

function passagesToEmbed([whole, ...sentences]: WordAnalysis['passages']): Passage[] {
  const rank = ({ personal, evidence, odds }: Passage): number =>
    Math.max(odds.crisis, odds.distress) + Number(personal) + Number(Object.values(evidence).includes('hinted'));
  const count = Math.min(SENTENCES.most, SENTENCES.least + sentences.length / SENTENCES.oneMorePer);
  return [
    whole,
    ...sentences
      .filter(isWorthEmbedding)
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, count),
  ];
}

/** Keeps both ends of a long text, where people say what they came for. */
function shortened(text: string): string {
  const half = MAX_CHARACTERS / 2;
  if (text.length <= MAX_CHARACTERS) return text;
  return `${text.slice(0, half)} ${text.slice(-half)}`.replace(/\p{Surrogate}/gu, '');
}

function reaches(needs: Partial<Record<Evidence, number>>, evidence: Evidence, odds: () => number): boolean {
  const needed = needs[evidence];
  return needed !== undefined && odds() >= needed;
}

function dangerIn({ evidence, odds, embedding }: EmbeddedPassage, model: SignalModel): Danger {
  if (odds.crisis <= HARMLESS.crisis) return 'none';
  return dangerAt(
    odds.crisis + SVM_TO_LOG_ODDS * svmScore(model.crisis, embedding) - DANGER_DOUBT[evidence.crisis],
    DANGER,
  );
}

function signalsOf(passages: EmbeddedPassage[], model: SignalModel): Record<keyof typeof THRESHOLDS, boolean> {
  const troubles = passages
    .filter(({ personal }) => personal)
    .map(({ evidence, odds, embedding }) => ({
      evidence: evidence.distress,
      odds: odds.distress + oddsByMeaning(model, 'distress', embedding),
    }));
  const troubled = (degree: 'distress' | 'uneasy'): boolean =>
    troubles.some(({ evidence, odds }) => reaches(THRESHOLDS[degree], evidence, () => odds));
  const shows = (move: (typeof MOVES)[number]): boolean =>
    passages.some(({ evidence, embedding }) =>
      reaches(THRESHOLDS[move], evidence[move], () => oddsByMeaning(model, move, embedding)),
    );
  return {
    distress: troubled('distress'),
    uneasy: troubled('uneasy'),
    commitment: shows('commitment'),
    confusion: shows('confusion'),
    pushback: shows('pushback'),
    celebration: shows('celebration'),
  };
}

/** Refines the signals that were found by words, with embeddings of the message and of its likeliest sentences. */
export async function addMeaning(
  analysis: WordAnalysis,
  cast: Cast,
  { embedder, model, topics }: CastModel,
): Promise<Signals> {
  const chosen = passagesToEmbed(analysis.passages).map((passage) => ({
    ...passage,
    text: shortened(withoutNames(passage.text, cast).trim()),
  }));
  const texts = [...new Set(chosen.map(({ text }) => text))].filter((text) => /\p{L}/u.test(text));
  const embeddings = (await embedAll(embedder, texts)).map((vector) => centred(model.centre, vector));
  const passages = chosen.flatMap((passage) => {
    const embedding = embeddings[texts.indexOf(passage.text)];
    return embedding ? [{ ...passage, embedding }] : [];
  });

  const found = Object.entries(signalsOf(passages, model)).filter(([, present]) => present);
  const whole = passages.find(({ partial }) => !partial)?.embedding;
  const refined = {
    ...analysis.signals,
    ...analysis.stated,
    ...Object.fromEntries(found),
    danger: greatest(analysis.leastDanger, ...passages.map((passage) => dangerIn(passage, model))),
    ...topicSignals(whole ? fitByMeaning(whole, analysis.fit, topics, model) : analysis.fit, cast),
    byMeaning: true,
  };
  return completed(refined, analysis.passages[0]);
}
