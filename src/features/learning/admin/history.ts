import { percent } from '../../../text/format.js';
import { type Playbook, PlaybookContent, type PlaybookVersion } from '../schemas.js';
import type { Library } from './scope.js';
import { describeStep, inShort } from './steps.js';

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
    ['steps', inShort(steps.map(describeStep)).join(', ')],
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
export async function versionsOf({ core }: Library, playbook: Playbook): Promise<PlaybookVersion[]> {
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
export async function playbookHistory(library: Library, playbook: Playbook): Promise<HistoryEntry[]> {
  const versions = await versionsOf(library, playbook);
  return versions.map((version, index) => {
    const older = versions[index + 1];
    const changed = older ? differences(older.content, version.content) : [];
    return { ...version, author: authorOf(version), differences: changed };
  });
}
