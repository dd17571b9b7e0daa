import type { Mode, Pacing } from './channel.js';

/** The operator's choices. No admin can lift them. */
export interface Policy {
  pacing: Pacing;
  learning: boolean;
  /** Over all spaces. */
  dailyTokens: number | null;
  /** The part of that which one person may use. */
  personShare: number;
  /** No space keeps anything for longer. */
  maxRetentionDays: number | null;
  /** Null lifts the limit, as for piped input. */
  turnsPerMinute: number | null;
  /** The server and workspace ids served; null serves all. */
  spaces: string[] | null;
  dms: boolean;
  /** What `read_link` may reach although it is not public. */
  allowedHosts: string[];
  /** For one call of a tool. */
  toolTimeoutMs: number;
  /** How old a missed message may be and still get an answer. */
  catchUpMs: number;
  /** Overrides the mode of every channel, as `--mode` does. */
  mode: Mode | null;
  /** Where people's browsers find the dashboard. It ends with a slash. Null where none is served. */
  dashboardUrl: string | null;
  /** Null unless it has a public address. */
  privacyUrl: string | null;
}
