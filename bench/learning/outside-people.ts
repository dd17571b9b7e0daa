import { mean, normal, pick, shuffled } from '../../src/features/learning/math.js';
import type { Random } from '../../src/ports/clock.js';

// Simulated people who share no words or rules with those in src/simulation. All kinds write about the same subjects.

const SUBJECTS = [
  [
    'my manager offered me a place on another team',
    'the new role pays the same but has more travel',
    'two colleagues left after the last reorganisation',
    'the interview would be some time in spring',
  ],
  [
    'the bakery could deliver if we had a van',
    'our customers keep asking for weekend orders',
    'the lease on the shop runs for one more year',
    'flour and butter cost a third more than they did',
  ],
  [
    'my brother wants to move into the spare room',
    'we have not shared a kitchen since school',
    'our parents think it would be good for both of us',
    'he plays the drums most evenings',
  ],
];

const STYLES = [
  {
    openings: ['ok so', 'right so', 'ugh', 'like honestly', 'yeah nah', 'anyways'],
    endings: ['mate', 'innit', 'u know', 'classic', 'so yeah', 'dunno'],
  },
  {
    openings: [
      'For the record,',
      'Further to my note,',
      'As it stands,',
      'To be precise,',
      'In addition,',
      'Moreover,',
    ],
    endings: ['as noted.', 'I gather.', 'by all accounts.', 'in any event.', 'it appears.', 'for reference.'],
  },
  {
    openings: ['Guess what,', 'Get this,', 'Hear me out,', 'Oh wow,', 'Wait for it,', 'Fun fact,'],
    endings: ['can you believe it!', 'how wild!', 'so there!', 'what a ride!', 'no joke!', 'seriously!'],
  },
];

/** How pleased someone is, from 0 to 1, with the personas heard in each turn. `liked` has their favourite first. */
type Criterion = (turns: string[][], liked: string[]) => number;

export const CRITERIA = {
  share: (turns, liked) =>
    mean(turns.flat().map((persona) => (persona === liked[0] ? 1 : persona === liked.at(-1) ? 0 : 0.4))),
  first: (turns, [favourite]) => Number(turns[0]?.[0] === favourite),
  any: (turns, liked) => (1 + Number(turns.flat().includes(liked[0]!)) - Number(turns.flat().includes(liked[1]!))) / 2,
  order: (turns, liked) => mean(liked.slice(0, 3).map((persona, turn) => Number(turns[turn]?.[0] === persona))),
} satisfies Record<string, Criterion>;

/** Who writes conversation `number`, which is of kind `kind`. */
export const AUTHORS = {
  newcomers: (number) => `guest${number}`,
  regulars: (number, kind) => `regular${kind}-${number % 4}`,
  one: () => 'sam',
} satisfies Record<string, (number: number, kind: number) => string>;

export interface Person {
  kind: number;
  lines: string[];
  /** What they make of these turns, and what they would have made of perfect ones. */
  rate(turns: string[][]): { rating: number; ideal: number };
}

export function peopleWho(criterion: Criterion, random: Random): () => Person {
  const preferences = STYLES.map(() => shuffled(['maya', 'ben', 'aris', 'lena', 'kofi'], random));
  return () => {
    const kind = Math.floor(random() * STYLES.length);
    const [{ openings, endings }, subject, mood] = [STYLES[kind]!, pick(SUBJECTS, random)!, 0.5 * normal(random)];
    const write = (): string => [openings, subject, endings].map((parts) => pick(parts, random)).join(' ');
    const stars = (pleased: number): number => Math.max(1, Math.min(5, Math.round(1 + 4 * pleased + mood)));
    return {
      kind,
      lines: Array.from({ length: 6 + Math.floor(5 * random()) }, write),
      rate: (turns) => ({ rating: stars(criterion(turns, preferences[kind]!)), ideal: stars(1) }),
    };
  };
}
