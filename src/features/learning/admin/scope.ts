import { randomUUID } from 'node:crypto';
import type { Core } from '../../../core/core.js';
import type { Cast } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { suggest } from '../../../domain/fields.js';
import { oneLine, toId } from '../../../domain/names.js';
import type { Person } from '../../../domain/place.js';
import type { KnowledgeEdit } from '../schemas.js';

/** What one space knows with one of its casts. */
export interface Library {
  core: Pick<Core, 'store' | 'clock'>;
  space: string;
  cast: Cast;
}

/** The caller has checked that `by` is an admin of the space. */
export interface Editing extends Library {
  by: Person;
}

const MOST_OFFERED = 25;
const LONGEST_QUOTED = 64;
const EDITS_SHOWN = 50;

/** The row with this key or, if only one has it, this name. */
export function pick<Row extends { key: string; name?: string }>(kind: string, rows: Row[], typed: string): Row {
  const sought = toId(typed);
  const named = rows.filter(({ name }) => name !== undefined && toId(name) === sought);
  const found = rows.find(({ key }) => toId(key) === sought) ?? (named.length === 1 ? named[0] : undefined);
  if (found) return found;
  const keys = (named.length > 1 ? named : rows).slice(0, MOST_OFFERED).map(({ key }) => key);
  const quoted = oneLine(typed).slice(0, LONGEST_QUOTED);
  const cause = named.length > 1 ? `More than one ${kind} is called` : `There is no ${kind}`;
  throw new UsageError(
    `${cause} "${quoted}". ${keys.length > 0 ? suggest(toId(quoted), keys) : 'There are none yet.'}`,
  );
}

/** One line of at most `longest` characters. */
export function requireLine(what: string, typed: string, longest: number): string {
  const line = oneLine(typed);
  if (line === '' || line.length > longest) throw new UsageError(`${what} must have 1 to ${longest} characters.`);
  return line;
}

export async function noteEdit(
  { core, space, cast, by }: Editing,
  edit: Pick<KnowledgeEdit, 'kind' | 'key' | 'change'>,
): Promise<void> {
  const who = { person: by.id, personName: by.name };
  await core.store.knowledgeEdits.put({
    id: randomUUID(),
    space,
    cast: cast.id,
    at: core.clock.now(),
    ...who,
    ...edit,
  });
}

/** What admins did to archetypes and insights, latest first. */
export function recentEdits({ core, space, cast }: Library): Promise<KnowledgeEdit[]> {
  const latest = { orderBy: ['at'], descending: true, limit: EDITS_SHOWN } as const;
  return core.store.knowledgeEdits.find({ space, cast: cast.id }, latest);
}
