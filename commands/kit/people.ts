import { UsageError } from '../../src/domain/errors.js';
import { SECOND } from '../../src/domain/time.js';
import { plain } from '../../src/text/format.js';
import { ifWithin } from '../../src/util/async.js';
import type { Context } from './command.js';

/** In the terminal, a person's id is their name in lower case. Elsewhere a typed `@name` would match nobody. */
export function idOf({ platform }: Context, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  if (platform.inProcess) return typed.replace(/^@/, '').toLowerCase();
  if (/^[\w-]+$/.test(typed)) return typed;
  throw new UsageError(`"${typed}" is not an id. Type @ and pick from the list, or paste the id.`);
}

/** A list with one id added and another taken out, either of which may be missing. */
export function amended(ids: readonly string[], add: string | undefined, remove: string | undefined): string[] {
  return [...new Set(add ? [...ids, add] : ids)].filter((id) => id !== remove);
}

function labelled(id: string, name: string | undefined): string {
  return name ? `${plain(name)} (\`${id}\`)` : `\`${id}\``;
}

/** Their ids, with their names where they have spoken in this space. Mentions are avoided, so nobody is pinged. */
export async function describePeople({ core, space }: Context, ids: readonly string[]): Promise<string> {
  const described = ids.map(async (person) => {
    const latest = { orderBy: ['storedAt'], descending: true, limit: 1 } as const;
    const [message] = await core.store.messages.find({ space: space.id, person, persona: null }, latest);
    return labelled(person, message?.authorName);
  });
  return (await Promise.all(described)).join(', ') || 'nobody';
}

/** Their ids, with their names where the platform gives them promptly. */
export async function describeRoles({ platform, place }: Context, ids: readonly string[]): Promise<string> {
  if (ids.length === 0) return 'none';
  const names = platform.roleNames && (await ifWithin(SECOND, platform.roleNames(place)).catch(() => undefined));
  return ids.map((id) => labelled(id, names?.get(id))).join(', ');
}
