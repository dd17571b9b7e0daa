import { isDeepStrictEqual } from 'node:util';
import { Script } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { toId } from '../../../domain/names.js';
import { percent } from '../../../text/format.js';
import { listArchetypes, listPlaybooks, revisePlaybook } from '../records.js';
import type { Playbook } from '../schemas.js';
import { PlaybookContent } from '../schemas.js';
import { versionsOf } from './history.js';
import { type Editing, type Library, pick } from './scope.js';
import { checkRoom, checkScript, MOST, sameScript } from './script.js';

/** `playbook` is as it now stands: after a `conflict`, as someone else left it. */
export interface Saved {
  result: 'saved' | 'unchanged' | 'conflict';
  playbook: Playbook;
}

type Change = { change: string } & Partial<PlaybookContent>;

/** By key or name. A `UsageError` if there is none. */
export async function requirePlaybook({ core, space, cast }: Library, typed: string): Promise<Playbook> {
  return pick('playbook', await listPlaybooks(core.store, space, cast), typed);
}

async function checked({ core, space, cast }: Library, script: Script): Promise<Script> {
  const archetypes = (await listArchetypes(core.store, space, cast)).map(({ key }) => key);
  return checkScript(script, cast, archetypes);
}

/** Writes the next version of `from`, unless nothing would change or someone else already has. */
async function amend(editing: Editing, from: Playbook, { change, ...changes }: Change): Promise<Saved> {
  const { core, space, cast, by } = editing;
  const content = PlaybookContent.parse({ ...from, ...changes });
  if (isDeepStrictEqual(content, PlaybookContent.parse(from))) return { result: 'unchanged', playbook: from };
  const playbook = await revisePlaybook(core, { space, cast: cast.id, key: from.key, from, content, by, change });
  if (playbook) return { result: 'saved', playbook };
  return { result: 'conflict', playbook: await requirePlaybook(editing, from.key) };
}

/** For a change that makes sense whatever someone else has just done. It never ends in a conflict. */
export async function amendLatest(
  editing: Editing,
  latest: Playbook,
  changeOf: (playbook: Playbook) => Change | Promise<Change>,
): Promise<Saved> {
  const saved = await amend(editing, latest, await changeOf(latest));
  return saved.result === 'conflict' ? amendLatest(editing, saved.playbook, changeOf) : saved;
}

/** A new script is the admin's, which puts it out of learning's reach. */
export function rewritten(playbook: Playbook, script: Script): Partial<PlaybookContent> {
  return sameScript(playbook, script) ? {} : { ...Script.parse(script), origin: 'admin' };
}

function canaryOf(share: number, previous: Script | null): Partial<PlaybookContent> {
  if (!(share > 0 && share <= 1)) throw new UsageError("A canary's share must be over 0% and at most 100%.");
  return share === 1 ? { canary: null } : { canary: { share, previous }, pinned: false, disabled: false };
}

/** Its key comes from its name. With `share`, it begins as a canary. */
export async function createPlaybook(editing: Editing, given: Script, share = 1): Promise<Playbook> {
  const { core, space, cast, by } = editing;
  const script = await checked(editing, given);
  const key = toId(toId(script.name).slice(0, MOST.key));
  if (key === '') throw new UsageError("A playbook's name needs at least one letter or digit.");
  checkRoom('playbooks', await listPlaybooks(core.store, space, cast), [key]);
  const content = PlaybookContent.parse({ ...script, origin: 'admin', ...canaryOf(share, null) });
  const revision = { space, cast: cast.id, key, from: undefined, content, by, change: 'created' };
  const isStarter = cast.starters.playbooks.some((starter) => starter.key === key);
  const created = isStarter ? undefined : await revisePlaybook(core, revision);
  if (!created) throw new UsageError(`There is already a playbook "${key}". Edit that one, or choose another name.`);
  return created;
}

/** `version` is the one that the admin saw. With `share`, only that share of conversations get the new script. */
export async function savePlaybook(
  editing: Editing,
  key: string,
  { script: given, version, share }: { script: Script; version: number; share?: number },
): Promise<Saved> {
  const [playbook, script] = await Promise.all([requirePlaybook(editing, key), checked(editing, given)]);
  if (sameScript(playbook, script)) return { result: 'unchanged', playbook };
  if (playbook.version !== version) return { result: 'conflict', playbook };
  const previous = playbook.canary ? playbook.canary.previous : Script.parse(playbook);
  const canary = share === undefined ? {} : canaryOf(share, previous);
  return amend(editing, playbook, { change: 'edited', ...rewritten(playbook, script), ...canary });
}

export async function setPinned(editing: Editing, key: string, pinned: boolean): Promise<Saved> {
  const change = pinned ? { change: 'pinned', disabled: false, canary: null } : { change: 'unpinned' };
  return amendLatest(editing, await requirePlaybook(editing, key), () => ({ ...change, pinned }));
}

export async function setDisabled(editing: Editing, key: string, disabled: boolean): Promise<Saved> {
  const change = disabled ? { change: 'disabled', pinned: false } : { change: 'enabled' };
  return amendLatest(editing, await requirePlaybook(editing, key), () => ({ ...change, disabled }));
}

/** `share` of conversations get the current script, and the rest the one before it. A share of 1 ends the canary. */
export async function setCanary(editing: Editing, key: string, share: number): Promise<Saved> {
  return amendLatest(editing, await requirePlaybook(editing, key), async (playbook) => {
    if (share === 1) return { change: 'canary ended', canary: null };
    const earlier = (await versionsOf(editing, playbook)).find(({ content }) => !sameScript(content, playbook));
    const previous = playbook.canary ? playbook.canary.previous : earlier && Script.parse(earlier.content);
    // Only as the admin's is a learned script used before it has earned its place.
    const origin = playbook.origin === 'learned' ? 'admin' : playbook.origin;
    return { change: `canary at ${percent(share)}`, origin, ...canaryOf(share, previous ?? null) };
  });
}

/** Makes an earlier version, by default the one before this, the next. */
export async function rollBack(editing: Editing, key: string, version?: number): Promise<Saved> {
  const playbook = await requirePlaybook(editing, key);
  const versions = await versionsOf(editing, playbook);
  const target = version === undefined ? versions[1] : versions.find((kept) => kept.version === version);
  if (!target) {
    const range = `Its versions run from ${versions.at(-1)?.version} to ${playbook.version}.`;
    throw new UsageError(
      version === undefined
        ? `"${playbook.key}" has no earlier version.`
        : `"${playbook.key}" has no version ${version}. ${range}`,
    );
  }
  const script = await checked(editing, target.content);
  const starter = editing.cast.starters.playbooks.find((candidate) => candidate.key === playbook.key);
  const followsCast = target.content.origin === 'starter' && starter !== undefined && sameScript(starter, script);
  const origin = followsCast ? 'starter' : (rewritten(playbook, script).origin ?? playbook.origin);
  return amend(editing, playbook, { ...target.content, origin, change: `rolled back to version ${target.version}` });
}
