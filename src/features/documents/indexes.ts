// Memory's search engine, over a cast's reference notes and its documents.

import { createHash } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Core } from '../../core/core.js';
import type { Passage } from '../../domain/cast.js';
import { HOUR } from '../../domain/time.js';
import type { Embedder } from '../../ports/model.js';
import { rowsOf } from '../../store/pages.js';
import { createLanes } from '../../util/async.js';
import { oncePer } from '../../util/memo.js';
import { bytesOf, emptyIndex, type Indexed, putEntry, type ScopeIndex } from '../memory/search/scope-index.js';
import { packVector } from '../memory/search/vectors.js';
import type { CastDocument, StoredPassage } from './schemas.js';

const MOST_BYTES = 160 * 1024 * 1024;
const ROWS_AT_A_TIME = 50;
/** Passages are long, and a live message may be waiting for the same embedder. */
export const BATCH = 4;

export function wordingOf({ title, text }: Passage): string {
  return `${title}\n${text}`.trim();
}

/** Passages of one section, or one page, are neighbours as the messages of one sitting are. */
function indexed(passage: Passage & Pick<StoredPassage, 'id' | 'order' | 'embedder' | 'vector'>): Indexed {
  const { source, page, title } = passage;
  const nobody = { at: 0, scope: '', readersVersion: 0, person: '', persona: 'document', authorName: '' };
  // A word in a heading counts twice.
  return { ...passage, ...nobody, channel: `${source}/${page}/${title}`, text: `${title}\n${wordingOf(passage)}` };
}

/** By the gate, which a try-out shares with the process that it runs in. */
const heldBy = oncePer((_: Core['gate']) => ({
  lanes: createLanes(),
  notes: new LRUCache<string, ScopeIndex>({ max: 100 }),
  documents: new LRUCache<string, { index: ScopeIndex; read: Map<string, string> }>({
    maxSize: MOST_BYTES,
    ttl: 24 * HOUR,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  }),
}));

const digestOf = oncePer((passages: Passage[]) => createHash('sha256').update(JSON.stringify(passages)).digest('hex'));

async function embedNotes(index: ScopeIndex, passages: Passage[], embedder: Embedder): Promise<void> {
  for (let at = 0; at < passages.length; at += BATCH) {
    const vectors = await embedder.embed(passages.slice(at, at + BATCH).map(wordingOf));
    for (const [offset, vector] of vectors.entries()) index.vectors.set(at + offset, packVector(vector));
  }
}

/** An entry's id is its place among the passages. Their vectors follow in the background, and are held only here. */
export function notesIndex(core: Core, passages: Passage[]): Promise<ScopeIndex> {
  const { lanes, notes } = heldBy(core.gate);
  const key = digestOf(passages);
  return lanes.run(key, async () => {
    const known = notes.get(key);
    if (known) return known;
    const index = emptyIndex();
    for (const [order, passage] of passages.entries()) {
      putEntry(index, indexed({ ...passage, id: String(order), order, embedder: '', vector: null }), undefined);
      if (order % ROWS_AT_A_TIME === 0) await letOthersRun();
    }
    notes.set(key, index);
    if (core.embedder) embedNotes(index, passages, core.embedder).catch(() => notes.delete(key));
    return index;
  });
}

/** The index of a cast's documents as it stands, and when it will have caught up with these. */
export function documentsIndex(
  core: Core,
  documents: [CastDocument, ...CastDocument[]],
): { now(): ScopeIndex | undefined; ready: Promise<void> } {
  const { lanes, documents: held } = heldBy(core.gate);
  const key = `${documents[0].space}/${documents[0].cast}`;
  async function catchUp(): Promise<void> {
    const before = held.get(key);
    const isWhole = before && [...before.read.keys()].every((id) => documents.some((document) => document.id === id));
    const { index, read } = isWhole ? before : { index: emptyIndex(), read: new Map<string, string>() };
    const hold = (): void => void held.set(key, { index, read }, { size: Math.min(MOST_BYTES, 1 + bytesOf(index)) });
    // While a first index is being built, a turn searches what it has so far.
    if (!before) hold();
    for (const { id, embedder } of documents.filter((document) => read.get(document.id) !== document.embedder)) {
      for await (const passage of rowsOf(core.store.passages, { document: id }, ['order'])) {
        putEntry(index, indexed(passage), core.embedder?.id);
        if (passage.order % ROWS_AT_A_TIME === 0) await letOthersRun();
      }
      read.set(id, embedder);
    }
    hold();
  }
  return { now: () => held.get(key)?.index, ready: lanes.run(key, catchUp) };
}
