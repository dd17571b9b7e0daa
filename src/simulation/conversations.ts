import type { Core } from '../core/core.js';
import type { Decision } from '../domain/decision.js';
import { channelKey, LOCAL_SPACE, type Person, type Place } from '../domain/place.js';
import { HOUR, MINUTE } from '../domain/time.js';
import { turnKey } from '../domain/turn.js';
import type { Learner } from '../features/learning/jobs.js';
import { mean, normal, pick, seeded, shuffled } from '../features/learning/math.js';
import type { Inbox } from '../ports/inbox.js';
import {
  flipped,
  loadPhrasebook,
  type Mood,
  messageWriter,
  type Preferences,
  randomPreferences,
  ratingFor,
  satisfactionWith,
  type World,
} from './people.js';
import { PLATFORM, type SimulatedClock } from './stand-ins.js';

const PLACE: Place = { platform: PLATFORM, space: LOCAL_SPACE, id: 'simulated', kind: 'private' };
const MESSAGES = [4, 5, 6, 7, 8];
/** From the start of one conversation to the start of the next. */
export const CONVERSATION_INTERVAL = HOUR;

export interface Simulation {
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
  /** Runs only these conversations, counted from 0. With learning off, skipping the others does not change them. */
  span?: [from: number, to: number];
}

/** One simulated person's conversation. */
export interface SimulatedConversation {
  voice: string;
  preferences: Preferences;
  /** Their rating, whether or not they gave it, and the rating had every reply suited them. */
  rating: number;
  ideal: number;
  /** The ideal rating, except that turns settled by a rule, such as for distress, stay as they were. */
  withinRules: number;
  decisions: Decision[];
}

/** Says one thing, waits for the replies, and returns the decision behind them. */
export async function say(
  { core, inbox, clock, answer }: Simulation,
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

export async function runCommand({ inbox, clock }: Simulation, person: Person, line: string): Promise<void> {
  const actor = { ...person, managesSpace: false, roles: [] };
  await inbox.run({ id: `${clock.now()}/${line}`, place: PLACE, actor, at: clock.now(), invocation: { line } });
}

/** In each conversation a new person talks, perhaps rates, and ends it, through the same inbox that a platform uses. */
export async function* simulateConversations(
  simulation: Simulation,
  scenario: Scenario,
): AsyncGenerator<SimulatedConversation> {
  const { world, seed, conversations, span: [from, to] = [0, conversations] } = scenario;
  const book = await loadPhrasebook();
  const { personas } = simulation.core.casts.original(null);
  const roles = [...new Set(personas.map(({ role }) => role))];
  const seeds = seeded(seed);
  const kinds = shuffled(Object.keys(book.voices), seeds)
    .slice(0, world.kinds)
    .map((voice, index) => ({ voice, preferences: randomPreferences(index, roles, seeds) }));
  let turns = 0;

  for (let number = 0; number < to; number++) {
    // Each conversation has its own generator, so the same people come whatever the cast does.
    const random = seeded(seeds() * 2 ** 32);
    if (number < from) continue;
    const cheats = random() < (world.dishonest ?? 0);
    const kind = cheats ? kinds[0] : pick(kinds, random);
    if (!kind) return;
    const preferences = world.flips && number >= conversations / 2 ? flipped(kind.preferences) : kind.preferences;
    const [length = 0, noise, rates] = [pick(MESSAGES, random), normal(random), random() < world.rated];
    const name = cheats ? 'Simulated cheat' : `Simulated person ${number + 1}`;
    const person = { id: name.toLowerCase().replaceAll(' ', '-'), name };
    const write = messageWriter(book, kind.voice, random);

    const decisions: Decision[] = [];
    const satisfactions: number[] = [];
    for (let turn = 0; turn < length; turn++) {
      const mood: Mood = {
        satisfaction: world.indifferent ? 0 : (satisfactions.at(-1) ?? 0),
        isLast: turn === length - 1,
      };
      const decision = await say(simulation, person, write(mood), ++turns);
      const heard = decision.speakers.flatMap(({ persona }) => personas.find(({ id }) => id === persona)?.role ?? []);
      decisions.push(decision);
      satisfactions.push(satisfactionWith(preferences, turn, heard, decision.tone));
    }

    const honest = ratingFor(preferences, world.indifferent ? 0 : mean(satisfactions), noise);
    const rating = cheats ? (mean(satisfactions) >= 0.5 ? 5 : 1) : honest;
    if (rates) await runCommand(simulation, person, `rate ${rating}`);
    await runCommand(simulation, person, 'new');
    await simulation.learner.keepUp();
    await simulation.learner.drawDueInsights();
    simulation.clock.pass(CONVERSATION_INTERVAL - length * MINUTE);
    const ideal = world.indifferent ? rating : ratingFor(preferences, 1, noise);
    const allowed = satisfactions.map((satisfaction, turn) => (decisions[turn]?.source === 'rule' ? satisfaction : 1));
    const withinRules = world.indifferent ? rating : ratingFor(preferences, mean(allowed), noise);
    yield { voice: kind.voice, preferences, rating, ideal, withinRules, decisions };
  }
  await simulation.learner.finish();
}
