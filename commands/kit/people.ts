import { UsageError } from '../../src/domain/errors.js';
import { plain } from '../../src/text/plain.js';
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

/** Their ids, with their names where they have spoken in this space. Mentions are avoided, so nobody is pinged. */
export async function describePeople({ core, space }: Context, ids: readonly string[]): Promise<string> {
  const described = ids.map(async (person) => {
    const latest = { orderBy: ['storedAt'], descending: true, limit: 1 } as const;
    const [message] = await core.store.messages.find({ space: space.id, person, persona: null }, latest);
    return message ? `${plain(message.authorName)} (\`${person}\`)` : `\`${person}\``;
  });
  return (await Promise.all(described)).join(', ') || 'nobody';
}
