import { basename, resolve } from 'node:path';
import type { Cast, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { packagePath } from '../package.js';
import { mergeCastFiles, parseCastFile } from './cast-file.js';
import { filesIn, isFolder, readText } from './files.js';
import { type CastFolder, readFolder } from './folder.js';
import { foldName, namesOf, toId } from './names.js';
import { castFault } from './persona.js';
import { personaFrom } from './persona-file.js';
import { suggest } from './values.js';

const DEFAULT_CAST = 'friends';

/** Loads a built-in cast by name, or an operator's folder. Any mistake in its files is a `UsageError`. */
export async function loadCast(nameOrFolder: string): Promise<Cast> {
  const builtIn = await builtInCasts();
  const name = nameOrFolder.trim().toLowerCase();
  if (builtIn.includes(name)) return assemble(name, [await readBuiltIn(name)]);

  const path = resolve(nameOrFolder);
  if (!(await isFolder(path))) {
    throw new UsageError(
      `There is no cast "${nameOrFolder}": ${path} is not a folder. Give a folder of persona files, or a built-in cast: ${builtIn.join(', ')}.`,
    );
  }
  const folder = await readFolder(path, 'folder');
  const base = await baseOf(folder, builtIn);
  return assemble(toId(basename(path)) || 'cast', base ? [base, folder] : [folder], path);
}

export async function isBuiltIn(nameOrFolder: string): Promise<boolean> {
  return (await builtInCasts()).includes(nameOrFolder.trim().toLowerCase());
}

export async function builtInCasts(): Promise<string[]> {
  return (await filesIn(packagePath('casts'), /^[a-z][a-z-]*$/)).map((path) => basename(path));
}

function readBuiltIn(name: string): Promise<CastFolder> {
  return readFolder(packagePath('casts', name), 'built-in');
}

/** The built-in cast that a folder changes, or null if the folder is a cast of its own. */
async function baseOf({ settings, personas }: CastFolder, builtIn: string[]): Promise<CastFolder | null> {
  if (settings) {
    const name = settings.values.extends;
    if (!name) return null;
    if (builtIn.includes(name)) return readBuiltIn(name);
    throw new UsageError(
      `${settings.where('extends')}: there is no built-in cast "${name}". ${suggest(name, builtIn)}`,
    );
  }
  // Someone who brings only personas of their own expects to meet those, and not five strangers as well.
  const base = await readBuiltIn(DEFAULT_CAST);
  const overrides = personas.some(({ id }) => base.personas.some((persona) => persona.id === id));
  return overrides || personas.length === 0 ? base : null;
}

async function assemble(id: string, folders: CastFolder[], path = id): Promise<Cast> {
  const personas = mergePersonas(folders);
  if (personas.length === 0) {
    throw new UsageError(
      `${path} has no personas. Add a persona file, or "extends: ${DEFAULT_CAST}" to its cast.yaml.`,
    );
  }
  const fault = castFault(personas);
  if (fault) {
    const files = folders.at(-1)?.personas ?? [];
    const places = fault.blamed.flatMap(
      (setting) => files.find((file) => file.id === setting.id)?.where(setting.key) ?? [],
    );
    throw new UsageError(`${places.at(-1) ?? path}: ${fault.text}`);
  }

  const defaults = packagePath('casts', '_defaults', 'cast.yaml');
  const settings = folders.flatMap((folder) => folder.settings ?? []);
  const welcome = folders.findLast((folder) => folder.welcome)?.welcome;
  return {
    id,
    personas,
    reference: [],
    ...mergeCastFiles(parseCastFile(defaults, await readText(defaults)), settings),
    welcome: welcome ?? (await readText(packagePath('casts', '_defaults', 'welcome.md'))).trim(),
  };
}

function mergePersonas(folders: CastFolder[]): Persona[] {
  const personas = new Map<string, Persona>();
  for (const { settings, source, personas: files, avatars } of folders) {
    for (const [index, name] of settings?.values.without?.entries() ?? []) {
      const leaver = [...personas.values()].find((persona) => namesOf(persona).map(foldName).includes(foldName(name)));
      if (!leaver) {
        const remedy =
          personas.size > 0 ? suggest(toId(name), [...personas.keys()]) : 'Add "extends" or remove "without".';
        throw new UsageError(`${settings?.where('without', index)}: there is no "${name}" to leave out. ${remedy}`);
      }
      personas.delete(leaver.id);
    }
    for (const file of files) personas.set(file.id, personaFrom(file, source, personas.get(file.id)));
    for (const [id, image] of avatars) {
      const persona = personas.get(id);
      const namesAnother = files.some((file) => file.id === id && file.fields.avatar);
      if (persona && !namesAnother) personas.set(id, { ...persona, avatar: { file: image }, source });
    }
  }
  return [...personas.values()];
}
