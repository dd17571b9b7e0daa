import type { Core } from '../core/core.js';
import type { Decision } from '../domain/decision.js';
import { channelKey, LOCAL_SPACE, type Person, type Place } from '../domain/place.js';
import { HOUR, MINUTE } from '../domain/time.js';
import { turnKey } from '../domain/turn.js';
import { normal, pick, seeded, shuffled } from '../features/learning/chance.js';
import type { Learner } from '../features/learning/learner.js';
import { mean } from '../features/learning/numbers.js';
import type { Inbox } from '../ports/inbox.js';
import { loadPhrasebook, type Mood, speaker } from './people.js';
import { PLATFORM, type SimulatedClock } from './stand-ins.js';
import { drawTaste, flipped, ratingFor, satisfactionWith, type Taste } from './tastes.js';
import type { World } from './worlds.js';

const PLACE: Place = { platform: PLATFORM, space: LOCAL_SPACE, id: 'simulated', kind: 'private' };
const MESSAGES = [4, 5, 6, 7, 8];
/** From the start of one conversation to the start of the next. */
export const VISIT_EVERY = HOUR;

export interface Venue {
  core: Core;
  inbox: Inbox;
  learner: Learner;
  clock: SimulatedClock;
  /** Takes the turn that is waiting in a channel. */
  answer(channel: string): Promise<void>;
}

export interface Scenario {
  world: World;
  seed: number;
  conversations: number;
  /** Holds only these, counted from 0. With learning off, the others make no difference to them. */
  span?: [from: number, to: number];
}

/** One simulated person's conversation. */
export interface Visit {
  voice: string;
  taste: Taste;
  /** What they thought of it, whether or not they said, and what they would have thought had every reply suited them. */
  rating: number;
  ideal: number;
  /** The same, but with the turns that a rule settled, such as distress, left as they were. */
  withinRules: number;
  decisions: Decision[];
}

/** Says one thing, waits for the replies, and returns the decision behind them. */
async function say(
  { core, inbox, clock, answer }: Venue,
  author: Person,
  text: string,
  turn: number,
): Promise<Decision> {
  const channel = channelKey(PLACE);
  clock.pass(MINUTE);
  await inbox.receive({ place: PLACE, id: `message-${turn}`, author, text, at: clock.now() });
  await answer(channel);
  const taken = await core.store.turns.get(turnKey(channel, turn));
  if (!taken) throw new Error(`Turn ${turn} of the simulation was not taken.`);
  return taken.decision;
}

async function run({ inbox, clock }: Venue, person: Person, line: string): Promise<void> {
  const actor = { ...person, managesSpace: false, roles: [] };
  await inbox.run({ id: `${clock.now()}/${line}`, place: PLACE, actor, at: clock.now(), invocation: { line } });
}

/** A newcomer each time talks, perhaps rates, and ends the conversation, all by the way in that a platform uses. */
export async function* visits(venue: Venue, scenario: Scenario): AsyncGenerator<Visit> {
  const { world, seed, conversations, span: [from, to] = [0, conversations] } = scenario;
  const book = await loadPhrasebook();
  const { personas } = venue.core.casts.original(null);
  const roles = [...new Set(personas.map(({ role }) => role))];
  const fate = seeded(seed);
  const kinds = shuffled(Object.keys(book.voices), fate)
    .slice(0, world.kinds)
    .map((voice, index) => ({ voice, taste: drawTaste(index, roles, fate) }));
  let turns = 0;

  for (let number = 0; number < to; number++) {
    // A stream for each conversation, so that the same people come in the same moods whatever the cast does.
    const random = seeded(fate() * 2 ** 32);
    if (number < from) continue;
    const cheats = random() < (world.dishonest ?? 0);
    const kind = cheats ? kinds[0] : pick(kinds, random);
    if (!kind) return;
    const taste = world.flips && number >= conversations / 2 ? flipped(kind.taste) : kind.taste;
    const [length = 0, chance, rates] = [pick(MESSAGES, random), normal(random), random() < world.rated];
    const name = cheats ? 'Simulated cheat' : `Simulated person ${number + 1}`;
    const person = { id: name.toLowerCase().replaceAll(' ', '-'), name };
    const write = speaker(book, kind.voice, random);

    const decisions: Decision[] = [];
    const felt: number[] = [];
    for (let turn = 0; turn < length; turn++) {
      const mood: Mood = { satisfaction: world.indifferent ? 0 : (felt.at(-1) ?? 0), isLast: turn === length - 1 };
      const decision = await say(venue, person, write(mood), ++turns);
      const heard = decision.speakers.flatMap(({ persona }) => personas.find(({ id }) => id === persona)?.role ?? []);
      decisions.push(decision);
      felt.push(satisfactionWith(taste, turn, heard, decision.tone));
    }

    const honest = ratingFor(taste, world.indifferent ? 0 : mean(felt), chance);
    const rating = cheats ? (mean(felt) >= 0.5 ? 5 : 1) : honest;
    if (rates) await run(venue, person, `rate ${rating}`);
    await run(venue, person, 'new');
    await venue.learner.keepUp();
    await venue.learner.reflect();
    venue.clock.pass(VISIT_EVERY - length * MINUTE);
    const ideal = world.indifferent ? rating : ratingFor(taste, 1, chance);
    const allowed = felt.map((satisfaction, turn) => (decisions[turn]?.source === 'rule' ? satisfaction : 1));
    const withinRules = world.indifferent ? rating : ratingFor(taste, mean(allowed), chance);
    yield { voice: kind.voice, taste, rating, ideal, withinRules, decisions };
  }
  await venue.learner.finish();
}
