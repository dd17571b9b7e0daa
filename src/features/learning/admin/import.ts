import { isDeepStrictEqual } from 'node:util';
import { decodeText } from '../../../cast/files.js';
import { checkVersion, faultsOf, knownTo, scriptOf } from '../../../cast/playbooks.js';
import { type Parsed, parseYaml } from '../../../cast/yaml.js';
import type { Cast, Script } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { MOST_PROBLEMS } from '../../../domain/fields.js';
import { listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import type { Playbook } from '../schemas.js';
import { Archetype, knowledgeId, PlaybookContent } from '../schemas.js';
import { cuesOf } from '../starters.js';
import { amendArchetype } from './archetypes.js';
import { SpaceYaml } from './file.js';
import { amendLatest, requirePlaybook, rewritten } from './playbooks.js';
import type { Editing } from './scope.js';
import { checkRoom, excesses, MOST } from './script.js';

type Effect = 'created' | 'changed' | 'unchanged';

/** The keys of the file's playbooks, by what became of them, and of the archetypes that were added or changed. */
export type Imported = Record<Effect | 'archetypes', string[]>;

type GivenArchetype = NonNullable<NonNullable<SpaceYaml['archetypes']>[string]>;
type GivenPlaybook = NonNullable<NonNullable<SpaceYaml['playbooks']>[string]>;

function* mistakesIn({ values, where }: Parsed<SpaceYaml>, cast: Cast, existing: string[]): Generator<string> {
  const { archetypes = {}, playbooks = {} } = values;
  if (Object.keys({ ...archetypes, ...playbooks }).length === 0) {
    yield `${where('playbooks')}: this file has no playbooks. Export a space's to see how one is written.`;
  }
  for (const [section, entries] of Object.entries({ archetypes, playbooks })) {
    for (const key of Object.keys(entries).filter((key) => key === '' || key.length > MOST.key)) {
      yield `${where(section, key)}: an id must have 1 to ${MOST.key} letters, digits and hyphens.`;
    }
  }
  for (const [key, { name = key, cues = [], profile } = {}] of Object.entries(archetypes)) {
    const at = (...path: string[]): string => where('archetypes', key, ...path);
    if (name === '' || name.length > MOST.name) yield `${at('name')}: a name must have 1 to ${MOST.name} characters.`;
    if (cues.length > MOST.cues) yield `${at('cues')}: an archetype may have at most ${MOST.cues} cues.`;
    if (cues.length === 0 && !profile && !existing.includes(key)) {
      yield `${at()}: "${key}" has no cues. List words that such a person writes.`;
    }
  }
  const known = knownTo(cast, [...new Set([...existing, ...Object.keys(archetypes)])]);
  for (const [key, given = {}] of Object.entries(playbooks)) {
    const at = (...path: PropertyKey[]): string => where('playbooks', key, ...path);
    let sound = true;
    for (const { path, text } of faultsOf(given, known)) {
      sound = false;
      yield `${at(...path)}: ${text}`;
    }
    if (sound) for (const { path, text } of excesses(scriptOf(key, given))) yield `${at(...path)}: ${text}`;
    if (given.pinned && given.disabled) yield `${at('pinned')}: this playbook is pinned and disabled. Remove one.`;
  }
}

/** True if anything changed. What the space has itself found out about how such people write is kept. */
async function importArchetype(
  editing: Editing,
  key: string,
  given: GivenArchetype,
  existing: Archetype | undefined,
): Promise<boolean> {
  const { core, space, cast } = editing;
  if (!existing) {
    const now = core.clock.now();
    const scope = { space, cast: cast.id };
    const own = { id: knowledgeId(scope, key), ...scope, key, origin: 'admin', namedByAdmin: true };
    const { name = key, signs = [], cues, profile } = given;
    const created = Archetype.parse({ ...own, name, signs, cues, profile, createdAt: now, updatedAt: now });
    await amendArchetype(editing, created, 'imported', {});
    return true;
  }
  const current = { name: existing.name, signs: existing.signs, cues: cuesOf(cast, existing) };
  const { name = current.name, signs = current.signs, cues = current.cues } = given;
  if (isDeepStrictEqual({ name, signs, cues }, current)) return false;
  const change = name === current.name ? 'imported' : `imported over "${current.name}"`;
  await amendArchetype(editing, existing, change, { name, signs, cues, namedByAdmin: true });
  return true;
}

async function importPlaybook(
  editing: Editing,
  key: string,
  given: GivenPlaybook,
  existing: Playbook | undefined,
): Promise<Effect> {
  const { core, space, cast, by } = editing;
  const script: Script = scriptOf(key, given);
  const { pinned = false, disabled = false } = given;
  const change = 'imported';
  if (!existing) {
    const content = PlaybookContent.parse({ ...script, origin: 'admin', pinned, disabled });
    if (await revisePlaybook(core, { space, cast: cast.id, key, from: undefined, content, by, change })) {
      return 'created';
    }
  }
  const { result } = await amendLatest(editing, existing ?? (await requirePlaybook(editing, key)), (latest) => ({
    ...rewritten(latest, script),
    change,
    pinned,
    disabled,
    canary: pinned ? null : latest.canary,
  }));
  return result === 'saved' ? 'changed' : 'unchanged';
}

/** Adds and replaces, and never removes. A file with any mistake is a `UsageError` with its lines, and changes nothing. */
export async function importPlaybooks(editing: Editing, file: string, content: string | Uint8Array): Promise<Imported> {
  const { core, space, cast } = editing;
  const parsed = parseYaml(file, decodeText(file, Buffer.from(content)), SpaceYaml);
  checkVersion(parsed);
  const archetypes = new Map((await listArchetypes(core.store, space, cast)).map((row) => [row.key, row]));
  const playbooks = new Map((await listPlaybooks(core.store, space, cast)).map((row) => [row.key, row]));
  checkRoom('archetypes', [...archetypes.values()], Object.keys(parsed.values.archetypes ?? {}));
  checkRoom('playbooks', [...playbooks.values()], Object.keys(parsed.values.playbooks ?? {}));
  const mistakes: string[] = [];
  for (const mistake of mistakesIn(parsed, cast, [...archetypes.keys()])) {
    if (mistakes.push(mistake) === MOST_PROBLEMS) break;
  }
  if (mistakes.length > 0) throw new UsageError(mistakes.join('\n'));

  const imported: Imported = { created: [], changed: [], unchanged: [], archetypes: [] };
  for (const [key, given = {}] of Object.entries(parsed.values.archetypes ?? {})) {
    if (await importArchetype(editing, key, given, archetypes.get(key))) imported.archetypes.push(key);
  }
  for (const [key, given = {}] of Object.entries(parsed.values.playbooks ?? {})) {
    imported[await importPlaybook(editing, key, given, playbooks.get(key))].push(key);
  }
  return imported;
}
