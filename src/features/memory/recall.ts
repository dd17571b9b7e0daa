import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import type { Place } from '../../domain/place.js';
import { MINUTE } from '../../domain/time.js';
import type { Audience, Provenance } from '../../privacy/audience.js';
import { audienceOf, isHome, mayRecall, originsOf } from '../../privacy/audience.js';
import { lastGap, readCurrent } from '../../privacy/reconcile.js';
import { loadChannel } from '../../store/channels.js';
import { loadSpace } from '../../store/spaces.js';
import { gistOf } from './embedding.js';
import type { Memory } from './schemas.js';
import { scopesFor } from './scopes.js';
import { indexOf } from './search/indexes.js';
import { type Asked, readQuestion } from './search/question.js';
import { rank } from './search/rank.js';
import type { Entry } from './search/scope-index.js';

export interface Search extends Omit<Asked, 'gist'> {
  audience: Audience;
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

/** A search is repeated without the channels that turned out to be closed to the audience, at most this often. */
const ATTEMPTS = 6;

/**
 * An index only suggests. What is recalled is what the store holds now, and the rule of audience allows.
 * Adds to `closed` the origins that it does not. `whole` if no hit was dropped.
 */
async function attempt(
  core: Core,
  search: Search,
  closed: Set<Provenance>,
  afterErasure: boolean,
): Promise<{ found: Recollection[]; whole: boolean }> {
  const { store, embedder } = core;
  const { audience, cast, text, limit, patience, relatedOnly } = search;
  const [seen = new Set<string>(), ...all] = await Promise.all([
    search.skip,
    ...scopesFor(audience).map((scope) => indexOf(core, scope, { afterErasure })),
  ]);
  const indexes = all.filter(({ byId }) => byId.size > [...seen].filter((id) => byId.has(id)).length);
  if (indexes.length === 0) return { found: [], whole: true };

  const question = readQuestion({ ...search, gist: gistOf(text, cast) }, indexes);
  const byMeaning = patience > 0 && question.subject !== '' && indexes.some(({ vectors }) => vectors.bytes() > 0);
  const query = byMeaning ? await embedder?.within(patience, question.subject) : undefined;
  const skip = ({ id, origin }: Entry): boolean =>
    seen.has(id) || closed.has(origin) || (audience.outsiders && !isHome(audience.place, origin.channel));
  const hits = rank(indexes, question, query, { skip, limit }).filter(({ related }) => related || !relatedOnly);
  if (hits.length === 0) return { found: [], whole: true };

  const ids = hits.flatMap(({ id, companion }) => (companion && !seen.has(companion) ? [id, companion] : id));
  const [rows, channels] = await Promise.all([
    store.memories.find({ id: { in: ids }, scope: { in: scopesFor(audience) } }),
    originsOf(
      store,
      audience,
      hits.map(({ origin }) => origin),
    ),
  ]);
  const isOpen = (said: Provenance): boolean => mayRecall(audience, said, channels.get(said.channel));
  for (const { origin } of hits) if (!isOpen(origin)) closed.add(origin);
  const byId = new Map(rows.filter(isOpen).map((row) => [row.id, row]));
  const found = hits.flatMap(({ id, companion = '' }) => {
    const row = byId.get(id);
    return row ? { memory: row, companion: byId.get(companion) } : [];
  });
  return { found, whole: found.length === hits.length && rows.length === ids.length };
}

/** The earlier messages that best answer a question, best first. */
export async function recall(core: Core, search: Search): Promise<Recollection[]> {
  const closed = new Set<Provenance>();
  for (let tries = 1; ; tries++) {
    const before = closed.size;
    const { found, whole } = await attempt(core, search, closed, tries > 1);
    if (whole || tries === ATTEMPTS || (tries > 1 && closed.size === before)) return found;
  }
}

/** Recall outside a turn, where there is time for the embedder to load. */
export async function lookUp(core: Core, place: Place, text: string, limit: number): Promise<Memory[]> {
  const [{ channel, castName }, gap, space] = await Promise.all([
    loadChannel(core, place),
    lastGap(core.store, place.space),
    loadSpace(core.store, place.space),
  ]);
  const audience = await audienceOf(core, channel, place);
  const search = {
    audience,
    cast: core.casts.original(castName),
    text,
    limit,
    at: core.clock.now(),
    timeZone: space.timeZone ?? undefined,
    patience: 10 * MINUTE,
  };
  const read = async (): Promise<Memory[]> => (await recall(core, search)).map(({ memory }) => memory);
  const { value, isCurrent } = await readCurrent(core, gap, read, (found) => found);
  return value.filter(isCurrent);
}
