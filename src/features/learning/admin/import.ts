// Imports playbooks and archetypes from YAML. What was not edited since the export does not undo what changed meanwhile.

import { isDeepStrictEqual } from 'node:util';
import { decodeText } from '../../../cast/files.js';
import { checkVersion, faultsOf, knownTo, scriptOf } from '../../../cast/playbooks.js';
import { type Parsed, parseYaml } from '../../../cast/yaml.js';
import type { Cast } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { MOST_PROBLEMS } from '../../../domain/fields.js';
import { isEligible } from '../assignment.js';
import { listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import { Archetype, knowledgeId, type Playbook, PlaybookContent } from '../schemas.js';
import { checkCapacity, type EditScope, limitsExceeded, SCRIPT_LIMITS } from './input.js';
import { editArchetype } from './knowledge.js';
import { type Difference, differences, requirePlaybook, rewritten, updateLatest, versionsOf } from './playbooks.js';
import { ARCHETYPE_FIELDS, describedBy, PLAYBOOK_FIELDS, SpaceYaml, uneditedIn } from './yaml.js';

/** What an import does to one playbook or archetype of the file. */
export interface ImportEntry {
  kind: 'playbook' | 'archetype';
  key: string;
  name: string;
  /** `kept` has changed here since the export, was not edited in the file, and stays as it is. */
  effect: 'created' | 'changed' | 'kept' | 'unchanged';
  differences: Difference[];
  /** It was on trial or set aside, and as an admin's it comes into force. */
  comesIntoForce: boolean;
}

/** The keys of the file's playbooks, by what became of them, and of the archetypes that were added or changed. */
export interface Imported extends Record<'created' | 'changed' | 'unchanged' | 'archetypes', string[]> {
  /** What changes comes first. */
  entries: ImportEntry[];
  applied: boolean;
}

type Planned = ImportEntry & { apply?(): Promise<unknown> };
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

function picked<Row, Field extends keyof Row>(row: Row, fields: readonly Field[]): Pick<Row, Field> {
  return Object.fromEntries(fields.map((field) => [field, row[field]])) as Pick<Row, Field>;
}

function effectOf(changes: readonly Difference[], keptAny: boolean): ImportEntry['effect'] {
  return changes.length > 0 ? 'changed' : keptAny ? 'kept' : 'unchanged';
}

/** An existing archetype keeps the profile that this space has learned for it. */
function planArchetype(scope: EditScope, key: string, given: GivenArchetype, existing: Archetype | undefined): Planned {
  const { core, space, cast } = scope;
  const entry = { kind: 'archetype', key, comesIntoForce: false } as const;
  if (!existing) {
    const now = core.clock.now();
    const owner = { space, cast: cast.id };
    const own = { id: knowledgeId(owner, key), ...owner, key, origin: 'admin', namedByAdmin: true };
    const { name = key, signs = [], cues, profile } = given;
    const created = Archetype.parse({ ...own, name, signs, cues, profile, createdAt: now, updatedAt: now });
    const apply = (): Promise<Archetype> => editArchetype(scope, created, 'imported', {});
    return { ...entry, name, effect: 'created', differences: [], apply };
  }
  const current = describedBy(cast, existing);
  const { name = current.name, signs = current.signs, cues = current.cues } = given;
  const file = { name, signs, cues };
  const differing = ARCHETYPE_FIELDS.filter((field) => !isDeepStrictEqual(file[field], current[field]));
  const { unedited } = uneditedIn(file, ARCHETYPE_FIELDS, given.exported);
  const changedHere = (field: string): boolean =>
    existing.origin === 'learned' || (field === 'name' && existing.namedByAdmin);
  const taken = differing.filter((field) => !unedited.includes(field) || !changedHere(field));
  const text = (value: string | string[]): string | null => [value].flat().join(', ') || null;
  const changes = taken.map((field) => ({ field, before: text(current[field]), after: text(file[field]) }));
  const change = taken.includes('name') ? `imported over "${current.name}"` : 'imported';
  const apply = (): Promise<Archetype> =>
    editArchetype(scope, existing, change, { ...picked(file, taken), namedByAdmin: true });
  const effect = effectOf(changes, differing.length > 0);
  return { ...entry, name: current.name, effect, differences: changes, ...(effect === 'changed' && { apply }) };
}

async function planPlaybook(
  scope: EditScope,
  key: string,
  given: GivenPlaybook,
  existing: Playbook | undefined,
): Promise<Planned> {
  const { core, space, cast, by } = scope;
  const { pinned = false, disabled = false } = given;
  const file = PlaybookContent.parse({ ...scriptOf(key, given), origin: 'admin', pinned, disabled });
  const change = 'imported';
  const update = async (fields: readonly (typeof PLAYBOOK_FIELDS)[number][]): Promise<unknown> =>
    updateLatest(scope, await requirePlaybook(scope, key), (latest) => {
      const wanted = { ...latest, ...picked(file, fields) };
      return { ...rewritten(latest, wanted), ...picked(wanted, ['pinned', 'disabled']), change };
    });
  if (!existing) {
    const apply = async (): Promise<unknown> =>
      (await revisePlaybook(core, { space, cast: cast.id, key, from: undefined, content: file, by, change })) ??
      update(PLAYBOOK_FIELDS);
    return {
      kind: 'playbook',
      key,
      name: file.name,
      effect: 'created',
      differences: [],
      comesIntoForce: !disabled,
      apply,
    };
  }

  const differing = PLAYBOOK_FIELDS.filter((field) => !isDeepStrictEqual(file[field], existing[field]));
  const { unedited, learned } = uneditedIn(file, PLAYBOOK_FIELDS, given.exported);
  // An unedited value that this playbook never had was exported from another space. Learning keeps few of its drafts.
  const history = differing.some((field) => unedited.includes(field)) ? await versionsOf(scope, existing) : [];
  const isOutdated = (field: (typeof PLAYBOOK_FIELDS)[number]): boolean =>
    unedited.includes(field) &&
    (learned || history.some(({ content }) => isDeepStrictEqual(content[field], file[field])));
  let taken = differing.filter((field) => !isOutdated(field));
  const { steps, avoidRoles } = { ...existing, ...picked(file, taken) };
  // A role cannot both answer and keep quiet, so then the file decides both.
  if (steps.some(({ roles }) => roles.some((role) => avoidRoles.includes(role))))
    taken = [...taken, 'steps', 'avoidRoles'];

  const wanted = { ...existing, ...picked(file, taken) };
  const changes = differences(existing, wanted, await listArchetypes(core.store, space, cast));
  const effect = effectOf(changes, differing.length > 0);
  const after = { ...wanted, ...(rewritten(existing, wanted).origin && { origin: 'admin' as const, demoted: false }) };
  const comesIntoForce = !isEligible(existing) && isEligible(after) && !after.disabled;
  const entry = { kind: 'playbook', key, name: existing.name, effect, differences: changes, comesIntoForce } as const;
  return effect === 'changed' ? { ...entry, apply: () => update(taken) } : entry;
}

const EFFECTS: ImportEntry['effect'][] = ['changed', 'created', 'kept', 'unchanged'];

/**
 * Adds and changes, and never removes. A file with any mistake is a `UsageError` with its lines, and changes nothing. A
 * `preview` only says what it would do.
 */
export async function importPlaybooks(
  scope: EditScope,
  file: string,
  content: string | Uint8Array,
  { preview = false }: { preview?: boolean } = {},
): Promise<Imported> {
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

  const plan: Planned[] = [];
  for (const [key, given = {}] of Object.entries(parsed.values.archetypes ?? {}))
    plan.push(planArchetype(scope, key, given, archetypes.get(key)));
  for (const [key, given = {}] of Object.entries(parsed.values.playbooks ?? {}))
    plan.push(await planPlaybook(scope, key, given, playbooks.get(key)));
  if (!preview) for (const { apply } of plan) await apply?.();

  const keysOf = (kind: ImportEntry['kind'], ...effects: ImportEntry['effect'][]): string[] =>
    plan.filter((entry) => entry.kind === kind && effects.includes(entry.effect)).map(({ key }) => key);
  return {
    created: keysOf('playbook', 'created'),
    changed: keysOf('playbook', 'changed'),
    unchanged: keysOf('playbook', 'kept', 'unchanged'),
    archetypes: keysOf('archetype', 'created', 'changed'),
    entries: plan
      .map(({ apply: _, ...entry }) => entry)
      .sort((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect)),
    applied: !preview,
  };
}
