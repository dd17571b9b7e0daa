import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { Document, isCollection, isMap, isScalar, visit } from 'yaml';
import { z } from 'zod';
import { decodeText } from '../../../cast/files.js';
import {
  ARCHETYPE_KEYS,
  checkVersion,
  FORMAT_VERSION,
  faultsOf,
  knownTo,
  PLAYBOOK_KEYS,
  scriptOf,
} from '../../../cast/playbooks.js';
import { type Parsed, parseYaml } from '../../../cast/yaml.js';
import { type Cast, type Script, TONES } from '../../../domain/cast.js';
import { messageOf, UsageError } from '../../../domain/errors.js';
import { Line, MOST_PROBLEMS, named, section, YesOrNo } from '../../../domain/fields.js';
import { LIMITS } from '../../../domain/limits.js';
import { cuesOf, listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import { Archetype, knowledgeId, type Playbook, PlaybookContent } from '../schemas.js';
import {
  checkCapacity,
  type EditScope,
  type KnowledgeScope,
  limitsExceeded,
  requireByKey,
  SCRIPT_LIMITS,
} from './input.js';
import { editArchetype } from './knowledge.js';
import { requirePlaybook, rewritten, updateLatest } from './playbooks.js';

type Profile = Archetype['profile'];

const MOST_FEATURES = 2000;
const FEATURE = /^(-?\d{1,15}):(-?\d{1,9}(?:\.\d{1,20})?)$/;

/** `feature:weight`, with spaces between. */
function writeProfile({ features, weights }: Profile): string {
  return features.map((feature, index) => `${feature}:${Number(weights[index]?.toFixed(4))}`).join(' ');
}

const ProfileLine = Line.transform((line, context): Profile => {
  const pairs = line.split(' ').map((pair) => FEATURE.exec(pair));
  if (pairs.length > MOST_FEATURES || pairs.includes(null)) {
    context.addIssue('is damaged. Export it again, or remove it and list "cues" instead.');
    return z.NEVER;
  }
  return { features: pairs.map((pair) => Number(pair?.[1])), weights: pairs.map((pair) => Number(pair?.[2])) };
});

/** A cast's playbooks.yaml, with the three keys that only a space has. */
const CurrentYaml = section({
  version: Line,
  archetypes: named(section({ ...ARCHETYPE_KEYS, profile: ProfileLine })),
  playbooks: named(section({ ...PLAYBOOK_KEYS, pinned: YesOrNo, disabled: YesOrNo })),
});

/** A file with another format version is cut down to its version, so that the error is about that and not its keys. */
const SpaceYaml = z.preprocess((file) => {
  const { data } = z.object({ version: z.string() }).safeParse(file);
  return data && Number(data.version) !== FORMAT_VERSION ? data : file;
}, CurrentYaml);
type SpaceYaml = z.output<typeof SpaceYaml>;

/** Stops just past the limit, so that an endless pipe is refused too. */
export async function readBounded(file: string, stream?: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream ?? createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.castFileBytes) break;
    }
  } catch (error) {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check that it exists and its permissions.`);
  }
  return Buffer.concat(chunks);
}

const ON_ONE_LINE = ['roles', 'avoid-roles', 'signs'];

function withoutBlanks(fields: Record<string, unknown>): object {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));
}

function archetypeEntry(cast: Cast, archetype: Archetype): [string, object] {
  const { key, name, signs, profile } = archetype;
  const list = cuesOf(cast, archetype);
  const cues = list.some((cue) => /[,;，、]/.test(cue)) ? list : list.join(', ');
  return [key, withoutBlanks({ name, signs, cues, profile: writeProfile(profile) })];
}

function playbookEntry(playbook: Playbook): [string, object] {
  const { key, name, archetype, category, stage, steps, avoidRoles, avoid, pinned, disabled } = playbook;
  const script = { name, archetype, category, stage, steps, 'avoid-roles': avoidRoles, avoid };
  return [key, withoutBlanks({ ...script, pinned, disabled })];
}

function preamble({ personas, categories, stages }: Cast): string {
  return [
    'Playbooks of a Coterie space. Edit them here, then import this file.',
    'Whatever you take out of the file stays in the space: to switch a playbook off, add "disabled: yes" to it.',
    `Roles: ${[...new Set(personas.map(({ role }) => role))].join(', ')}`,
    `Tones: ${TONES.join(', ')}`,
    `Categories: ${categories.map(({ id }) => id).join(', ')}`,
    `Stages: ${stages.map(({ id }) => id).join(', ')}`,
  ]
    .map((line) => ` ${line}`)
    .join('\n');
}

/** Formats the YAML for editing by hand, and notes where each playbook came from. */
function arrange(document: Document, playbooks: readonly Playbook[]): void {
  visit(document, {
    Pair(_, { key, value }, path) {
      if (!isScalar(key) || !isCollection(value)) return;
      const topLevel = path.length === 2;
      if (topLevel) key.spaceBefore = true;
      if (isMap(value)) return;
      if (ON_ONE_LINE.includes(String(key.value))) value.flow = true;
      for (const step of value.items.filter(isMap)) step.flow = true;
    },
  });
  const notes = new Map(playbooks.map(({ key, origin, maturity }) => [key, ` ${origin}, ${maturity}`]));
  const section = document.get('playbooks');
  for (const [index, { key }] of (isMap(section) ? section.items : []).entries()) {
    if (!isScalar(key)) continue;
    key.spaceBefore = index > 0;
    key.commentBefore = notes.get(String(key.value));
  }
}

/** Every playbook or only one, with the archetypes that they need, as YAML. */
export async function exportPlaybooks({ core, space, cast }: KnowledgeScope, only?: string): Promise<string> {
  const [all, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  const playbooks = only === undefined ? all : [requireByKey('playbook', all, only)];
  const needed = new Set(playbooks.map(({ archetype }) => archetype));
  const entries = archetypes.filter(({ key }) => needed.has(key)).map((archetype) => archetypeEntry(cast, archetype));
  const document = new Document(
    { version: FORMAT_VERSION, playbooks: new Map(playbooks.map(playbookEntry)), archetypes: new Map(entries) },
    { aliasDuplicateObjects: false },
  );
  document.commentBefore = preamble(cast);
  arrange(document, playbooks);
  return document.toString({ lineWidth: 110, flowCollectionPadding: false, trueStr: 'yes' });
}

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
    for (const key of Object.keys(entries).filter((key) => key === '' || key.length > SCRIPT_LIMITS.key)) {
      yield `${where(section, key)}: an id must have 1 to ${SCRIPT_LIMITS.key} letters, digits and hyphens.`;
    }
  }
  for (const [key, { name = key, cues = [], profile } = {}] of Object.entries(archetypes)) {
    const at = (...path: string[]): string => where('archetypes', key, ...path);
    if (name === '' || name.length > SCRIPT_LIMITS.name)
      yield `${at('name')}: a name must have 1 to ${SCRIPT_LIMITS.name} characters.`;
    if (cues.length > SCRIPT_LIMITS.cues)
      yield `${at('cues')}: an archetype may have at most ${SCRIPT_LIMITS.cues} cues.`;
    if (cues.length === 0 && !profile && !existing.includes(key)) {
      yield `${at()}: "${key}" has no cues. List words that such a person writes.`;
    }
  }
  const known = knownTo(cast, [...new Set([...existing, ...Object.keys(archetypes)])]);
  for (const [key, given = {}] of Object.entries(playbooks)) {
    const at = (...path: PropertyKey[]): string => where('playbooks', key, ...path);
    let valid = true;
    for (const { path, text } of faultsOf(given, known)) {
      valid = false;
      yield `${at(...path)}: ${text}`;
    }
    if (valid) for (const { path, text } of limitsExceeded(scriptOf(key, given))) yield `${at(...path)}: ${text}`;
    if (given.pinned && given.disabled) yield `${at('pinned')}: this playbook is pinned and disabled. Remove one.`;
  }
}

/** True if anything changed. An existing archetype keeps the profile that this space has learned for it. */
async function importArchetype(
  scope: EditScope,
  key: string,
  given: GivenArchetype,
  existing: Archetype | undefined,
): Promise<boolean> {
  const { core, space, cast } = scope;
  if (!existing) {
    const now = core.clock.now();
    const owner = { space, cast: cast.id };
    const own = { id: knowledgeId(owner, key), ...owner, key, origin: 'admin', namedByAdmin: true };
    const { name = key, signs = [], cues, profile } = given;
    const created = Archetype.parse({ ...own, name, signs, cues, profile, createdAt: now, updatedAt: now });
    await editArchetype(scope, created, 'imported', {});
    return true;
  }
  const current = { name: existing.name, signs: existing.signs, cues: cuesOf(cast, existing) };
  const { name = current.name, signs = current.signs, cues = current.cues } = given;
  if (isDeepStrictEqual({ name, signs, cues }, current)) return false;
  const change = name === current.name ? 'imported' : `imported over "${current.name}"`;
  await editArchetype(scope, existing, change, { name, signs, cues, namedByAdmin: true });
  return true;
}

async function importPlaybook(
  scope: EditScope,
  key: string,
  given: GivenPlaybook,
  existing: Playbook | undefined,
): Promise<Effect> {
  const { core, space, cast, by } = scope;
  const script: Script = scriptOf(key, given);
  const { pinned = false, disabled = false } = given;
  const change = 'imported';
  if (!existing) {
    const content = PlaybookContent.parse({ ...script, origin: 'admin', pinned, disabled });
    if (await revisePlaybook(core, { space, cast: cast.id, key, from: undefined, content, by, change })) {
      return 'created';
    }
  }
  const { result } = await updateLatest(scope, existing ?? (await requirePlaybook(scope, key)), (latest) => ({
    ...rewritten(latest, script),
    change,
    pinned,
    disabled,
    canary: pinned ? null : latest.canary,
  }));
  return result === 'saved' ? 'changed' : 'unchanged';
}

/** Adds and replaces, and never removes. A file with any mistake is a `UsageError` with its lines, and changes nothing. */
export async function importPlaybooks(scope: EditScope, file: string, content: string | Uint8Array): Promise<Imported> {
  const { core, space, cast } = scope;
  const parsed = parseYaml(file, decodeText(file, Buffer.from(content)), SpaceYaml);
  checkVersion(parsed);
  const archetypes = new Map((await listArchetypes(core.store, space, cast)).map((row) => [row.key, row]));
  const playbooks = new Map((await listPlaybooks(core.store, space, cast)).map((row) => [row.key, row]));
  checkCapacity('archetypes', [...archetypes.values()], Object.keys(parsed.values.archetypes ?? {}));
  checkCapacity('playbooks', [...playbooks.values()], Object.keys(parsed.values.playbooks ?? {}));
  const mistakes: string[] = [];
  for (const mistake of mistakesIn(parsed, cast, [...archetypes.keys()])) {
    if (mistakes.push(mistake) === MOST_PROBLEMS) break;
  }
  if (mistakes.length > 0) throw new UsageError(mistakes.join('\n'));

  const imported: Imported = { created: [], changed: [], unchanged: [], archetypes: [] };
  for (const [key, given = {}] of Object.entries(parsed.values.archetypes ?? {})) {
    if (await importArchetype(scope, key, given, archetypes.get(key))) imported.archetypes.push(key);
  }
  for (const [key, given = {}] of Object.entries(parsed.values.playbooks ?? {})) {
    imported[await importPlaybook(scope, key, given, playbooks.get(key))].push(key);
  }
  return imported;
}
