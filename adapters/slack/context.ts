import type { Inbox } from '../../src/ports/inbox.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Lanes } from '../../src/util/async.js';
import type { Api } from './api.js';
import type { Directory } from './directory.js';

/** What the receiving side works with. */
export interface Context {
  api: Api;
  directory: Directory;
  inbox: Inbox;
  lanes: Lanes;
  /** The bot's user id. */
  botId: string;
  monitor: Monitor;
}

/** Takes one payload from either transport, and calls `ack` unless Slack should send it again. Never rejects. */
export type Dispatch = (body: unknown, ack: () => Promise<void>) => Promise<void>;
