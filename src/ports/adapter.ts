import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Place } from '../domain/place.js';
import type { Inbox } from './inbox.js';
import type { Check } from './monitor.js';
import type { Platform } from './platform.js';

/** A connection that receives a platform's events. */
export interface Listener {
  /** Whether messages can arrive right now. */
  connected(): boolean;
  /** For a platform that delivers over HTTP: middleware for Coterie's server, given the unread body. */
  http?: (request: IncomingMessage, response: ServerResponse, next: () => void) => void;
  /** Stops receiving, and waits until what has arrived is handed over. */
  close(): Promise<void>;
}

/** All that a chat service is to Coterie. */
export interface Adapter {
  readonly platform: Platform;
  /** Resolves once messages can arrive and commands are registered. A wrong setting is a `UsageError`. */
  listen(inbox: Inbox): Promise<Listener>;
  /** Tries each setting against the service. Never throws. */
  check(): Promise<Check[]>;
  /** The place for a channel's id, as an operator would copy it. */
  locate(channelId: string): Promise<Place>;
  close(): Promise<void>;
}
