import { LRUCache } from 'lru-cache';
import { loadCastFiles } from '../cast/load.js';
import { applyEdits, editsFor } from '../cast/personas.js';
import { presentIn, readyForCrisis } from '../cast/presence.js';
import { type CastRegistry, openCastRegistry } from '../cast/registry.js';
import { type CastFiles, NO_FILES } from '../cast/source.js';
import type { Casts } from '../core/core.js';
import type { Cast } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import type { PersonaEdit, Space } from '../domain/space.js';
import { SECOND } from '../domain/time.js';
import type { Monitor } from '../ports/monitor.js';
import { filesOfVersion, loadPictures, ownVersion } from '../store/casts.js';
import { castNameOf, personasOf } from '../store/channels.js';
import { loadCards } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { every, type Repeating } from '../util/async.js';
import type { Settings } from './settings.js';

const CACHED_CASTS = { max: 500, maxSize: 128 * 1024 * 1024 };

/** Roughly, in bytes. */
function sizeOf({ personas, lore, texts }: Cast): number {
  const pictures = personas.reduce((sum, { avatar }) => sum + (avatar && 'png' in avatar ? avatar.png.length : 0), 0);
  return pictures + JSON.stringify([lore, texts, personas.map((persona) => [persona.voice, persona.lore])]).length;
}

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

/** A cast that an upgrade has made invalid is empty and says why, so that its channels still take commands. */
async function loadOwnCast(id: string, files: CastFiles): Promise<Cast> {
  try {
    return await loadCastFiles(id, files);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ...(await loadCastFiles(id, NO_FILES)), purpose: `This cast no longer loads. ${error.message}` };
  }
}

/** `models` are those that the operator offers to admins. */
export function createCasts(registry: CastRegistry, store: Store, models: readonly string[] = []): Casts {
  const cache = new LRUCache<string, { original: Cast; cast: Cast }>(CACHED_CASTS);
  const original = (id: string | null): Cast => registry.all().find((cast) => cast.id === id) ?? registry.all()[0];
  const idOf: Casts['idOf'] = (space, id) => (id !== null && ownVersion(space, id) ? id : original(id).id);

  function modelsFor(cast: string, persona: string): string[] {
    const { personas = [] } = registry.all().find(({ id }) => id === cast) ?? {};
    return [...new Set([...models, ...personas.flatMap(({ id, model }) => (id === persona && model) || [])])];
  }

  /** The same stored state gives the same object, so that what routing has worked out about a cast is kept. */
  async function cached(key: string, id: string, load: () => Promise<Cast>): Promise<Cast> {
    const known = cache.get(key);
    if (known?.original === original(id)) return known.cast;
    const inFiles = original(id);
    const loaded = await load();
    // The operator may have withdrawn a model since an admin chose it.
    const personas = loaded.personas.map((persona) =>
      persona.model === null || modelsFor(id, persona.id).includes(persona.model)
        ? persona
        : { ...persona, model: null },
    );
    const cast = { ...loaded, personas };
    cache.set(key, { original: inFiles, cast }, { size: sizeOf(cast) });
    return cast;
  }

  async function loadOwn(id: string, versionId: string): Promise<Cast> {
    const version = await store.castVersions.get(versionId);
    const cast = await loadOwnCast(id, version ? await filesOfVersion(store, version) : NO_FILES);
    // What is said in a crisis is the operator's to write.
    return { ...cast, crisis: original(id).crisis };
  }

  async function loadEdited(cast: Cast, edits: PersonaEdit[]): Promise<Cast> {
    const pictures = edits.flatMap(({ picture }) => picture ?? []);
    return applyEdits(cast, edits, ...(await Promise.all([loadCards(store, edits), loadPictures(store, pictures)])));
  }

  async function of(space: Space, name: string | null): Promise<Cast> {
    const id = idOf(space, name);
    const version = ownVersion(space, id);
    if (version) return cached(version, id, () => loadOwn(id, version));
    const cast = original(id);
    const edits = editsFor(cast, space);
    return edits.length === 0 ? cast : cached(`${space.id}@${space.revision}/${id}`, id, () => loadEdited(cast, edits));
  }

  return {
    all: registry.all,
    original,
    idsIn: (space) => [...new Set([...registry.all(), ...space.casts].map(({ id }) => id))],
    idOf,
    of,
    async forTurn(space, channel, parent) {
      const cast = await of(space, castNameOf(channel, parent));
      return readyForCrisis(presentIn(cast, personasOf(channel, parent)), cast, original(null));
    },
    modelsFor,
  };
}
