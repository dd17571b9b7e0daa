import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/signals.js';
import type { Embedder } from '../../ports/model.js';
import { margin } from './boundary.js';
import type { Evidence } from './cues.js';
import { type Lesson, oddsByMeaning } from './lesson.js';
import type { Passage } from './passages.js';
import { topicSignals, withoutNames } from './subjects.js';
import { fitByMeaning, type TopicVectors } from './topic-meaning.js';
import { directionFrom, embedAll } from './vectors.js';
import { type WordReading, withoutConflicts } from './words.js';

/**
 * The log odds that a passage must reach, given what the cues found in it. For crisis and distress, those of wording
 * and of meaning are added. Meaning never takes back what a cue states.
 */
const NEEDED = {
  crisis: { suggested: -1, hinted: -0.3, none: 0.2, excused: 3 },
  distress: { hinted: -2.5, none: -0.7 },
  uneasy: { hinted: -6, none: -5 },
  commitment: { hinted: 1.7 },
  confusion: { hinted: 1.7, none: 3 },
  pushback: { hinted: 1.7, none: 3 },
  celebration: { hinted: 1.4, none: 3 },
} satisfies Record<string, Partial<Record<Evidence, number>>>;

/** What a margin of 1 is in log odds, and what is taken off for a sentence out of context or about nobody close. */
const CRISIS = { margin: 3, partial: 1, impersonal: 2 };
/** Meaning does not make up for wording as harmless as this, so the costly margin is not worked out. */
const HARMLESS = -3;

/** Words read all of a message. Meaning reads its likeliest sentences, so its cost grows slowly and is bounded. */
const SENTENCES = { least: 3, oneMorePer: 5, most: 12 };
export const MAX_CHARACTERS = 600;

type Understood = Passage & { direction: Float32Array };

function likeliest([whole, ...sentences]: WordReading['passages']): Passage[] {
  const rank = ({ personal, evidence, odds }: Passage): number =>
    Math.max(odds.crisis, odds.distress) + Number(personal) + Number(Object.values(evidence).includes('hinted'));
  const count = Math.min(SENTENCES.most, SENTENCES.least + sentences.length / SENTENCES.oneMorePer);
  return [whole, ...sentences.toSorted((a, b) => rank(b) - rank(a)).slice(0, count)];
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

function isCrisis({ partial, personal, evidence, odds, direction }: Understood, lesson: Lesson): boolean {
  const byWords = odds.crisis - CRISIS.partial * Number(partial) - CRISIS.impersonal * Number(!personal);
  const together = (): number => byWords + CRISIS.margin * margin(lesson.crisis, direction);
  return byWords > HARMLESS && reaches(NEEDED.crisis, evidence.crisis, together);
}

function signalsOf(passages: Understood[], lesson: Lesson): Record<keyof typeof NEEDED, boolean> {
  const troubles = passages
    .filter(({ personal }) => personal)
    .map(({ evidence, odds, direction }) => ({
      evidence: evidence.distress,
      odds: odds.distress + oddsByMeaning(lesson, 'distress', direction),
    }));
  const troubled = (degree: 'distress' | 'uneasy'): boolean =>
    troubles.some(({ evidence, odds }) => reaches(NEEDED[degree], evidence, () => odds));
  const shows = (move: 'commitment' | 'confusion' | 'pushback' | 'celebration'): boolean =>
    passages.some(({ evidence, direction }) =>
      reaches(NEEDED[move], evidence[move], () => oddsByMeaning(lesson, move, direction)),
    );
  return {
    crisis: passages.some((passage) => isCrisis(passage, lesson)),
    distress: troubled('distress'),
    uneasy: troubled('uneasy'),
    commitment: shows('commitment'),
    confusion: shows('confusion'),
    pushback: shows('pushback'),
    celebration: shows('celebration'),
  };
}

/** Adds what a message means to what its words say. */
export async function addMeaning(
  reading: WordReading,
  cast: Cast,
  known: { embedder: Embedder; lesson: Lesson; topics: TopicVectors },
): Promise<Signals> {
  const { embedder, lesson, topics } = known;
  const chosen = likeliest(reading.passages).map((passage) => ({
    ...passage,
    text: shortened(withoutNames(passage.text, cast).trim()),
  }));
  const texts = [...new Set(chosen.map(({ text }) => text))].filter((text) => /\p{L}/u.test(text));
  const directions = (await embedAll(embedder, texts)).map((vector) => directionFrom(lesson.centre, vector));
  const passages = chosen.flatMap((passage) => {
    const direction = directions[texts.indexOf(passage.text)];
    return direction ? [{ ...passage, direction }] : [];
  });

  const found = Object.entries(signalsOf(passages, lesson)).filter(([, present]) => present);
  const whole = passages.find(({ partial }) => !partial)?.direction;
  return withoutConflicts({
    ...reading.signals,
    ...reading.stated,
    ...Object.fromEntries(found),
    ...topicSignals(whole ? fitByMeaning(whole, reading.fit, topics, lesson) : reading.fit, cast),
    byMeaning: true,
  });
}
