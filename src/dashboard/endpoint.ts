import { z } from 'zod';
import type { WebChat } from '../../adapters/web/chat.js';
import type { Core } from '../core/core.js';
import type { Cast } from '../domain/cast.js';
import { CoterieError, UsageError } from '../domain/errors.js';
import type { Actor } from '../domain/place.js';
import type { Space } from '../domain/space.js';
import type { EditScope } from '../features/learning/admin/input.js';

/** What the process that serves the dashboard gives it. */
export interface Site {
  core: Core;
  queues: readonly string[];
  /** Null after a simulation, where there is no model to talk to. */
  chat: WebChat | null;
}

/** One request by someone who is signed in. The space is their session's, and never the request's. */
export interface Visit extends Site {
  actor: Actor;
  space: Space;
}

export interface Endpoint<Input = never, Output = unknown> {
  /** Only its type is used, by the page. */
  readonly input?: Input;
  run(visit: Visit, input: unknown): Promise<Output>;
}

/** A request that is turned down, with words for the person who made it. */
export class Refusal extends CoterieError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  throw new UsageError(error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`)[0]);
}

export function endpoint<Schema extends z.ZodType, Output>(
  schema: Schema,
  run: (visit: Visit, input: z.output<Schema>) => Promise<Output>,
): Endpoint<z.input<Schema>, Output> {
  return { run: async (visit, input) => run(visit, checked(schema, input)) };
}

export const InCast = z.object({ cast: z.string() });
export type InCast = z.infer<typeof InCast>;

const Upload = InCast.extend({ name: z.string(), file: z.instanceof(Buffer, { error: 'is empty.' }) });

/** A larger file is refused before it is read. */
export function upload<Output>(
  bytes: number,
  run: (visit: Visit, input: z.infer<typeof Upload>) => Promise<Output>,
): Endpoint<z.infer<typeof Upload>, Output> & { bytes: number } {
  return { bytes, ...endpoint(Upload, run) };
}

/** As the visitor's space has edited it. An unknown name is refused, or a change would land in the default cast. */
export async function castOf({ core, space }: Visit, { cast }: InCast): Promise<Cast> {
  if (core.casts.original(cast).id !== cast) throw new Refusal(404, 'That cast is not on offer. Reload the page.');
  return core.casts.of(space, cast);
}

export async function libraryOf(visit: Visit, input: InCast): Promise<EditScope> {
  const { core, space, actor } = visit;
  return { core, space: space.id, cast: await castOf(visit, input), by: { id: actor.id, name: actor.name } };
}
