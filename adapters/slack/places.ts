import type { Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';

/** Where a place is in Slack's terms, ready to spread into a call. */
export interface Address {
  channel: string;
  thread_ts?: string;
}

export function addressOf({ id, thread }: Place): Address {
  return thread ? { channel: thread.parent, thread_ts: thread.root } : { channel: id };
}

/** The thread under the message `root` of a channel or, with no root, the channel itself. */
export function inThread(channel: Place, root: string | undefined): Place {
  return root ? { ...channel, id: `${channel.id}-${root}`, thread: { parent: channel.id, root } } : channel;
}

/** A message that has replies carries its own `ts` as `thread_ts`, and still belongs to the channel. */
export function rootOf({ ts, thread_ts }: { ts: string; thread_ts?: string }): string | undefined {
  return thread_ts === ts ? undefined : thread_ts;
}

export function timeOf(ts: string): number {
  return Math.floor(Number(ts) * SECOND);
}

export function workspaceSpace(teamId: string): string {
  return `slack:${teamId}`;
}
