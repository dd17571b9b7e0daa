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
  /** Where it is asked, which settles what may be recalled. */
  place: Place;
  cast: Cast;
  limit: number;
  /** The ids of messages that the asker has before them already. */
  skip?: ReadonlySet<string>;
  /** How long the embedder may take before words alone are used. 0 does not ask it. */
  patience: number;
}

export interface Recollection {
  memory: Memory;
  /** It bears on the question, and is not merely the best of what there is. */
  related: boolean;
  /** The answer to it, or the question that it answers. */
  companion: Memory | undefined;
}

/** The earlier messages that best answer a question, best first. */
export async function recall({ store, memory }: Core, search: Search): Promise<Recollection[]> {
  const { place, cast, text, limit, patience, skip = new Set() } = search;
  const scopes = scopesOpenTo(place);
  const indexes = (await Promise.all(scopes.map(memory.indexOf))).filter(
    ({ byId }) => byId.size > [...skip].filter((id) => byId.has(id)).length,
  );
  if (indexes.length === 0) return [];

  const question = readQuestion({ ...search, gist: gistOf(text, cast) }, indexes);
  const byMeaning = patience > 0 && question.subject !== '' && indexes.some(({ vectors }) => vectors.bytes() > 0);
  const query = byMeaning ? await memory.embedder?.within(patience, question.subject) : undefined;
  const hits = rank(indexes, question, query, { skip, limit });
  if (hits.length === 0) return [];

  // An index only suggests. What is recalled is what the store holds now, within these scopes.
  const ids = hits.flatMap(({ id, companion }) => (companion && !skip.has(companion) ? [id, companion] : id));
  const rows = await store.memories.find({ id: { in: ids }, scope: { in: scopes } });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return hits.flatMap(({ id, related, companion = '' }) => {
    const found = byId.get(id);
    return found ? { memory: found, related, companion: byId.get(companion) } : [];
  });
}

/** Recall outside a turn, where there is time for the embedder to load. */
export async function lookUp(core: Core, place: Place, text: string, limit: number): Promise<Memory[]> {
  const cast = core.casts.original((await loadChannel(core, place)).castName);
  const found = await recall(core, { place, cast, text, limit, at: core.clock.now(), patience: 10 * MINUTE });
  return found.map(({ memory }) => memory);
}
