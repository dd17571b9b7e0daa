import { withoutNames } from '../../cast/mentions.js';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/decision.js';
import type { Evidence } from '../english/patterns.js';
import type { Passage } from '../english/signals.js';
import { type WordReading, withoutConflicts } from '../english/signals.js';
import { margin } from './classifiers.js';
import type { Understanding } from './reader.js';
import { fitByMeaning, topicSignals } from './topics.js';
import { type Lesson, oddsByMeaning } from './training.js';
import { directionFrom, embedAll } from './vectors.js';

/**
 * The log odds that a passage must reach, given what the cues found in it. For crisis and distress, those of wording
 * and of meaning are added. Meaning never takes back what a cue states.
 */
const NEEDED = {
  crisis: { suggested: 0, hinted: 0.1, none: 0.7, excused: 3.3 },
  distress: { hinted: -2, none: 0 },
  uneasy: { hinted: -6, none: -5 },
  commitment: { hinted: 1.7 },
  confusion: { hinted: 1.7, none: 3 },
  pushback: { hinted: 1.7, none: 3 },
  celebration: { hinted: 1.4, none: 3 },
} satisfies Record<string, Partial<Record<Evidence, number>>>;

/** What a margin of 1 is in log odds of a crisis. */
const MARGIN = 3;
/** Meaning does not make up for wording as harmless as this, so it is not worked out. */
const HARMLESS = { crisis: -3, distress: -3.5 };
const MOVES = ['commitment', 'confusion', 'pushback', 'celebration'] as const;

/** Words read all of a message. Meaning reads its likeliest sentences, so its cost grows slowly and is bounded. */
const SENTENCES = { least: 3, oneMorePer: 5, most: 12 };
export const MAX_CHARACTERS = 600;

type Understood = Passage & { direction: Float32Array };

function inDoubt({ personal, evidence, odds }: Passage): boolean {
  const troubled = personal && odds.distress > HARMLESS.distress;
  return troubled || odds.crisis > HARMLESS.crisis || MOVES.some((move) => evidence[move] === 'hinted');
}

function likeliest([whole, ...sentences]: WordReading['passages']): Passage[] {
  const rank = ({ personal, evidence, odds }: Passage): number =>
    Math.max(odds.crisis, odds.distress) + Number(personal) + Number(Object.values(evidence).includes('hinted'));
  const count = Math.min(SENTENCES.most, SENTENCES.least + sentences.length / SENTENCES.oneMorePer);
  return [
    whole,
    ...sentences
      .filter(inDoubt)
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

function isCrisis({ evidence, odds, direction }: Understood, lesson: Lesson): boolean {
  const together = (): number => odds.crisis + MARGIN * margin(lesson.crisis, direction);
  return odds.crisis > HARMLESS.crisis && reaches(NEEDED.crisis, evidence.crisis, together);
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
  const shows = (move: (typeof MOVES)[number]): boolean =>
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
  { embedder, lesson, topics }: Understanding,
): Promise<Signals> {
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
