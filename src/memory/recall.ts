import type { Core } from '../core.js';
import type { Cast } from '../domain/cast.js';
import { type Memory, scopesOpenTo } from '../domain/memory.js';
import type { Place } from '../domain/place.js';
import { MINUTE } from '../domain/time.js';
import { loadChannel } from '../records/channels.js';
import { gistOf } from './gist.js';
import { type Asked, readQuestion } from './search/question.js';
import { rank } from './search/rank.js';

export interface Search extends Omit<Asked, 'gist'> {
  /** What may be recalled. */
  scopes: string[];
  cast: Cast;
  limit: number;
  /** Leaves out what is merely the best there is, and shares no words, meaning or date with the question. */
  relatedOnly?: boolean;
  /** The ids of messages that the asker has before them already. */
  skip?: Promise<ReadonlySet<string>>;
  /** How long the embedder may take before words alone are used. 0 does not ask it. */
  patience: number;
}

export interface Recollection {
  memory: Memory;
  /** The answer to it, or the question that it answers. */
  companion: Memory | undefined;
}

/** An index only suggests. What is recalled is what the store holds now, within the scopes; `whole` if that is all. */
async function attempt(
  { store, memory }: Core,
  search: Search,
  afterErasure: boolean,
): Promise<{ found: Recollection[]; whole: boolean }> {
  const { scopes, cast, text, limit, patience, relatedOnly } = search;
  const [skip = new Set<string>(), ...all] = await Promise.all([
    search.skip,
    ...scopes.map((scope) => memory.indexOf(scope, { afterErasure })),
  ]);
  const indexes = all.filter(({ byId }) => byId.size > [...skip].filter((id) => byId.has(id)).length);
  if (indexes.length === 0) return { found: [], whole: true };

  const question = readQuestion({ ...search, gist: gistOf(text, cast) }, indexes);
  const byMeaning = patience > 0 && question.subject !== '' && indexes.some(({ vectors }) => vectors.bytes() > 0);
  const query = byMeaning ? await memory.embedder?.within(patience, question.subject) : undefined;
  const hits = rank(indexes, question, query, { skip, limit }).filter(({ related }) => related || !relatedOnly);

  const ids = hits.flatMap(({ id, companion }) => (companion && !skip.has(companion) ? [id, companion] : id));
  const rows = ids.length > 0 ? await store.memories.find({ id: { in: ids }, scope: { in: scopes } }) : [];
  const byId = new Map(rows.map((row) => [row.id, row]));
  const found = hits.flatMap(({ id, companion = '' }) => {
    const row = byId.get(id);
    return row ? { memory: row, companion: byId.get(companion) } : [];
  });
  return { found, whole: ids.every((id) => byId.has(id)) };
}

/** The earlier messages that best answer a question, best first. */
export async function recall(core: Core, search: Search): Promise<Recollection[]> {
  const { found, whole } = await attempt(core, search, false);
  return whole ? found : (await attempt(core, search, true)).found;
}

/** Recall outside a turn, where there is time for the embedder to load. */
export async function lookUp(core: Core, place: Place, text: string, limit: number): Promise<Memory[]> {
  const cast = core.casts.original((await loadChannel(core, place)).castName);
  const found = await recall(core, {
    scopes: scopesOpenTo(place),
    cast,
    text,
    limit,
    at: core.clock.now(),
    patience: 10 * MINUTE,
  });
  return found.map(({ memory }) => memory);
}
