import { z } from 'zod';
import { Place } from '../../domain/place.js';
import type { Table } from '../../ports/database.js';

/** Something that a persona will say to a person at a set time. The row goes once it has been said. */
export const Reminder = z.object({
  /** Short enough for a button. */
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  platform: z.string(),
  place: Place,
  person: z.string(),
  personName: z.string(),
  cast: z.string(),
  persona: z.string(),
  personaName: z.string(),
  text: z.string(),
  dueAt: z.number(),
  /** The message that asked for it, and the attempt at answering it that set this. */
  source: z.string(),
  attempt: z.number(),
  /** Its time, and then the end of each attempt to post it. A worker claims it by moving this on. */
  tryAt: z.number(),
  /** When it was first sent. If that is set, it may be in the channel already. */
  sentAt: z.number().nullable().default(null),
  storedAt: z.number(),
});
export type Reminder = z.infer<typeof Reminder>;

export const TABLES = { reminders: Reminder };

declare module '../../store/store.js' {
  interface Tables {
    reminders: Table<Reminder>;
  }
}
