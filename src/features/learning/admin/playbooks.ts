import { isDeepStrictEqual } from 'node:util';
import { Script } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { toId } from '../../../domain/names.js';
import { percent } from '../../../text/format.js';
import { isEligible } from '../assignment.js';
import { listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import { type Archetype, type Playbook, PlaybookContent, type PlaybookVersion } from '../schemas.js';
import { actsAlike, type Merged, mergeScripts, sameScript } from '../scripts.js';
import {
  checkCapacity,
  checkScript,
  collapseRepeats,
  describeStep,
  type EditScope,
  type KnowledgeScope,
  requireByKey,
  SCRIPT_LIMITS,
} from './input.js';

const VERSIONS_READ = 200;

/** Null is a field that was, or is, not set. */
export interface Difference {
  field: string;
  before: string | null;
  after: string | null;
}

export interface HistoryEntry extends PlaybookVersion {
  /** For people: the admin's name, "learning" or "the cast". */
  author: string;
  /** From the version before. The oldest has none. */
  differences: Difference[];
}

function fieldsOf(content: PlaybookContent, archetypes: readonly Archetype[]): Map<string, string | null> {
  const { name, archetype, category, stage, steps, avoidRoles, avoid, pinned, disabled, canary } = content;
  return new Map([
    ...Object.entries({
      name,
      archetype: archetypes.find(({ key }) => key === archetype)?.name ?? archetype,
      category,
      stage,
    }),
    ['steps', collapseRepeats(steps.map(describeStep)).join(', ')],
    ['avoid-roles', avoidRoles.join(', ') || null],
    ['avoid', avoid.join('; ') || null],
    ['pinned', pinned ? 'yes' : 'no'],
    ['disabled', disabled ? 'yes' : 'no'],
    ['canary', canary && percent(canary.share)],
  ]);
}

export function differences(
  older: PlaybookContent,
  newer: PlaybookContent,
  archetypes: readonly Archetype[],
): Difference[] {
  const [before, after] = [fieldsOf(older, archetypes), fieldsOf(newer, archetypes)];
  return [...after.keys()]
    .map((field) => ({ field, before: before.get(field) ?? null, after: after.get(field) ?? null }))
    .filter((difference) => difference.before !== difference.after);
}

/** Latest first. The current one is there even for a starter that nobody has changed. */
export async function versionsOf({ core }: KnowledgeScope, playbook: Playbook): Promise<PlaybookVersion[]> {
  const { id, space, cast, version, updatedAt } = playbook;
  const latest = { orderBy: ['version'], descending: true, limit: VERSIONS_READ } as const;
  const kept = await core.store.playbookVersions.find({ playbook: id, version: { lte: version } }, latest);
  if (kept[0]?.version === version) return kept;
  const unrecorded = { person: null, personName: null, at: updatedAt, change: 'as it stood' };
  const content = PlaybookContent.parse(playbook);
  return [{ id: `${id}@${version}`, space, cast, playbook: id, version, ...unrecorded, content }, ...kept];
}

function authorOf({ personName, version, content }: PlaybookVersion): string {
  if (personName !== null) return personName;
  if (version === 0) return 'the cast';
  return content.origin === 'learned' ? 'learning' : 'an admin';
}

/** Latest first. */
export async function playbookHistory(scope: KnowledgeScope, playbook: Playbook): Promise<HistoryEntry[]> {
  const versions = await versionsOf(scope, playbook);
  const archetypes = await listArchetypes(scope.core.store, scope.space, scope.cast);
  return versions.map((version, index) => {
    const older = versions[index + 1];
    const changed = older ? differences(older.content, version.content, archetypes) : [];
    return { ...version, author: authorOf(version), differences: changed };
  });
}

/** `playbook` is as it now stands: after a `conflict`, as someone else left it. */
export interface Saved {
  result: 'saved' | 'unchanged' | 'conflict';
  playbook: Playbook;
  /** After a conflict: both edits together, with this one's where they clash, and what that would replace. */
  unsaved?: { script: Script; clashes: Difference[] };
}

type Change = { change: string } & Pick<PlaybookVersion, 'record'> & Partial<PlaybookContent>;

/** By key or name. A `UsageError` if there is none. */
export async function requirePlaybook({ core, space, cast }: KnowledgeScope, typed: string): Promise<Playbook> {
  return requireByKey('playbook', await listPlaybooks(core.store, space, cast), typed);
}

async function checked({ core, space, cast }: KnowledgeScope, script: Script): Promise<Script> {
  const archetypes = (await listArchetypes(core.store, space, cast)).map(({ key }) => key);
  return checkScript(script, cast, archetypes);
}

/** Writes the next version of `from`, unless nothing would change or someone else already has. */
async function saveVersion(scope: EditScope, from: Playbook, { change, record, ...changes }: Change): Promise<Saved> {
  const { core, space, cast, by } = scope;
  const content = PlaybookContent.parse({ ...from, ...changes });
  if (isDeepStrictEqual(content, PlaybookContent.parse(from))) return { result: 'unchanged', playbook: from };
  const playbook = await revisePlaybook(core, {
    space,
    cast: cast.id,
    key: from.key,
    from,
    content,
    by,
    change,
    record,
  });
  if (playbook) return { result: 'saved', playbook };
  return { result: 'conflict', playbook: await requirePlaybook(scope, from.key) };
}

/** Retries on a conflict. For a change that is valid whatever someone else has just saved. */
export async function updateLatest(
  scope: EditScope,
  latest: Playbook,
  changeOf: (playbook: Playbook) => Change | Promise<Change>,
): Promise<Saved> {
  const saved = await saveVersion(scope, latest, await changeOf(latest));
  return saved.result === 'conflict' ? updateLatest(scope, saved.playbook, changeOf) : saved;
}

/** A change to what it does makes it the admin's, so that learning no longer rewrites it. A new name is only that. */
export function rewritten(playbook: Playbook, script: Script): Partial<PlaybookContent> {
  return {
    ...Script.parse(script),
    ...(script.name !== playbook.name && { renamed: true }),
    ...(!actsAlike(playbook, script) && { origin: 'admin' }),
  };
}

function canaryOf(share: number, previous: Script | null): Pick<PlaybookContent, 'canary'> {
  if (!(share > 0 && share <= 1)) throw new UsageError("A canary's share must be over 0% and at most 100%.");
  return { canary: share === 1 ? null : { share, previous } };
}

/** What the conversations outside a new canary's share go on getting: this script, unless it was not in use. */
function scriptInUse(playbook: Playbook): Script | null {
  if (playbook.canary) return playbook.canary.previous;
  return isEligible(playbook) ? Script.parse(playbook) : null;
}

/** Its key comes from its name. With `share`, it begins as a canary. */
export async function createPlaybook(scope: EditScope, given: Script, share = 1): Promise<Playbook> {
  const { core, space, cast, by } = scope;
  const script = await checked(scope, given);
  const key = toId(toId(script.name).slice(0, SCRIPT_LIMITS.key));
  if (key === '') throw new UsageError("A playbook's name needs at least one letter or digit.");
  checkCapacity('playbooks', await listPlaybooks(core.store, space, cast), [key]);
  const content = PlaybookContent.parse({ ...script, origin: 'admin', ...canaryOf(share, null) });
  const revision = { space, cast: cast.id, key, from: undefined, content, by, change: 'created' };
  const isStarter = cast.starters.playbooks.some((starter) => starter.key === key);
  const created = isStarter ? undefined : await revisePlaybook(core, revision);
  if (!created) throw new UsageError(`There is already a playbook "${key}". Edit that one, or choose another name.`);
  return created;
}

interface Edit {
  script: Script;
  /** The version that the admin began from. If its script is given as `base`, it need not be in the history any more. */
  version: number;
  base?: Script;
  /** Only this share of conversations get the new script. */
  share?: number;
}

/** What someone else has saved meanwhile is kept too. Only a change to the same step or field is a conflict. */
export async function savePlaybook(scope: EditScope, key: string, edit: Edit): Promise<Saved> {
  const { core, space, cast } = scope;
  const [playbook, mine] = await Promise.all([requirePlaybook(scope, key), checked(scope, edit.script)]);
  const began = async (): Promise<Script | undefined> =>
    (await versionsOf(scope, playbook)).find(({ version }) => version === edit.version)?.content;
  const base = edit.base ?? (edit.version === playbook.version ? playbook : await began());
  const { script, clashes }: Merged = base ? mergeScripts(base, mine, playbook) : { script: mine, clashes: ['steps'] };
  if (sameScript(playbook, script)) {
    return edit.share === undefined ? { result: 'unchanged', playbook } : setCanary(scope, key, edit.share);
  }
  if (clashes.length > 0) {
    const disputed = Object.fromEntries(clashes.map((field) => [field, script[field]]));
    const archetypes = await listArchetypes(core.store, space, cast);
    const replaced = differences(playbook, { ...playbook, ...disputed }, archetypes);
    return { result: 'conflict', playbook, unsaved: { script, clashes: replaced } };
  }
  const canary = edit.share === undefined ? {} : canaryOf(edit.share, scriptInUse(playbook));
  const change = actsAlike(playbook, script) ? 'renamed' : 'edited';
  const saved = await saveVersion(scope, playbook, {
    change,
    ...rewritten(playbook, await checked(scope, script)),
    ...canary,
  });
  return saved.result === 'conflict' ? savePlaybook(scope, key, { ...edit, base }) : saved;
}

export async function setPinned(scope: EditScope, key: string, pinned: boolean): Promise<Saved> {
  const change = pinned ? { change: 'pinned', disabled: false } : { change: 'unpinned' };
  return updateLatest(scope, await requirePlaybook(scope, key), () => ({ ...change, pinned }));
}

export async function setDisabled(scope: EditScope, key: string, disabled: boolean): Promise<Saved> {
  const change = disabled ? { change: 'disabled', pinned: false } : { change: 'enabled' };
  return updateLatest(scope, await requirePlaybook(scope, key), () => ({ ...change, disabled }));
}

/** `share` of conversations get the current script, and the rest the one before it. A share of 1 ends the canary. */
export async function setCanary(scope: EditScope, key: string, share: number): Promise<Saved> {
  return updateLatest(scope, await requirePlaybook(scope, key), async (playbook) => {
    if (share === 1) return { change: 'canary ended', canary: null };
    if (playbook.canary || !isEligible(playbook))
      return { change: `canary at ${percent(share)}`, ...canaryOf(share, scriptInUse(playbook)) };
    const earlier = (await versionsOf(scope, playbook)).find(({ content }) => !actsAlike(content, playbook));
    return {
      change: `canary at ${percent(share)}`,
      ...canaryOf(share, earlier ? Script.parse(earlier.content) : null),
    };
  });
}

/**
 * Saves the name and script of an earlier version as a new one, with the record that the script had. By default that
 * is the last one that differs. Pinned and disabled stay as they are.
 */
export async function rollBack(scope: EditScope, key: string, version?: number): Promise<Saved> {
  const playbook = await requirePlaybook(scope, key);
  const versions = await versionsOf(scope, playbook);
  const target = versions.find((kept) =>
    version === undefined ? !sameScript(kept.content, playbook) : kept.version === version,
  );
  if (!target) {
    const range = `Its versions run from ${versions.at(-1)?.version} to ${playbook.version}.`;
    throw new UsageError(
      version === undefined
        ? `"${playbook.name}" has no earlier version with another name or other steps.`
        : `"${playbook.name}" has no version ${version}. ${range}`,
    );
  }
  const script = await checked(scope, target.content);
  const restored = { ...rewritten(playbook, script), renamed: target.content.renamed };
  const change = `rolled back to version ${target.version}`;
  if (actsAlike(playbook, script)) return saveVersion(scope, playbook, { ...restored, change });

  const replaced = versions.find(({ content, record }) => record && actsAlike(content, script));
  const starter = scope.cast.starters.playbooks.find((candidate) => candidate.key === playbook.key);
  const followsCast = target.content.origin === 'starter' && starter !== undefined && actsAlike(starter, script);
  const origin = followsCast ? 'starter' : replaced?.content.origin === 'learned' ? 'learned' : 'admin';
  // A canary against the very script that comes back has nothing left to compare.
  const { canary } = playbook;
  const ended = canary?.previous && actsAlike(canary.previous, script) && { canary: null };
  return saveVersion(scope, playbook, { ...restored, origin, ...ended, record: replaced?.record, change });
}

interface Toggle {
  description: string;
  /** What the admin is told. */
  done: string;
  apply(scope: EditScope, key: string): Promise<Saved>;
}

/** Pin, unpin, disable and enable, shared by the chat commands and the command line. */
export const TOGGLES = {
  pin: {
    description: 'Always use a playbook, with no trials or control',
    done: 'Pinned, and enabled if it was not.',
    apply: (scope, key) => setPinned(scope, key, true),
  },
  unpin: {
    description: 'Let the evidence decide on a playbook again',
    done: 'Unpinned.',
    apply: (scope, key) => setPinned(scope, key, false),
  },
  disable: {
    description: 'Stop using a playbook',
    done: 'Disabled, and unpinned if it was pinned.',
    apply: (scope, key) => setDisabled(scope, key, true),
  },
  enable: {
    description: 'Use a disabled playbook again',
    done: 'Enabled.',
    apply: (scope, key) => setDisabled(scope, key, false),
  },
} satisfies Record<string, Toggle>;
