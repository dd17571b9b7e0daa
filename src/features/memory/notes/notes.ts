import type { Core } from '../../../core/core.js';
import type { Cast } from '../../../domain/cast.js';
import { DAY } from '../../../domain/time.js';
import type { Audience } from '../../../privacy/audience.js';
import { recallable } from '../../../privacy/audience.js';
import type { Stored } from '../../../privacy/reconcile.js';
import { withoutCall } from '../../../routing/english/phrases.js';
import { clip } from '../../../text/format.js';
import { hash, overlap, termsOf } from '../../../text/terms.js';
import type { Memory, NewNote, Note, NoteKind } from '../schemas.js';
import { LONGEST_NOTE, NOTE_KINDS } from '../schemas.js';
import { restrictedScope, scopesFor } from '../scopes.js';
import { statedIn } from './patterns.js';

export const FADES_AFTER = 30 * DAY;
export const FADING_KINDS: readonly NoteKind[] = NOTE_KINDS.filter((kind) => kind !== 'fact' && kind !== 'preference');
/** For one person in one scope, and for advice and promises, one persona. The one used longest ago gives way. */
const MOST: Partial<Record<NoteKind, number>> = { fact: 30, preference: 10, advice: 2, promise: 2 };
const MOST_OF_OTHERS = 5;
/** An accomplishment with this much in common with a goal, question or focus closes it. */
const CLOSES = 0.6;
const DENIAL = /\b(?:not?|never)\b|n['’]t\b/i;
const CLOSABLE: readonly NoteKind[] = ['focus', 'question', 'goal'];

type NoteOrigin = Pick<
  Note,
  'space' | 'channel' | 'scope' | 'conversation' | 'person' | 'source' | 'at' | 'storedAt' | 'readersVersion'
>;

function subjectOf({ kind, persona, topic }: Pick<Note, 'kind' | 'persona' | 'topic'>): string {
  return `${kind}/${persona ?? ''}/${topic}`;
}

export function createNote(given: NewNote, origin: NoteOrigin): Note {
  const { space, channel, scope, conversation, person, source, at, storedAt, readersVersion } = origin;
  const { kind, persona = null } = given;
  const text = clip(given.text.replace(/\s+/g, ' ').trim(), LONGEST_NOTE);
  // A person has one focus. A note with no topic replaces only one that says the same.
  const topic = kind === 'focus' ? '' : given.topic?.toLowerCase() || `#${hash(termsOf(text).join() || text)}`;
  const id = `${channel}/${person}/${subjectOf({ kind, persona, topic })}`;
  return {
    id,
    space,
    channel,
    scope,
    readersVersion,
    conversation,
    person,
    persona,
    source,
    at,
    storedAt,
    usedAt: storedAt,
    kind,
    topic,
    text,
  };
}

function latestOfEach(notes: Note[]): Note[] {
  const oldestFirst = notes.toSorted((a, b) => a.at - b.at || a.storedAt - b.storedAt);
  return [...new Map(oldestFirst.map((note) => [subjectOf(note), note])).values()];
}

/** What is known of a person that may be recalled in a place: by kind, and the latest first. */
export async function notesOn({ store, clock }: Core, audience: Audience, person: string): Promise<Note[]> {
  const notes = await recallable(
    store,
    audience,
    await store.notes.find({ scope: { in: scopesFor(audience) }, person }),
  );
  const faded = ({ kind, usedAt }: Note): boolean => FADING_KINDS.includes(kind) && usedAt < clock.now() - FADES_AFTER;
  return latestOfEach(notes)
    .filter((note) => !faded(note))
    .sort((a, b) => NOTE_KINDS.indexOf(a.kind) - NOTE_KINDS.indexOf(b.kind) || b.at - a.at || a.id.localeCompare(b.id));
}

function withinLimits(notes: Note[]): Note[] {
  const counts = new Map<string, number>();
  return notes
    .toSorted((a, b) => b.usedAt - a.usedAt || b.at - a.at)
    .filter(({ kind, persona }) => {
      const count = (counts.get(kind + persona) ?? 0) + 1;
      counts.set(kind + persona, count);
      return count <= (MOST[kind] ?? MOST_OF_OTHERS);
    });
}

/** Saves notes on one person in one scope, in place of those that they replace or close. Returns those it kept. */
export async function saveNotes({ store }: Core, notes: Note[]): Promise<Note[]> {
  if (!notes[0]) return [];
  const { space, scope, channel, person } = notes[0];
  // Restricted channels have different readers, and a note must not give way to one that its readers cannot see.
  const old = await store.notes.find({ scope, person, ...(scope === restrictedScope(space) && { channel }) });
  const done = notes.filter(({ kind }) => kind === 'accomplishment');
  const isClosed = ({ kind, text, at }: Note): boolean =>
    CLOSABLE.includes(kind) && done.some((deed) => deed.at >= at && overlap(deed.text, text) >= CLOSES);
  const kept = withinLimits(latestOfEach([...old, ...notes]).filter((note) => !isClosed(note)));
  const added = notes.filter((note) => kept.includes(note));
  await store.notes.put(...added);

  const gone = old.filter(({ id }) => !kept.some((note) => note.id === id));
  if (gone.length > 0) await store.notes.delete({ id: { in: gone.map(({ id }) => id) } });
  const contradicted = old.filter((note) =>
    added.some((next) => next.kind === 'fact' && subjectOf(next) === subjectOf(note) && changes(note, next)),
  );
  for (const { source } of contradicted) if (source) await store.memories.patch({ id: source }, { outdated: true });
  return added;
}

/** A model words a statement in its own way, so it must differ more before it counts as another. */
function changes(old: Note, next: Note): boolean {
  const reworded = next.source !== null && next.source === next.conversation;
  return next.source !== old.source && !repeats(old, next) && (!reworded || overlap(old.text, next.text) < 0.5);
}

/** It says nothing that the older note does not. */
export function repeats(old: Note, next: Note): boolean {
  const known = new Set(termsOf(old.text));
  const agrees = DENIAL.test(old.text) === DENIAL.test(next.text);
  return old.kind === next.kind && agrees && termsOf(next.text).every((term) => known.has(term));
}

/** The notes that messages state themselves. */
export function notesStatedIn(memories: Memory[], cast: Cast): Note[] {
  // In a story, "I live in Saltmere" is true of a character, and notes follow the person to every cast.
  if (cast.kind === 'fiction') return [];
  return memories.flatMap((memory) =>
    statedIn({ ...memory, text: withoutCall(memory.text, cast) }).map((note) =>
      createNote(note, { ...memory, source: memory.id }),
    ),
  );
}

async function stillStand({ store }: Core, memories: Memory[]): Promise<boolean> {
  const rows = await store.memories.find({ id: { in: memories.map(({ id }) => id) } });
  const now = new Map(rows.map((row) => [row.id, row]));
  return memories.every(({ id, text, scope }) => now.get(id)?.text === text && now.get(id)?.scope === scope);
}

/** Saves notes on one person that were drawn from memories. False if any of those has been erased or changed since. */
export async function saveDrawn(core: Core, notes: Note[], from: Memory[]): Promise<boolean> {
  if (!(await stillStand(core, from))) return false;
  const added = await saveNotes(core, notes);
  if (added.length === 0 || (await stillStand(core, from))) return true;
  await core.store.notes.delete({ id: { in: added.map(({ id }) => id) } });
  return false;
}

/** A model may have written it, so it is checked as a reply is. */
export function noteAsStored(note: Note): Stored {
  return { ...note, id: `${note.id}/${note.at}`, persona: note.source === note.conversation ? 'note' : note.persona };
}
