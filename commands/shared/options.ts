import { readFile, stat } from 'node:fs/promises';
import { findPersona, handleOf } from '../../src/cast/names.js';
import type { Cast, Persona } from '../../src/domain/cast.js';
import { messageOf, PlatformError, UsageError } from '../../src/domain/errors.js';
import { SECOND } from '../../src/domain/time.js';
import { plain } from '../../src/text/format.js';
import { inEnglish, noSuch, WordedError } from '../../src/text/messages.js';
import { ifWithin } from '../../src/util/async.js';
import type { Context, Option } from './command.js';

// Options that name a persona, a person, a role or a file.

export const PERSONA_OPTION = {
  name: 'persona',
  description: inEnglish('command.persona'),
  type: 'word',
  required: true,
  suggest: (cast: Cast) =>
    cast.personas.map((persona) => ({ label: `${persona.name} (${persona.role})`, value: handleOf(cast, persona) })),
} as const satisfies Option;

export function requirePersona(cast: Cast, typed: string): Persona {
  const persona = findPersona(cast, typed) ?? findPersona(cast, typed.replace(/[,:]$/, ''));
  if (persona) return persona;
  const ids = cast.personas.map(({ id }) => id);
  if (ids.length === 0) throw new WordedError((t) => t('refusal.nobodyHere'));
  throw noSuch('ask.noSuchPersona', typed.slice(0, 80), ids);
}

/** Names separated by commas or, where each is one word, by spaces. */
export function requirePersonas(cast: Cast, typed: string): Persona[] {
  const parts = typed.split(/[,;、]/).map((part) => part.trim());
  const names = parts.flatMap((part) => (findPersona(cast, part) ? part : part.split(/\s+/)));
  return [
    ...new Set(names.filter((name) => name && !/^(and|&)$/i.test(name)).map((name) => requirePersona(cast, name))),
  ];
}

/** A name with a space in it, typed without quotes, spills into the text that follows: `ask kofi mensah why?` */
export function personaAndText(cast: Cast, first: string, text: string): { persona: Persona; text: string } {
  const words = text.split(' ', 3);
  for (let count = words.length; count > 0; count--) {
    const spilled = words.slice(0, count).join(' ');
    const persona = findPersona(cast, `${first} ${spilled.replace(/[,:]$/, '')}`);
    if (persona) return { persona, text: text.slice(spilled.length).trim() };
  }
  return { persona: requirePersona(cast, first), text };
}

/** Someone who has left the cast is shown by their id. */
export function nameOf(cast: Cast, id: string): string {
  return cast.personas.find((persona) => persona.id === id)?.name ?? id;
}

/** In the terminal, a person's id is their name in lower case. Elsewhere a typed `@name` would match nobody. */
export function requireId({ platform }: Context, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  if (platform.inProcess) return typed.replace(/^@/, '').toLowerCase();
  if (/^[\w-]+$/.test(typed)) return typed;
  throw new UsageError(`"${typed}" is not an id. Type @ and pick from the list, or paste the id.`);
}

/** A list with one id added and another taken out, either of which may be missing. */
export function addAndRemove(ids: readonly string[], add: string | undefined, remove: string | undefined): string[] {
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

/** The file that came with a command. Check its size first. */
export async function download({ core, platform }: Context, upload: NonNullable<Context['upload']>): Promise<Buffer> {
  try {
    return Buffer.from(await platform.download(upload));
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    core.monitor.event('platformProblem', { platform: platform.name, cause: error.message });
    throw new UsageError('That file could not be fetched. Upload it again.');
  }
}

export function howToSend(command: string, what = 'it'): string {
  return `On Discord, attach ${what} as \`file\`. On Slack, share it in a message that says \`@Coterie /${command}\`. In the terminal, give its path. In a browser, use the dashboard.`;
}

/** The file that came with a command or, at a terminal, the one at `path`. `checkSize` throws before it is read. */
export async function fileGiven(
  context: Context,
  path: string | undefined,
  checkSize: (file: { name: string; size: number }) => void,
): Promise<Buffer | undefined> {
  const { platform, upload } = context;
  if (upload) {
    checkSize(upload);
    return download(context, upload);
  }
  if (!path || !platform.readsLocalFiles) return undefined;
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Check the path and its permissions.`);
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile()) throw new UsageError(`${path} is not a file.`);
  checkSize({ name: path, size: found.size });
  return readFile(path).catch(unreadable);
}
