import type { EventFields, EventName } from '../domain/events.js';

/** How the operator learns what is going on. Neither call waits or throws. */
export interface Monitor {
  /** Becomes a log line and feeds the metrics. */
  event(name: EventName, fields?: EventFields): void;
  /** Needs a person. Sent at most once an hour for each `cause`. */
  alert(cause: string, text: string): void;
}
