import { z } from 'zod';
import { TONES } from './cast.js';

/** How a reply was taken, and why. */
export const Feeling = z.enum([
  'helped',
  'thanked',
  /** They took it up and built on it. Only a model that reads the conversation can tell. */
  'engaged',
  'brushed-off',
  'unhelpful',
  'confusing',
  'repetitive',
  /** They do not want to hear from that persona. */
  'unwanted',
  'too-long',
  'too-short',
  'too-harsh',
  'too-soft',
]);
export type Feeling = z.infer<typeof Feeling>;

/** What a person's message showed about the replies before it. */
export const Reception = z.object({
  /** The replies' ids. */
  replies: z.array(z.string()),
  feelings: z.array(Feeling),
  /** Of the message, in characters. */
  length: z.number(),
  /** They had the same message answered again. */
  retried: z.boolean(),
});
export type Reception = z.infer<typeof Reception>;

export const REPLY_LENGTHS = ['short', 'long'] as const;

/** What one person prefers. Personas are given by id. */
export const Taste = z.object({
  favourite: z.string().nullable(),
  avoided: z.array(z.string()),
  tone: z.enum(TONES).nullable(),
  length: z.enum(REPLY_LENGTHS).nullable(),
});
export type Taste = z.infer<typeof Taste>;

/** What a person's own preferences ask of one turn. */
export const Personal = Taste.omit({ favourite: true }).extend({
  /** `leaning` is a favourite who is not certain yet, and `change` another voice after an answer that went badly. */
  speaker: z.object({ persona: z.string(), because: z.enum(['favourite', 'leaning', 'change']) }).nullable(),
  /** How they take this turn's replies is recorded. */
  observed: z.boolean(),
  reception: Reception.optional(),
});
export type Personal = z.infer<typeof Personal>;
