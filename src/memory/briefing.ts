import type { Core } from '../core.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Memory, Note } from '../domain/memory.js';
import { personaKey } from '../domain/memory.js';
import type { Message } from '../domain/message.js';
import { parentKey } from '../domain/place.js';
import { DAY, SECOND } from '../domain/time.js';
import type { Audience } from '../privacy/audience.js';
import { recallable } from '../privacy/audience.js';
import { isPleasantry } from '../routing/cues.js';
import type { Scene } from '../turns/planning/scene.js';
import type { History } from '../turns/writing/history.js';
import { notesOn } from './notes/notes.js';
import { type Recollection, recall } from './recall.js';
import { termsOf } from './search/terms.js';

const RECALLED = 8;
const LAST_MEMORIES = 3;
const PATIENCE = 2 * SECOND;
/** The latest history, up to about a quarter of the window, is sure to be in the prompt and need not be recalled. */
const CHARACTERS_PER_WINDOW_TOKEN = 1;
const ASKS_WHAT_YOU_SAID =
  /\b(?:did you|you (?:said|told|suggested|recommended|promised|mentioned)|your (?:advice|idea|suggestion))\b/i;

/** What memory has for one turn. */
export interface Briefing {
  /** On the person who is being answered. */
  notes: (Note & { bears: boolean; inView: boolean })[];
  recalled: Recollection[];
  /** The last things that they said, latest first, if they are back after a gap. */
  lastSaid: Memory[];
}

export const NO_BRIEFING: Briefing = { notes: [], recalled: [], lastSaid: [] };

function inView({ model }: Core, { burst }: Scene, history: Message[]): Set<string> {
  let room = model.contextTokens * CHARACTERS_PER_WINDOW_TOKEN;
  const latest = history.toReversed().filter(({ text }) => {
    room -= text.length;
    return room >= 0;
  });
  return new Set([...burst, ...latest].map(({ id }) => id));
}

/** The gap is measured within what may be recalled, or it would tell of a private visit. */
async function lastSaid({ store }: Core, scene: Scene, audience: Audience): Promise<Memory[]> {
  const { said, course, cast } = scene.situation;
  const person = said.author.id;
  if (course.trails.some((trail) => trail.person === person)) return [];
  const query = { orderBy: ['order'], descending: true, limit: 3 * LAST_MEMORIES } as const;
  const found = await Promise.all(
    audience.scopes.map((scope) => store.memories.find({ scope, person, persona: null }, query)),
  );
  const latest = (await recallable(store, audience, found.flat())).sort((a, b) => b.at - a.at || b.order - a.order);
  if (!latest[0] || said.at - latest[0].at <= IDLE_LIMIT) return [];
  // "Thanks, bye" gives a persona nothing to pick up from.
  const telling = latest.filter(({ text }) => !isPleasantry(text, cast));
  return (telling.length > 0 ? telling : latest).slice(0, LAST_MEMORIES);
}

/** A note that bears on a message begins to fade anew. */
async function notesFor(
  core: Core,
  { situation }: Scene,
  audience: Audience,
  shown: Promise<Set<string>>,
): Promise<Briefing['notes']> {
  const { said } = situation;
  const [found, skip] = await Promise.all([notesOn(core, audience, said.author.id), shown]);
  const terms = new Set(found.length > 0 ? termsOf(said.text) : []);
  const notes = found.map((note) => ({
    ...note,
    bears: termsOf(`${note.topic} ${note.text}`).some((term) => terms.has(term)),
    inView: skip.has(note.source ?? ''),
  }));
  const usedAt = core.clock.now();
  const renewed = notes.filter((note) => note.bears && note.usedAt < usedAt - DAY).map(({ id }) => id);
  if (renewed.length > 0) await core.store.notes.update({ id: { in: renewed } }, { usedAt });
  return notes;
}

/** Threads run side by side, so talk that may still be going on elsewhere stays out of one, unless it is the parent's. */
function isConcurrent({ channel, situation }: Scene, origin: Pick<Memory, 'channel' | 'at'>): boolean {
  const parent = parentKey(channel.place);
  if (!parent || origin.channel === channel.id || origin.channel === parent) return false;
  return situation.said.at - origin.at <= IDLE_LIMIT;
}

/** All that memory adds to a turn's prompts. `history` is what they hold anyway. */
export async function consultMemory(
  core: Core,
  scene: Scene,
  audience: Audience,
  history: Promise<History>,
): Promise<Briefing> {
  const { cast, said, conduct } = scene.situation;
  const { addressed, mentioned } = scene.hearing.address;
  const { text, at } = said;
  const personas = [...mentioned, ...(ASKS_WHAT_YOU_SAID.test(text) ? addressed : [])].map((id) =>
    personaKey(cast.id, id),
  );
  const skip = history.then(({ messages }) => inView(core, scene, messages));
  const patience = conduct.flags.meaning ? PATIENCE : 0;
  const search = { audience, cast, text, at, person: said.author.id, personas, skip, patience };
  const [recalled, notes, last] = await Promise.all([
    recall(core, { ...search, limit: RECALLED, relatedOnly: true }),
    notesFor(core, scene, audience, skip),
    lastSaid(core, scene, audience),
  ]);
  return {
    notes: notes.filter((note) => !isConcurrent(scene, note)),
    recalled: recalled.filter(({ memory }) => !isConcurrent(scene, memory)),
    lastSaid: last,
  };
}
