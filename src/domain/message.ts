import { z } from 'zod';
import { FILE_PROBLEMS } from './files.js';

export const Attachment = z.object({
  name: z.string(),
  /** For `Platform.download`. An uploaded image or recording is here itself, as a `data:` URL. */
  url: z.string(),
  mediaType: z.string().optional(),
  size: z.number(),
  /** Its alt text. */
  description: z.string().optional(),
  /** It was recorded as a voice message. */
  voice: z.boolean().optional(),
  /** The text of a text file or a PDF, once it has been read. */
  text: z.string().optional(),
  /** Set if `text` is only its start. */
  wholeLength: z.number().optional(),
  /** A voice message's words. They are in the message's text too. */
  transcript: z.string().optional(),
  /** Why an upload or a voice message could not be read. */
  problem: z.enum(FILE_PROBLEMS).optional(),
});
export type Attachment = z.infer<typeof Attachment>;

/** What was typed, and then what was spoken. */
export function withTranscripts(typed: string, attachments: Attachment[]): string {
  return [typed, ...attachments.map(({ transcript }) => transcript)].filter(Boolean).join('\n');
}

/** A message's text without its transcripts. */
export function typedIn({ text, attachments }: Pick<Message, 'text' | 'attachments'>): string {
  const spoken = withTranscripts('', attachments);
  return spoken && text.endsWith(spoken) ? text.slice(0, -spoken.length).trimEnd() : text;
}

/** A turn that a command asked for. It is answered in any mode but `off`. */
export const Request = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ask'), personas: z.array(z.string()) }),
  z.object({ kind: z.literal('roundtable'), personas: z.array(z.string()).default([]) }),
]);
export type Request = z.infer<typeof Request>;

export const READERS_UNKNOWN = -1;

/** Something said in a channel, by a person or a persona. */
export const Message = z.object({
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  platform: z.string(),
  /**
   * A person's message is `pending` until its turn is finished, or `parked` if that turn keeps failing.
   * A reply is `sending` from when it is saved until all of it is posted.
   */
  state: z.enum(['pending', 'parked', 'sending', 'done']),
  /** The platform's id of the person who wrote it or, for a reply, who is being answered. */
  person: z.string(),
  /** Null when a person wrote it. */
  persona: z.string().nullable().default(null),
  authorName: z.string(),
  text: z.string(),
  /** What is shown beside the text, such as embeds, link previews and polls. It addresses nobody. */
  embeds: z.array(z.string()).default([]),
  attachments: z.array(Attachment).default([]),
  /** When it was said, by the platform's clock. */
  at: z.number(),
  /** When it was saved. Retention counts from here. */
  storedAt: z.number(),
  /** A channel's history is ordered by `turn`, then `arrival`. The turn is 0 while the message is pending. */
  turn: z.number().default(0),
  arrival: z.number(),
  /** Null for talk that does not involve the cast. */
  conversation: z.string().nullable().default(null),

  /** The platform's ids of a person's message, of the one it replies to, and of the one that a proxy replaced. */
  externalId: z.string().nullable().default(null),
  replyTo: z.string().nullable().default(null),
  reposts: z.string().nullable().default(null),
  /** When the text was last edited, by the platform's clock. 0 if that is not known. */
  editedAt: z.number().default(0),
  /** The channel's `readersVersion` when it was said, or `READERS_UNKNOWN`. */
  readersVersion: z.number().default(0),
  mentionsBot: z.boolean().default(false),
  mentionsPeople: z.boolean().default(false),
  /** When its author was last seen typing, while it awaited its turn. */
  typingAt: z.number().default(0),
  request: Request.nullable().default(null),
  /** While it is being asked again: the replies that it has, and where it stood with them. */
  retried: z
    .object({ replies: z.array(z.string()), turn: z.number(), conversation: z.string().nullable(), at: z.number() })
    .nullable()
    .default(null),

  /** A reply's parts that are posted, by the platform's ids, and how many have been tried. */
  postIds: z.array(z.string()).default([]),
  partsTried: z.number().default(0),
  /** For a reply that grows by edits, until the last of them: whether the model has finished. */
  streaming: z.enum(['writing', 'written']).nullable().default(null),
  /** The cast's prepared words, not a model's. */
  prepared: z.boolean().default(false),
});
export type Message = z.infer<typeof Message>;

/** Leads from a post in a channel to its persona, and to the reply that it is part of. Its id is a `postKey`. */
export const PostLink = z.object({
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  person: z.string(),
  persona: z.string(),
  /** Null for a stage action. */
  message: z.string().nullable(),
  /** The platform's id for its audio, where that is apart from the post. */
  audio: z.string().optional(),
  storedAt: z.number(),
});
export type PostLink = z.infer<typeof PostLink>;

/** Records that a reply repeats words of something from outside its conversation, and so must go when that does. */
export const Citation = z.object({
  id: z.string(),
  space: z.string(),
  /** The reply, its conversation, and whom it answers. */
  reply: z.string(),
  conversation: z.string(),
  person: z.string(),
  /** A message's id. For a note: its source or, if it has none, its own id. */
  source: z.string(),
  sourceChannel: z.string(),
  sourceConversation: z.string().nullable(),
  sourcePerson: z.string(),
  /** Hashes of the words. */
  terms: z.array(z.number()),
  storedAt: z.number(),
});
export type Citation = z.infer<typeof Citation>;

/** A message as it is now. What is left out has not changed. */
export interface Edit {
  text?: string;
  embeds?: string[];
  /** With it, an edit that arrives after a later one changes nothing. */
  editedAt?: number;
  /** The names of the attachments that it still has. */
  files?: string[];
}
