import { basename, resolve } from 'node:path';
import type { Cast, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { foldName, namesOf, toId } from '../text/names.js';
import { packagePath } from '../util/package.js';
import { mergeCastFiles, parseCastFile } from './cast-file.js';
import { filesIn, isFolder, readText } from './files.js';
import { type CastFolder, readFolder, SETTINGS_FILE } from './folder.js';
import { castFault } from './persona.js';
import { personaFrom } from './persona-file.js';
import { startersFrom } from './playbooks.js';
import { gatherProblems, type Problems } from './problems.js';
import { indexReference } from './reference.js';
import { suggest } from './values.js';

export const DEFAULT_CAST = 'friends';

export async function builtInCasts(): Promise<string[]> {
  return (await filesIn(packagePath('casts'), /^[a-z][a-z-]*$/)).map((path) => basename(path));
}

/** Where a cast's files are. A bare name means the built-in cast, if there is one of that name. */
export async function locateCast(nameOrFolder: string): Promise<{ path: string; builtIn: boolean }> {
  const names = await builtInCasts();
  const name = nameOrFolder.trim().toLowerCase();
  if (names.includes(name)) return { path: packagePath('casts', name), builtIn: true };
  const path = resolve(nameOrFolder);
  if (await isFolder(path)) return { path, builtIn: false };
  throw new UsageError(
    `There is no cast "${nameOrFolder}": ${path} is not a folder. Give a folder of persona files, or a built-in cast: ${names.join(', ')}.`,
  );
}

/** Loads a built-in cast by name, or an operator's folder. Its mistakes are one `UsageError`, with a line for each. */
export async function loadCast(nameOrFolder: string): Promise<Cast> {
  const { path, builtIn } = await locateCast(nameOrFolder);
  const problems = gatherProblems();
  const folder = await readFolder(path, builtIn ? 'built-in' : 'folder', problems);
  const base = builtIn ? undefined : await baseOf(path, folder, problems);
  return assemble(path, base ? [base, folder] : [folder], problems);
}

/** The built-in cast that a folder changes, unless the folder is a cast of its own. */
async function baseOf(path: string, folder: CastFolder, problems: Problems): Promise<CastFolder | undefined> {
  const { settings, personas } = folder;
  const builtIn = await builtInCasts();
  const read = (name: string): Promise<CastFolder> => readFolder(packagePath('casts', name), 'built-in', problems);
  if (settings) {
    const name = settings.values.extends;
    if (!name) return undefined;
    if (builtIn.includes(name)) return read(name);
    problems.add(`${settings.where('extends')}: there is no built-in cast "${name}". ${suggest(name, builtIn)}`);
  }
  // With a mistake in cast.yaml the base is a guess, which serves only to go on checking the other files.
  const candidates = (await filesIn(path, SETTINGS_FILE)).length > 0 ? builtIn : [DEFAULT_CAST];
  // Someone who brings only personas of their own expects to meet those, and not five strangers as well.
  return (await Promise.all(candidates.map(read))).find(
    (base) => personas.length === 0 || personas.some(({ id }) => base.personas.some((persona) => persona.id === id)),
  );
}

function wholeCastFault(path: string, personas: Persona[], folders: CastFolder[]): string | undefined {
  if (personas.length === 0) {
    return `${path} has no personas. Add a persona file, or "extends: ${DEFAULT_CAST}" to its cast.yaml.`;
  }
  const fault = castFault(personas);
  if (!fault) return undefined;
  const files = folders.at(-1)?.personas ?? [];
  const places = fault.blamed.flatMap(({ id, key }) => files.find((file) => file.id === id)?.where(key) ?? []);
  return `${places.at(-1) ?? path}: ${fault.text}`;
}

async function assemble(path: string, folders: CastFolder[], problems: Problems): Promise<Cast> {
  const personas = await mergePersonas(folders, problems);
  // While a file is left out, what is wrong with the whole may be only that.
  const complete = !problems.any();
  const fault = complete && wholeCastFault(path, personas, folders);
  if (fault) problems.add(fault);

  const defaults = packagePath('casts', '_defaults', 'cast.yaml');
  const own = folders.flatMap((folder) => folder.settings ?? []);
  const settings = mergeCastFiles(parseCastFile(defaults, await readText(defaults)), own, problems);
  const playbooks = folders.findLast((folder) => folder.playbooks)?.playbooks;
  const inherited = playbooks !== folders.at(-1)?.playbooks;
  const { starters, faults } = playbooks
    ? startersFrom(playbooks, { ...settings, personas }, inherited)
    : { starters: { archetypes: [], playbooks: [] }, faults: [] };
  // An inherited playbook that no longer fits is left out without complaint.
  if (complete && !inherited) faults.forEach(problems.add);
  if (problems.any()) throw problems.error();

  const welcome = folders.findLast((folder) => folder.welcome)?.welcome;
  const reference = [...new Map(folders.flatMap((folder) => [...folder.reference])).values()].flat();
  // Done now, so that no reply waits for it.
  indexReference(reference);
  return {
    id: toId(basename(path)) || 'cast',
    personas,
    reference,
    starters,
    ...settings,
    welcome: welcome ?? (await readText(packagePath('casts', '_defaults', 'welcome.md'))).trim(),
  };
}

async function mergePersonas(folders: CastFolder[], problems: Problems): Promise<Persona[]> {
  const personas = new Map<string, Persona>();
  for (const { settings, source, personas: files, avatars } of folders) {
    for (const [index, name] of settings?.values.without?.entries() ?? []) {
      const leaver = [...personas.values()].find((persona) => namesOf(persona).map(foldName).includes(foldName(name)));
      if (!leaver) {
        const remedy =
          personas.size > 0 ? suggest(toId(name), [...personas.keys()]) : 'Add "extends" or remove "without".';
        problems.add(`${settings?.where('without', index)}: there is no "${name}" to leave out. ${remedy}`);
        break;
      }
      personas.delete(leaver.id);
    }
    for (const file of files) {
      await problems.attempt(() => personas.set(file.id, personaFrom(file, source, personas.get(file.id))));
    }
    for (const [id, image] of avatars) {
      const persona = personas.get(id);
      const namesAnother = files.some((file) => file.id === id && file.fields.avatar);
      if (persona && !namesAnother) personas.set(id, { ...persona, avatar: { file: image }, source });
    }
  }
  return [...personas.values()];
}
