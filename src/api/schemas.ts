import { z } from 'zod';
import { UsageError } from '../domain/errors.js';

const OWN_NAMES = ['discord', 'slack', 'terminal', 'web', 'local'];

export const Id = z.string().min(1).max(200);
export const Text = z.string();
const Callback = z.custom((value) => typeof value === 'function', 'must be a function');

export const Place = z.object({
  // `NAME:dm` is how the core knows the spaces that belong to one person.
  space: Id.refine((space) => space !== 'dm', 'is reserved: use another id'),
  channel: Id,
  kind: z.enum(['public', 'private', 'dm', 'external']),
});

const Person = z.object({ id: Id, name: z.string().trim().min(1).max(200) });
const Actor = Person.extend({ admin: z.boolean().default(false) }).transform(({ admin, ...person }) => ({
  ...person,
  managesSpace: admin,
  roles: [],
}));

const Attachment = z.object({
  name: z.string().min(1).max(255),
  data: z.instanceof(Uint8Array, { error: 'must be a Uint8Array or a Buffer' }),
  mediaType: z.string().max(255).optional(),
  voice: z.boolean().optional(),
});

export const Message = z.object({
  place: Place,
  id: Id,
  author: Person,
  text: Text,
  at: z.date().optional(),
  replyTo: Id.optional(),
  mentionsBot: z.boolean().optional(),
  mentionsPeople: z.boolean().optional(),
  byBot: z.boolean().optional(),
  attachments: z.array(Attachment).max(100).optional(),
});

export const PastMessages = z.array(
  Message.pick({ id: true, author: true, text: true, replyTo: true, byBot: true }).extend({ at: z.date() }),
);

export const Heading = z.object({ name: Text.optional(), topic: Text.optional() });

export const Reaction = z.object({
  place: Place,
  messageId: Id,
  actor: Actor,
  emoji: Text,
  removed: z.boolean().optional(),
});

export const Command = z.object({ place: Place, actor: Actor, line: Text, id: Id.optional() });

export const Options = z.strictObject({
  platform: z.object({
    name: z
      .string()
      .regex(/^[a-z][a-z\d-]{0,31}$/, 'must be up to 32 lower-case letters, digits and hyphens')
      .refine((name) => !OWN_NAMES.includes(name), "is taken by one of Coterie's own"),
    post: Callback,
    notify: Callback,
    showTyping: Callback.optional(),
    react: Callback.optional(),
    removePost: Callback.optional(),
    attachAudio: Callback.optional(),
    history: Callback.optional(),
    heading: Callback.optional(),
    maxPostLength: z.int().min(200).optional(),
    commandPrefix: z.string().max(32).optional(),
    privateNotices: z.boolean().optional(),
  }),
  tools: z
    .array(
      z.object({
        name: z.string().regex(/^[a-z][a-z\d_]{0,63}$/, 'must be up to 64 lower-case letters, digits and underscores'),
        description: z.string().min(1).max(1024),
        parameters: z.record(z.string(), z.unknown()).optional(),
        readOnly: z.boolean().optional(),
        execute: Callback,
      }),
    )
    .optional(),
  // A copy, because `process.env` is no plain object.
  settings: z
    .looseObject({})
    .pipe(z.record(z.string(), z.string('must be text, as in .env').optional()))
    .default({}),
  http: z.boolean().default(false),
  log: Callback.optional(),
});

/** The value as the schema reads it, or an error that names each field that is wrong. */
export function checked<Schema extends z.ZodType>(name: string, schema: Schema, value: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new UsageError(error.issues.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`).join('\n'));
}
