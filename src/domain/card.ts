import { z } from 'zod';

export const LoreEntry = z.object({
  /** Words, phrases or `/patterns/`. One of them must have been said. */
  keys: z.array(z.string()).default([]),
  /** If there are any, one of these must have been said as well. */
  also: z.array(z.string()).default([]),
  /** It applies whatever was said. */
  always: z.boolean().default(false),
  matchCase: z.boolean().default(false),
  /** When they do not all fit, the highest stay. */
  priority: z.number().default(0),
  text: z.string(),
});
export type LoreEntry = z.infer<typeof LoreEntry>;

/** What a persona is reminded of when a subject comes up. Entries enter a prompt in this order. */
export const Lore = z.object({
  /** How many of the latest messages are searched for keys. */
  depth: z.number().default(4),
  /** Null leaves it to the prompt's own budget. */
  tokens: z.number().nullable().default(null),
  entries: z.array(LoreEntry).default([]),
});
export type Lore = z.infer<typeof Lore>;

/** The bulk of a character card that a space imported, kept out of the space's row, which every turn reads. */
export const StoredCard = z.object({
  /** Random, because it is part of the picture's public address. A row never changes. */
  id: z.string(),
  space: z.string(),
  voice: z.string(),
  lore: Lore.nullable(),
  /** A small PNG, in base64. */
  picture: z.string().nullable(),
  /** The card's JSON as it came, with whatever Coterie does not use. */
  original: z.string(),
});
export type StoredCard = z.infer<typeof StoredCard>;
