import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Cast } from '../domain/cast.js';
import { messageOf, UsageError } from '../domain/errors.js';
import { toId } from '../domain/names.js';
import type { Monitor } from '../ports/monitor.js';
import { filesIn, isFolder } from './files.js';
import { builtInCasts, loadCast, locateCast } from './load.js';

const CAST_FILE = /\.(?:md|markdown|txt|ya?ml|png|jpe?g|gif|webp)$/i;
const SUBFOLDER = /^(?:personas|avatars|reference)$/i;

/** The casts that a channel may choose from. */
export interface CastRegistry {
  /** The default comes first. A cast is never altered: a reload puts a new object in its place. */
  all(): [Cast, ...Cast[]];
  /**
   * Reloads and returns the casts whose files have changed, and then stayed the same since the call before, so that
   * a save in progress is not read. A broken cast keeps its last good version. Never rejects.
   */
  refresh(monitor: Monitor): Promise<Cast[]>;
}

interface Watched {
  cast: Cast | undefined;
  /** What `stampOf` gave when the cast was last loaded, and at the last check. */
  read: string;
  seen: string;
}

/** Changes when any of a cast's files does. Files are polled, because change events do not cross every Docker volume or network drive. */
async function stampOf(folder: string): Promise<string> {
  const list = (path: string, pattern: RegExp): Promise<string[]> => filesIn(path, pattern).catch(() => []);
  const folders = [folder, ...(await list(folder, SUBFOLDER))];
  const listed = (await Promise.all(folders.map((path) => list(path, CAST_FILE)))).flat();
  const stamps = listed.map(async (file) => {
    const found = await stat(file).catch(() => null);
    return `${file} ${found?.ino} ${found?.size} ${found?.mtimeMs} ${found?.ctimeMs}`;
  });
  return (await Promise.all(stamps)).join('\n');
}

/** The folders in `COTERIE_CASTS_DIR`. */
export async function castFoldersIn(directory: string | undefined): Promise<string[]> {
  if (directory && !(await isFolder(directory))) {
    throw new UsageError(`COTERIE_CASTS_DIR is not a folder: ${resolve(directory)}. Create it, or unset the setting.`);
  }
  const folders: string[] = [];
  for (const path of await filesIn(directory && resolve(directory), /^(?!_|lost\+found$)/)) {
    if ((await isFolder(path)) && (await stampOf(path))) folders.push(path);
  }
  return folders;
}

/** Loads the default cast, each folder in `directory`, and the built-in casts. Of two with one name, the first wins. */
export async function openCastRegistry(nameOrFolder: string, directory?: string): Promise<CastRegistry> {
  const own = await locateCast(nameOrFolder);
  const ownFolder = own.builtIn ? undefined : own.path;
  const folders = async (): Promise<string[]> => [
    ...new Set([...(ownFolder ? [ownFolder] : []), ...(await castFoldersIn(directory))]),
  ];
  const watched = new Map<string, Watched>();
  for (const folder of await folders()) {
    const stamp = await stampOf(folder);
    watched.set(folder, { cast: await loadCast(folder), read: stamp, seen: stamp });
  }
  const builtIn = await Promise.all((await builtInCasts()).map(loadCast));

  function arrange(): [Cast, ...Cast[]] {
    const casts = [...[...watched.values()].flatMap(({ cast }) => cast ?? []), ...builtIn];
    const first = ownFolder ? casts[0] : casts.find(({ id }) => id === toId(nameOrFolder));
    const distinct = casts.filter((cast) => cast === casts.find(({ id }) => id === cast.id));
    return [first, ...distinct.filter((cast) => cast !== first)] as [Cast, ...Cast[]];
  }
  let arranged = arrange();

  async function reload(folder: string, monitor: Monitor): Promise<Cast | undefined> {
    const state = watched.get(folder) ?? { cast: undefined, read: '', seen: '' };
    watched.set(folder, state);
    const stamp = await stampOf(folder);
    const settled = stamp === state.seen;
    state.seen = stamp;
    if (!settled || stamp === state.read) return undefined;
    try {
      // An empty folder would load as the default cast, and is more likely a volume that has gone away.
      if (stamp === '') throw new UsageError(`${folder} is empty or gone. Put its files back, or restart.`);
      const cast = await loadCast(folder);
      if ((await stampOf(folder)) !== stamp) return undefined;
      Object.assign(state, { cast, read: stamp });
      monitor.event('castReloaded', { cast: cast.id });
      return cast;
    } catch (error) {
      state.read = stamp;
      const outcome = state.cast ? 'Its last good version stays in use' : 'It is not offered yet';
      monitor.alert(`cast:${folder}`, `The cast in ${folder} has a mistake. ${outcome}.\n${messageOf(error)}`);
      return undefined;
    }
  }

  return {
    all: () => arranged,
    async refresh(monitor) {
      const changed: Cast[] = [];
      for (const folder of new Set([...watched.keys(), ...(await folders().catch(() => []))])) {
        const cast = await reload(folder, monitor);
        if (cast) changed.push(cast);
      }
      if (changed.length > 0) arranged = arrange();
      return changed;
    },
  };
}
