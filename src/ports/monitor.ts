import type { EventFields, EventName } from '../domain/events.js';

/** One line of `coterie doctor`. */
export interface Check {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  /** What was found and, unless all is well, the remedy. */
  detail: string;
  /** The spaces that the bot was found to be in. */
  spaces?: string[];
}

/** How the operator learns what is going on. Neither call waits or throws. */
export interface Monitor {
  /** Becomes a log line and feeds the metrics. */
  event(name: EventName, fields?: EventFields): void;
  /** Needs a person. Sent at most once an hour for each `cause`. */
  alert(cause: string, text: string): void;
}
