import { z } from 'zod';

/** A sign-in link to the dashboard, or the session that it was exchanged for. Its id is a hash of its token. */
export const Pass = z.object({
  id: z.string(),
  kind: z.enum(['link', 'session']),
  space: z.string(),
  person: z.string(),
  /** Their name and rights when they asked for the link. */
  name: z.string(),
  managesSpace: z.boolean(),
  roles: z.array(z.string()),
  readsAll: z.boolean().default(false),
  expiresAt: z.number(),
});
export type Pass = z.infer<typeof Pass>;
