import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/signals.js';
import type { Embedder } from '../../ports/model.js';
import type { Evidence } from './cues.js';
import { bySignal, type Learned } from './examples.js';
import { confidence, type Lesson } from './lesson.js';
import { topicSignals, withoutNames } from './subjects.js';
import { fitByMeaning, type TopicVectors } from './topic-meaning.js';
import { directionFrom, embedAll } from './vectors.js';
import { type WordReading, withoutConflicts } from './words.js';

/** How sure meaning must be, given what the words of the same sentence say. It never overrules a statement. */
const NEEDED: Record<Learned, Partial<Record<Evidence, number>>> = {
  crisis: { suggested: 0.35, hinted: 0.8 },
  distress: { hinted: 0.45, none: 0.75 },
  commitment: { hinted: 0.85 },
  confusion: { hinted: 0.85, none: 0.95 },
  pushback: { hinted: 0.85, none: 0.95 },
  celebration: { hinted: 0.8, none: 0.95 },
};

/** The same for a crisis in the whole message, which misleads less often than one sentence out of context. */
const NEEDED_BY_WHOLE: Partial<Record<Evidence, number>> = { suggested: 0.35, hinted: 0.6, none: 0.8 };

/** Words read all of a message. Meaning reads its likeliest sentences, so its cost grows slowly and is bounded. */
const SENTENCES = { least: 3, oneMorePer: 5, most: 12 };
const MAX_CHARACTERS = 600;
const PERSONAL = / (?:i|me|my|myself|we|our|nobody|no one|everything) /;

const PRECEDENCE: Evidence[] = ['suggested', 'excused', 'hinted'];

interface Passage {
  text: string;
  evidence: Record<Learned, Evidence>;
}

function overall(evidence: Evidence[]): Evidence {
  return PRECEDENCE.find((kind) => evidence.includes(kind)) ?? 'none';
}

function likeliestSentences(reading: WordReading): Passage[] {
  return reading.sentences
    .map(({ text, words }, index) => {
      const evidence = bySignal((signal) => reading.evidence[signal][index] ?? 'none');
      const personal = PERSONAL.test(words);
      // "Is it getting worse?" hints at somebody else's trouble.
      for (const signal of ['crisis', 'distress'] as const) {
        if (!personal && evidence[signal] === 'hinted') evidence[signal] = 'none';
      }
      const hinted = Object.values(evidence).includes('hinted');
      const worrying = evidence.crisis === 'hinted' || evidence.distress === 'hinted';
      const rank = Number(personal) + Number(hinted) + Number(worrying) + (evidence.crisis === 'suggested' ? 4 : 0);
      return { text, evidence, rank, index };
    })
    .sort((a, b) => b.rank - a.rank || b.index - a.index)
    .slice(0, Math.min(SENTENCES.most, SENTENCES.least + reading.sentences.length / SENTENCES.oneMorePer));
}

/** Keeps both ends of a long text, where people say what they came for. */
function shortened(text: string): string {
  const half = MAX_CHARACTERS / 2;
  if (text.length <= MAX_CHARACTERS) return text;
  return `${text.slice(0, half)} ${text.slice(-half)}`.replace(/\p{Surrogate}/gu, '');
}

/** Adds what a message means to what its words say. */
export async function addMeaning(
  reading: WordReading,
  cast: Cast,
  known: { embedder: Embedder; lesson: Lesson; topics: TopicVectors },
): Promise<Signals> {
  const { embedder, lesson, topics } = known;
  const embeddable = (text: string): string => shortened(withoutNames(text, cast).trim());
  const whole = embeddable(reading.sentences.map(({ text }) => text).join(' '));
  const passages = likeliestSentences(reading).map(({ text, evidence }) => ({ text: embeddable(text), evidence }));
  const texts = [...new Set([whole, ...passages.map(({ text }) => text)])].filter((text) => /\p{L}/u.test(text));
  const vectors = (await embedAll(embedder, texts)).map((vector) => directionFrom(lesson.centre, vector));
  const vectorOf = (text: string): Float32Array | undefined => vectors[texts.indexOf(text)];

  const found = bySignal(
    (signal) =>
      reading.signals[signal] ||
      passages.some(({ text, evidence }) => {
        const vector = vectorOf(text);
        const needed = NEEDED[signal][evidence[signal]];
        return vector && needed && confidence(lesson, signal, vector) >= needed;
      }),
  );
  const message = vectorOf(whole);
  // Sentences that are harmless one by one can be a crisis together.
  const needed = NEEDED_BY_WHOLE[overall(reading.evidence.crisis)];
  const personal = reading.sentences.some(({ words }) => PERSONAL.test(words));
  if (message && needed && personal && confidence(lesson, 'crisis', message) >= needed) found.crisis = true;
  return withoutConflicts({
    ...reading.signals,
    ...found,
    distress: found.distress || found.crisis,
    ...topicSignals(message ? fitByMeaning(message, reading.fit, topics, lesson) : reading.fit, cast),
    byMeaning: true,
  });
}
