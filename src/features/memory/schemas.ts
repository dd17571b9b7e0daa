import { z } from 'zod';
import type { Table } from '../../ports/database.js';

/** What every remembered thing says of where it came from. */
const Origin = z.object({
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  /** The part of the space's memory that it is filed in. `mayRecall` settles where it is shown. */
  scope: z.string(),
  /** The channel's, when it was said. */
  readersVersion: z.number().default(0),
  /** Null for what was imported, or written by a command. */
  conversation: z.string().nullable(),
  /** Who said it, or to whom a persona said it. */
  person: z.string(),
  /** A `personaKey`, where a persona said it. */
  persona: z.string().nullable(),
  text: z.string(),
  at: z.number(),
  /** Retention counts from here. */
  storedAt: z.number(),
});

/** A message that can be recalled. It has that message's id. */
export const Memory = Origin.extend({
  authorName: z.string(),
  /** Rises through a channel's memories. */
  order: z.number(),
  /** Rises with every change that an index must follow. */
  stamp: z.number(),
  /** The id of the embedder that made `vector`. Empty while it awaits one, and null if it needs none. */
  embedder: z.string().nullable(),
  /** One signed byte for each dimension, in base64. */
  vector: z.string().nullable().default(null),
  /** False while a model has still to read it for notes. */
  noted: z.boolean(),
  /** A fact that it states has been replaced since. */
  outdated: z.boolean().default(false),
});
export type Memory = z.infer<typeof Memory>;

/** Tells every process's index of a scope that these memories have left it. */
const IndexErasure = z.object({
  id: z.string(),
  scope: z.string(),
  stamp: z.number(),
  memories: z.array(z.string()),
});
type IndexErasure = z.infer<typeof IndexErasure>;

/** A person's working context, and the facts known of them. */
export const CONTEXT_KINDS = ['focus', 'question', 'goal', 'accomplishment', 'lesson', 'preference', 'fact'] as const;
/** Those, and what a persona has told them. */
export const NOTE_KINDS = [...CONTEXT_KINDS, 'advice', 'promise'] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

export const LONGEST_NOTE = 240;

/** One short thing known of a person. */
export const Note = Origin.extend({
  kind: z.enum(NOTE_KINDS),
  /** Of notes with the same kind and topic, only the latest holds. */
  topic: z.string(),
  /** What it is erased with: the message that states it or, where a model wrote it, the conversation. */
  source: z.string().nullable(),
  /** When it was written, or last bore on a message. Fading counts from here. */
  usedAt: z.number(),
});
export type Note = z.infer<typeof Note>;

/** A note before it is given its origin. */
export type NewNote = Pick<Note, 'kind' | 'text'> & Partial<Pick<Note, 'topic' | 'persona'>>;

/** Two casts may each have a persona of the same id. */
export function personaKey(cast: string, persona: string): string {
  return `${cast}/${persona}`;
}

/** Stamps in a millisecond. */
export const STAMP_RATE = 1000;
let last = 0;

/** Follows the machine's clock, so that processes agree roughly, and always rises within one. */
export function nextStamp(): number {
  last = Math.max(last + 1, Date.now() * STAMP_RATE);
  return last;
}

export const TABLES = { memories: Memory, erasures: IndexErasure, notes: Note };

declare module '../../store/store.js' {
  interface Tables {
    memories: Table<Memory>;
    erasures: Table<IndexErasure>;
    notes: Table<Note>;
  }
}
