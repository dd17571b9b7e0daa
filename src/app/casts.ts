import { LRUCache } from 'lru-cache';
import { applyEdits, editsFor } from '../cast/personas.js';
import { type CastRegistry, openCastRegistry } from '../cast/registry.js';
import type { Casts } from '../core/core.js';
import type { Cast } from '../domain/cast.js';
import type { PersonaEdit } from '../domain/space.js';
import { SECOND } from '../domain/time.js';
import type { Monitor } from '../ports/monitor.js';
import { loadCards } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { every, type Repeating } from '../util/async.js';
import type { Settings } from './settings.js';

const EDITED_CASTS = { max: 500, maxSize: 64 * 1024 * 1024 };

export function loadCastRegistry(settings: Settings): Promise<CastRegistry> {
  return openCastRegistry(settings.COTERIE_CAST, settings.COTERIE_CASTS_DIR);
}

/** Reloads casts as their files change, and hands each new one to `prepare`, which must not reject. */
export function watchCasts(
  registry: CastRegistry,
  monitor: Monitor,
  prepare: (cast: Cast) => Promise<void>,
): Repeating {
  return every(SECOND, async () => {
    for (const cast of await registry.refresh(monitor)) void prepare(cast);
  });
}

export function createCasts(registry: CastRegistry, store: Store): Casts {
  const cache = new LRUCache<string, { original: Cast; edited: Cast }>(EDITED_CASTS);
  const original = (id: string | null): Cast => registry.all().find((cast) => cast.id === id) ?? registry.all()[0];

  /** The same edits give the same object, so that what routing has worked out about a cast is kept. */
  async function withEdits(key: string, cast: Cast, edits: PersonaEdit[]): Promise<Cast> {
    const cached = cache.get(key);
    if (cached?.original === cast) return cached.edited;
    const cards = await loadCards(store, edits);
    const edited = applyEdits(cast, edits, cards);
    const size = cards.reduce((sum, card) => sum + card.original.length + (card.picture?.length ?? 0), 1);
    cache.set(key, { original: cast, edited }, { size });
    return edited;
  }

  return {
    all: registry.all,
    original,
    async of(space, id) {
      const cast = original(id);
      const edits = editsFor(cast, space);
      return edits.length === 0 ? cast : withEdits(`${space.id}@${space.revision}/${cast.id}`, cast, edits);
    },
  };
}
