import { z } from 'zod';
import { STORED_SCHEMAS } from './persona-settings.js';

const { name, aliases, role, brings, muted, ...otherSettings } = z.object(STORED_SCHEMAS).partial().shape;

/** A space's own changes to one persona, or a persona that it added. Fields left out come from the cast's file. */
export const PersonaEdit = z.object({
  id: z.string(),
  /** The cast that it changes. Another cast's persona of the same id is someone else. */
  cast: z.string().default('friends'),
  /** The id of the `StoredCard` that gives an imported persona its voice, lore and picture. */
  card: z.string().optional(),
  // In the order in which `/persona show` lists them.
  name,
  aliases,
  role,
  brings,
  avatarUrl: z.string().optional(),
  /** The id of an uploaded `Picture`. */
  picture: z.string().optional(),
  ...otherSettings,
  voice: z.string().optional(),
  muted,
});
export type PersonaEdit = z.infer<typeof PersonaEdit>;

/** What a space's admins have set. A space with no row has the defaults. */
export const Space = z.object({
  id: z.string(),
  /** Counts changes, so that two admins at once lose nothing. */
  revision: z.number().default(0),
  /** Null keeps things forever. */
  retentionDays: z.number().nullable().default(90),
  dailyTokens: z.number().nullable().default(null),
  /** Null leaves the operator's limit in force. */
  turnsPerMinute: z.number().nullable().default(null),
  ignored: z.array(z.string()).default([]),
  adminPeople: z.array(z.string()).default([]),
  adminRoles: z.array(z.string()).default([]),
  /** Replaces the cast's help resources in a crisis reply. */
  resources: z.string().nullable().default(null),
  /** Null leaves these to the platform. */
  timeZone: z.string().nullable().default(null),
  language: z.string().nullable().default(null),
  personas: z.array(PersonaEdit).default([]),
  /** Its own casts, each with the id of the `CastVersion` in force. */
  casts: z.array(z.object({ id: z.string(), version: z.string() })).default([]),
});
export type Space = z.infer<typeof Space>;

/** How well the cast knows a person. */
export const Relationship = z.object({
  /** 0 to 10 */
  depth: z.number().default(0),
  /** 0 to 10 */
  vulnerability: z.number().default(0),
  /** Their usual gap between the messages of one thought, or null before there has been one. */
  burstGapMs: z.number().nullable().default(null),
  /** How many of their latest thoughts came as several messages, from 0 to 1. */
  burstShare: z.number().default(0),
  /** No longer read. Rows of release 0.1 have it. */
  lastMessageAt: z.number().optional(),
});
export type Relationship = z.infer<typeof Relationship>;

/** A person in one space. Its id is a `personKey`. */
export const Member = z.object({
  id: z.string(),
  space: z.string(),
  person: z.string(),
  bond: Relationship.prefault({}),
  /** Nothing of theirs outlives a conversation, and nothing is learned from them. */
  optedOut: z.boolean().default(false),
  welcomed: z.boolean().default(false),
});
export type Member = z.infer<typeof Member>;
