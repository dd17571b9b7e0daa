import { IDLE_LIMIT } from '../../../domain/conversation.js';
import type { Provenance } from '../../../privacy/audience.js';
import { hash, termsOf } from '../../../text/terms.js';
import type { Memory } from '../schemas.js';
import { tellsTime } from './period.js';
import { createVectors, type Vectors } from './vectors.js';

/** What ranking needs to know of a memory. It holds none of its text. */
export interface Entry {
  id: string;
  slot: number;
  /** Shared by all entries of one channel, with the same readers. */
  origin: Provenance;
  order: number;
  at: number;
  /** Hashes. */
  text: number;
  speaker: number;
  /** Shared by messages of one channel with no long silence between them. */
  sitting: number;
  terms: number;
  asks: boolean;
  endsAsking: boolean;
  personal: boolean;
  tellsTime: boolean;
  /** Its neighbours in the channel. */
  before: Entry | undefined;
  after: Entry | undefined;
}

/** What an index reads of a memory, or of anything else that is searched like one. */
export type Indexed = Pick<
  Memory,
  | 'id'
  | 'order'
  | 'at'
  | 'text'
  | 'channel'
  | 'scope'
  | 'readersVersion'
  | 'person'
  | 'persona'
  | 'authorName'
  | 'embedder'
  | 'vector'
>;

/** A posting is a slot times this, plus how often the term occurs there. */
export const POSTING = 4;
const BYTES = { entry: 330, posting: 10, term: 110 };
const FIRST_PERSON = /\b(?:i|my|we|our)\b/i;

/** One scope's memories, arranged for search. */
export interface ScopeIndex {
  /** By slot. An erased entry leaves a gap. */
  entries: (Entry | undefined)[];
  byId: Map<string, Entry>;
  postings: Map<number, number[]>;
  vectors: Vectors;
  /** The people that each term is the first name of. */
  names: Map<number, Set<number>>;
  /** The last entry of each channel. */
  ends: Map<string, Entry>;
  origins: Map<string, Provenance>;
  totalTerms: number;
  latestAt: number;
}

export function emptyIndex(): ScopeIndex {
  return {
    entries: [],
    byId: new Map(),
    postings: new Map(),
    vectors: createVectors(),
    names: new Map(),
    ends: new Map(),
    origins: new Map(),
    totalTerms: 0,
    latestAt: 0,
  };
}

export function speakerOf({ person, persona }: Pick<Memory, 'person' | 'persona'>): number {
  return hash(persona ? `persona ${persona}` : `person ${person}`);
}

export function bytesOf({ entries, totalTerms, postings, vectors }: ScopeIndex): number {
  return entries.length * BYTES.entry + totalTerms * BYTES.posting + postings.size * BYTES.term + vectors.bytes();
}

/** Its postings stay until the index is built again, and lead nowhere. */
export function dropEntry(index: ScopeIndex, id: string): void {
  const entry = index.byId.get(id);
  if (!entry) return;
  const { before, after, slot } = entry;
  if (before) before.after = after;
  if (after) after.before = before;
  for (const [channel, end] of after ? [] : index.ends) {
    if (end === entry && before) index.ends.set(channel, before);
    else if (end === entry) index.ends.delete(channel);
  }
  index.byId.delete(id);
  index.entries[slot] = undefined;
  index.vectors.set(slot, null);
  index.totalTerms -= entry.terms;
}

function link(index: ScopeIndex, entry: Entry, channel: string): void {
  entry.before = index.ends.get(channel);
  while (entry.before && entry.before.order > entry.order)
    [entry.after, entry.before] = [entry.before, entry.before.before];
  const { before, after } = entry;
  if (before) before.after = entry;
  if (after) after.before = entry;
  else index.ends.set(channel, entry);
  if (before && Math.abs(entry.at - before.at) <= IDLE_LIMIT) entry.sitting = before.sitting;
}

function post({ postings }: ScopeIndex, terms: number[], slot: number): void {
  for (const term of terms) {
    const list = postings.get(term);
    const last = list?.at(-1) ?? -1;
    if (!list) postings.set(term, [slot * POSTING + 1]);
    else if (last < slot * POSTING) list.push(slot * POSTING + 1);
    else if (last % POSTING < POSTING - 1) list[list.length - 1] = last + 1;
  }
}

function newEntry(index: ScopeIndex, memory: Indexed): Entry {
  const { id, order, at, text, channel, scope, readersVersion } = memory;
  const key = `${channel}@${readersVersion}`;
  const origin = index.origins.get(key) ?? { channel, scope, readersVersion };
  index.origins.set(key, origin);
  dropEntry(index, id);
  const slot = index.entries.length;
  const terms = termsOf(text);
  const entry: Entry = {
    id,
    slot,
    origin,
    order,
    at,
    text: hash(text),
    speaker: speakerOf(memory),
    sitting: slot,
    terms: terms.length,
    asks: /[?？؟]/.test(text),
    endsAsking: /[?？؟]\W*$/.test(text.slice(-8)),
    personal: FIRST_PERSON.test(text),
    tellsTime: tellsTime(text),
    before: undefined,
    after: undefined,
  };
  index.entries.push(entry);
  index.byId.set(id, entry);
  index.totalTerms += terms.length;
  index.latestAt = Math.max(index.latestAt, at);
  link(index, entry, memory.channel);
  post(index, terms, slot);
  for (const name of memory.persona ? [] : termsOf(memory.authorName).slice(0, 1)) {
    index.names.set(name, (index.names.get(name) ?? new Set<number>()).add(entry.speaker));
  }
  return entry;
}

/** Adds a memory, or follows a change to it. A vector from any other embedder is left out. */
export function putEntry(index: ScopeIndex, memory: Indexed, embedder: string | undefined): void {
  const known = index.byId.get(memory.id);
  const same = known?.text === hash(memory.text) && known.order === memory.order;
  const { slot } = same ? known : newEntry(index, memory);
  index.vectors.set(slot, memory.embedder === embedder ? memory.vector : null);
}
