import { randomUUID } from 'node:crypto';
import type { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { WebChat } from '../../adapters/web/chat.js';
import { WEB } from '../../adapters/web/platform.js';
import { commandContext } from '../../commands/dispatch.js';
import type { Command, Context } from '../../commands/shared/command.js';
import { checkArguments } from '../../commands/shared/parse.js';
import type { Core } from '../core/core.js';
import type { Cast, Persona } from '../domain/cast.js';
import type { Answer } from '../domain/command.js';
import { CoterieError, messageOf, UsageError } from '../domain/errors.js';
import { type Actor, LOCAL_SPACE, type Place } from '../domain/place.js';
import type { Space } from '../domain/space.js';
import type { EditScope } from '../features/learning/admin/input.js';
import type { ListedChannel } from '../ports/platform.js';

/** What the process that serves the dashboard provides. */
export interface Services {
  core: Core;
  queues: readonly string[];
  /** Null after a simulation, where there is no model to talk to. */
  chat: WebChat | null;
  /** By space. It has nothing where the platform cannot list them. */
  channelCache: LRUCache<string, ListedChannel[]>;
}

/** Who is signed in, and to which space. The space always comes from the session, and never from the request. */
export interface Session extends Services {
  actor: Actor;
  space: Space;
}

export interface Endpoint<Input = never, Output = unknown> {
  /** Only its type is used, by the page. */
  readonly input?: Input;
  /** The largest body that it takes. */
  bytes?: number;
  run(session: Session, input: unknown): Promise<Output>;
}

/** A refused request, with a message for the person who made it. */
export class HttpError extends CoterieError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  throw new UsageError(error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`)[0]);
}

export function endpoint<Schema extends z.ZodType, Output>(
  schema: Schema,
  run: (session: Session, input: z.output<Schema>) => Promise<Output>,
): Endpoint<z.input<Schema>, Output> {
  return { run: async (session, input) => run(session, parseInput(schema, input)) };
}

export const CastInput = z.object({ cast: z.string() });
export type CastInput = z.infer<typeof CastInput>;

const Upload = CastInput.extend({ name: z.string(), file: z.instanceof(Buffer, { error: 'is empty.' }) });

/** A larger file is refused before it is read. */
export function upload<Output>(
  bytes: number,
  run: (session: Session, input: z.infer<typeof Upload>) => Promise<Output>,
): Endpoint<z.infer<typeof Upload>, Output> & { bytes: number } {
  return { bytes, ...endpoint(Upload, run) };
}

/** The cast with this space's edits. An unknown name is refused, or a change would go to the default cast. */
export async function castOf({ core, space }: Session, { cast }: CastInput): Promise<Cast> {
  if (core.casts.idOf(space, cast) !== cast) throw new HttpError(404, 'That cast is not on offer. Reload the page.');
  return core.casts.of(space, cast);
}

export async function scopeOf(session: Session, input: CastInput): Promise<EditScope> {
  const { core, space, actor } = session;
  return { core, space: space.id, cast: await castOf(session, input), by: { id: actor.id, name: actor.name } };
}

/** A command's context as if the admin had typed in that channel, so that its readers are told of a change as usual. */
export function channelContext({ core, actor }: Session, place: Place): Promise<Context> {
  // The terminal that a local channel belongs to is another process.
  const platform = place.space === LOCAL_SPACE ? WEB : place.platform;
  try {
    core.platform(platform);
  } catch (error) {
    throw new HttpError(409, messageOf(error));
  }
  return commandContext(core, { id: randomUUID(), place: { ...place, platform }, actor, at: core.clock.now() });
}

/** For commands that concern a cast and no channel. */
export async function castContext(session: Session, input: CastInput): Promise<Context> {
  const nowhere: Place = { platform: WEB, space: session.space.id, id: 'dashboard', kind: 'private' };
  return { ...(await channelContext(session, nowhere)), cast: await castOf(session, input) };
}

/** Runs a chat command. Unlike in a chat, a `UsageError` is thrown, so that the page can tell it from success. */
export function runCommand(context: Context, command: Command, args: Record<string, string>): Promise<Answer> {
  return command.run(context, checkArguments(command.options, args));
}

/** What a page needs in order to show a persona's avatar and name. */
export interface Face {
  id: string;
  name: string;
  role: string;
  colour: string;
  muted: boolean;
  /** Also null for a picture on another site, because loading it would tell that site who is looking. */
  picture: string | null;
}

export function faceOf(cast: Cast, { id, name, role, colour, muted, avatar }: Persona): Face {
  const version = avatar && 'picture' in avatar && { v: avatar.picture };
  const address = `api/avatar?${new URLSearchParams({ cast: cast.id, persona: id, ...version })}`;
  return { id, name, role, colour, muted, picture: avatar && !('url' in avatar) ? address : null };
}

export function facesOf(cast: Cast): Face[] {
  return cast.personas.map((persona) => faceOf(cast, persona));
}
