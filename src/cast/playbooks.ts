import { z } from 'zod';
import { type Cast, Script, type Starters, TONES } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { Id, Line, listOf, MOST_PROBLEMS, named, oneOf, section, suggest } from '../domain/fields.js';
import { type Parsed, parseYaml } from './yaml.js';

export const FORMAT_VERSION = 1;

const Step = section({ roles: listOf(Id), tone: oneOf(TONES) });

/** `exported` means something only to an import. A cast's file may have it, so that an export can be copied there. */
export const ARCHETYPE_KEYS = { name: Line, signs: listOf(Line), cues: listOf(Line), exported: Line };

export const PLAYBOOK_KEYS = {
  name: Line,
  archetype: Id,
  category: Id,
  stage: Id,
  steps: z.array(Step, 'must be a list, with a dash before each step.'),
  'avoid-roles': listOf(Id),
  avoid: listOf(Line),
  exported: Line,
};
const Playbook = section(PLAYBOOK_KEYS);

const PlaybooksYaml = section({
  version: Line,
  archetypes: named(section(ARCHETYPE_KEYS)),
  playbooks: named(Playbook),
});

/** A cast's playbooks.yaml: the archetypes and playbooks that it starts with. */
export type PlaybooksFile = Parsed<z.output<typeof PlaybooksYaml>>;

export function parsePlaybooks(file: string, text: string): PlaybooksFile {
  const parsed = parseYaml(file, text, PlaybooksYaml);
  checkVersion(parsed);
  return parsed;
}

export function checkVersion(parsed: Parsed<{ version?: string }>): void {
  const { version } = parsed.values;
  if (Number(version) === FORMAT_VERSION) return;
  const cause = version
    ? `this file has version ${version}, and this Coterie reads version ${FORMAT_VERSION}. Correct it, or upgrade Coterie.`
    : `this file has no version. Begin it with "version: ${FORMAT_VERSION}".`;
  throw new UsageError(`${parsed.where('version')}: ${cause}`);
}

export type Fault = { path: PropertyKey[]; text: string };
type Known = Record<'archetype' | 'category' | 'stage' | 'role', string[]>;

type Scope = 'archetype' | 'category' | 'stage';
type Written = Omit<z.output<typeof Playbook>, Scope> & Partial<Record<Scope, string | null>>;

export function knownTo(cast: Pick<Cast, 'personas' | 'stages' | 'categories'>, archetypes: string[]): Known {
  return {
    archetype: archetypes,
    category: cast.categories.map(({ id }) => id),
    stage: cast.stages.map(({ id }) => id),
    role: [...new Set(cast.personas.map(({ role }) => role))],
  };
}

/** A generator, so that the caller can stop early on a file with thousands of mistakes. */
export function* faultsOf(playbook: Written, known: Known): Generator<Fault> {
  const { steps = [], 'avoid-roles': avoided = [] } = playbook;
  function* check(kind: keyof Known, ids: (string | undefined)[], ...path: PropertyKey[]): Generator<Fault> {
    for (const id of ids) {
      if (id === undefined || known[kind].includes(id)) continue;
      yield {
        path,
        text: `there is no ${kind} "${id}". ${known[kind].length > 0 ? suggest(id, known[kind]) : 'Add it.'}`,
      };
    }
  }
  for (const kind of ['archetype', 'category', 'stage'] as const)
    yield* check(kind, [playbook[kind] ?? undefined], kind);
  if (steps.length === 0) yield { path: [], text: 'this playbook has no steps. Give it one, with roles and a tone.' };
  for (const [index, { roles = [], tone }] of steps.entries()) {
    const path = ['steps', index];
    if (roles.length === 0 || !tone) yield { path, text: 'a step needs "roles" and a "tone". Add what is missing.' };
    // In a typed step, a misspelt tone reads as the end of the role before it.
    const [, role = '', word = ''] = /^(.+)-([^-]+)$/.exec(roles.at(-1) ?? '') ?? [];
    if (known.role.includes(role) && !known.role.includes(`${role}-${word}`)) {
      yield { path, text: `"${word}" is no tone, and "${role}-${word}" is no role. ${suggest(word, TONES)}` };
    } else yield* check('role', roles, ...path, 'roles');
    const both = roles.find((role) => avoided.includes(role));
    if (both) yield { path, text: `"${both}" speaks in this step and is also in "avoid-roles". Remove one.` };
  }
  yield* check('role', avoided, 'avoid-roles');
}

export function scriptOf(key: string, playbook: z.output<typeof Playbook>): Starters['playbooks'][number] {
  const { name = key, archetype = null, 'avoid-roles': avoidRoles, ...rest } = playbook;
  return { key, ...Script.parse({ ...rest, name, archetype, avoidRoles }) };
}

/** The file's archetypes, the playbooks that fit the cast, and for those that do not, where and why. */
export function startersFrom(
  { values, where }: PlaybooksFile,
  cast: Pick<Cast, 'personas' | 'stages' | 'categories'>,
  inherited: boolean,
): { starters: Starters; faults: string[] } {
  const archetypes = Object.entries(values.archetypes ?? {}).map(([key, given = {}]) => ({
    key,
    name: given.name ?? key,
    signs: given.signs ?? [],
    cues: given.cues ?? [],
  }));
  const faults = archetypes
    .filter(({ cues }) => cues.length === 0)
    .slice(0, MOST_PROBLEMS)
    .map(({ key }) => `${where('archetypes', key)}: "${key}" has no cues. List words that such a person writes.`);
  const known = knownTo(
    cast,
    archetypes.map(({ key }) => key),
  );
  const playbooks: Starters['playbooks'] = [];
  for (const [key, written = {}] of Object.entries(values.playbooks ?? {})) {
    // An inherited playbook still fits if the only missing roles are ones that it avoids.
    const avoided = written['avoid-roles']?.filter((role) => !inherited || known.role.includes(role));
    const playbook = { ...written, 'avoid-roles': avoided };
    const before = faults.length;
    for (const { path, text } of faultsOf(playbook, known)) {
      faults.push(`${where('playbooks', key, ...path)}: ${text}`);
      if (faults.length >= MOST_PROBLEMS) break;
    }
    if (faults.length === before) playbooks.push(scriptOf(key, playbook));
    else if (faults.length >= MOST_PROBLEMS) break;
  }
  return { starters: { archetypes, playbooks }, faults };
}
