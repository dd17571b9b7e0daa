import { isDeepStrictEqual } from 'node:util';
import { Script } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { toId } from '../../../domain/names.js';
import { percent } from '../../../text/format.js';
import { listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import { type Playbook, PlaybookContent, type PlaybookVersion } from '../schemas.js';
import {
  checkCapacity,
  checkScript,
  collapseRepeats,
  describeStep,
  type EditScope,
  type KnowledgeScope,
  requireByKey,
  SCRIPT_LIMITS,
  sameScript,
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

function fieldsOf(content: PlaybookContent): Map<string, string | null> {
  const { name, archetype, category, stage, steps, avoidRoles, avoid, pinned, disabled, canary } = content;
  return new Map([
    ...Object.entries({ name, archetype, category, stage }),
    ['steps', collapseRepeats(steps.map(describeStep)).join(', ')],
    ['avoid-roles', avoidRoles.join(', ') || null],
    ['avoid', avoid.join('; ') || null],
    ['pinned', pinned ? 'yes' : 'no'],
    ['disabled', disabled ? 'yes' : 'no'],
    ['canary', canary && percent(canary.share)],
  ]);
}

function differences(older: PlaybookContent, newer: PlaybookContent): Difference[] {
  const [before, after] = [fieldsOf(older), fieldsOf(newer)];
  return [...after.keys()]
    .map((field) => ({ field, before: before.get(field) ?? null, after: after.get(field) ?? null }))
    .filter((difference) => difference.before !== difference.after);
}

/** Latest first. The current one is there even for a starter that nobody has changed. */
async function versionsOf({ core }: KnowledgeScope, playbook: Playbook): Promise<PlaybookVersion[]> {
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
  return versions.map((version, index) => {
    const older = versions[index + 1];
    const changed = older ? differences(older.content, version.content) : [];
    return { ...version, author: authorOf(version), differences: changed };
  });
}

/** `playbook` is as it now stands: after a `conflict`, as someone else left it. */
export interface Saved {
  result: 'saved' | 'unchanged' | 'conflict';
  playbook: Playbook;
}

type Change = { change: string } & Partial<PlaybookContent>;

/** By key or name. A `UsageError` if there is none. */
export async function requirePlaybook({ core, space, cast }: KnowledgeScope, typed: string): Promise<Playbook> {
  return requireByKey('playbook', await listPlaybooks(core.store, space, cast), typed);
}

async function checked({ core, space, cast }: KnowledgeScope, script: Script): Promise<Script> {
  const archetypes = (await listArchetypes(core.store, space, cast)).map(({ key }) => key);
  return checkScript(script, cast, archetypes);
}

/** Writes the next version of `from`, unless nothing would change or someone else already has. */
async function saveVersion(scope: EditScope, from: Playbook, { change, ...changes }: Change): Promise<Saved> {
  const { core, space, cast, by } = scope;
  const content = PlaybookContent.parse({ ...from, ...changes });
  if (isDeepStrictEqual(content, PlaybookContent.parse(from))) return { result: 'unchanged', playbook: from };
  const playbook = await revisePlaybook(core, { space, cast: cast.id, key: from.key, from, content, by, change });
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

/** A changed script becomes the admin's, so that learning no longer rewrites it. */
export function rewritten(playbook: Playbook, script: Script): Partial<PlaybookContent> {
  return sameScript(playbook, script) ? {} : { ...Script.parse(script), origin: 'admin' };
}

function canaryOf(share: number, previous: Script | null): Partial<PlaybookContent> {
  if (!(share > 0 && share <= 1)) throw new UsageError("A canary's share must be over 0% and at most 100%.");
  return share === 1 ? { canary: null } : { canary: { share, previous }, pinned: false, disabled: false };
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

/** `version` is the one that the admin saw. With `share`, only that share of conversations get the new script. */
export async function savePlaybook(
  scope: EditScope,
  key: string,
  { script: given, version, share }: { script: Script; version: number; share?: number },
): Promise<Saved> {
  const [playbook, script] = await Promise.all([requirePlaybook(scope, key), checked(scope, given)]);
  if (sameScript(playbook, script)) return { result: 'unchanged', playbook };
  if (playbook.version !== version) return { result: 'conflict', playbook };
  const previous = playbook.canary ? playbook.canary.previous : Script.parse(playbook);
  const canary = share === undefined ? {} : canaryOf(share, previous);
  return saveVersion(scope, playbook, { change: 'edited', ...rewritten(playbook, script), ...canary });
}

export async function setPinned(scope: EditScope, key: string, pinned: boolean): Promise<Saved> {
  const change = pinned ? { change: 'pinned', disabled: false, canary: null } : { change: 'unpinned' };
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
    const earlier = (await versionsOf(scope, playbook)).find(({ content }) => !sameScript(content, playbook));
    const previous = playbook.canary ? playbook.canary.previous : earlier && Script.parse(earlier.content);
    // An unproven learned playbook runs only in trials, so it becomes the admin's in order to run as a canary.
    const origin = playbook.origin === 'learned' ? 'admin' : playbook.origin;
    return { change: `canary at ${percent(share)}`, origin, ...canaryOf(share, previous ?? null) };
  });
}

/** Saves an earlier version, by default the previous one, as a new version. */
export async function rollBack(scope: EditScope, key: string, version?: number): Promise<Saved> {
  const playbook = await requirePlaybook(scope, key);
  const versions = await versionsOf(scope, playbook);
  const target = version === undefined ? versions[1] : versions.find((kept) => kept.version === version);
  if (!target) {
    const range = `Its versions run from ${versions.at(-1)?.version} to ${playbook.version}.`;
    throw new UsageError(
      version === undefined
        ? `"${playbook.key}" has no earlier version.`
        : `"${playbook.key}" has no version ${version}. ${range}`,
    );
  }
  const script = await checked(scope, target.content);
  const starter = scope.cast.starters.playbooks.find((candidate) => candidate.key === playbook.key);
  const followsCast = target.content.origin === 'starter' && starter !== undefined && sameScript(starter, script);
  const origin = followsCast ? 'starter' : (rewritten(playbook, script).origin ?? playbook.origin);
  return saveVersion(scope, playbook, {
    ...target.content,
    origin,
    change: `rolled back to version ${target.version}`,
  });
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
    done: 'Pinned: it is always used where it applies, and never demoted.',
    apply: (scope, key) => setPinned(scope, key, true),
  },
  unpin: {
    description: 'Let the evidence decide on a playbook again',
    done: 'Unpinned: the evidence decides again.',
    apply: (scope, key) => setPinned(scope, key, false),
  },
  disable: {
    description: 'Stop using a playbook',
    done: 'Disabled: it is kept, and no longer used or pinned.',
    apply: (scope, key) => setDisabled(scope, key, true),
  },
  enable: {
    description: 'Use a disabled playbook again',
    done: 'Enabled.',
    apply: (scope, key) => setDisabled(scope, key, false),
  },
} satisfies Record<string, Toggle>;
