import { z } from 'zod';

/** Named counts that many workers add to at once. */
export const Tally = z.object({
  id: z.string(),
  /** When it may be deleted; null keeps it. */
  expiresAt: z.number().nullable(),
  counts: z.record(z.string(), z.number()).default({}),
});
export type Tally = z.infer<typeof Tally>;

/** Records that something was done, so that no process does it again before `expiresAt`. */
export const Mark = z.object({ id: z.string(), at: z.number(), expiresAt: z.number().nullable() });
export type Mark = z.infer<typeof Mark>;

/** A job that has been failing. It is kept in the store, so it outlives the loss of the queue. */
export const Failure = z.object({
  id: z.string(),
  queue: z.string(),
  key: z.string(),
  attempts: z.number(),
  firstAt: z.number(),
  retryAt: z.number(),
  setAside: z.boolean(),
  error: z.string(),
});
export type Failure = z.infer<typeof Failure>;

/** A sign-in link to the dashboard, or the session that it was exchanged for. Its id is a hash of its token. */
export const DashboardToken = z.object({
  id: z.string(),
  /** `operator` signs nobody in. It says whom the command line last gave a link to the web chat. */
  kind: z.enum(['link', 'session', 'operator']),
  space: z.string(),
  person: z.string(),
  /** Their name and rights when they asked for the link. */
  name: z.string(),
  managesSpace: z.boolean(),
  roles: z.array(z.string()),
  readsAll: z.boolean().default(false),
  expiresAt: z.number(),
});
export type DashboardToken = z.infer<typeof DashboardToken>;
