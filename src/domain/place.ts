import { createHash } from 'node:crypto';
import { z } from 'zod';

/** Stands for a key in rows that outlive an erasure, so that they name nobody. */
export function digest(key: string): string {
  return createHash('sha256').update(key).digest('base64url').slice(0, 22);
}

/** The space of the terminal. */
export const LOCAL_SPACE = 'local';

/** Who can read a channel, by Discord's rules. Administrators read every channel, and are left out. */
export const Readers = z.object({
  /** Someone with no role can. */
  everyone: z.boolean(),
  /** The roles that the server lets in. Absent where the channel overrides that. */
  serverRoles: z.array(z.string()).optional(),
  /** The channel's own exceptions. A person's beats a role's, and a role that is allowed beats one that is denied. */
  allowedRoles: z.array(z.string()),
  deniedRoles: z.array(z.string()),
  allowedPeople: z.array(z.string()),
  deniedPeople: z.array(z.string()),
});
export type Readers = z.infer<typeof Readers>;

/** A channel, thread or DM, as its platform knows it. It holds all that a worker needs in order to post there. */
export const Place = z.object({
  platform: z.string(),
  /** `discord:<server>`, `discord:dm:<person>`, `slack:<workspace>` or `local`. */
  space: z.string(),
  /** Unique within the space. */
  id: z.string(),
  /** An `external` channel is shared with another organisation. A thread is as private as its parent, or more so. */
  kind: z.enum(['public', 'private', 'dm', 'external']),
  /** For a thread: the channel whose settings it inherits, and the message there that it hangs from. */
  thread: z.object({ parent: z.string(), root: z.string().optional() }).optional(),
  /** Where `kind` is too coarse. Without it, all members read a `public` place, and nobody knows who reads another. */
  readers: Readers.optional(),
  /** It is age-restricted. */
  adult: z.boolean().optional(),
  /** Some of its `readers` cannot read all that was said: it is a private thread, or its history is closed. */
  sealed: z.boolean().optional(),
  /** The platform would not say who reads it. */
  unknown: z.boolean().optional(),
});
export type Place = z.infer<typeof Place>;

export const Person = z.object({ id: z.string(), name: z.string() });
export type Person = z.infer<typeof Person>;

/** A person who asks for something, with what the platform says of their rights at this moment. */
export interface Actor extends Person {
  /** Manage Server on Discord, admin or owner on Slack, and anyone in a space that is theirs alone. */
  managesSpace: boolean;
  roles: string[];
  /** They can read every channel, as a Discord administrator can. */
  readsAll?: boolean;
}

export function channelKey(place: Pick<Place, 'space' | 'id'>): string {
  return `${place.space}/${place.id}`;
}

export function parentKey(place: Place): string | undefined {
  return place.thread && channelKey({ space: place.space, id: place.thread.parent });
}

/** The key of a person's message, from its platform's id for it. */
export function messageKey(channel: string, externalId: string): string {
  return `${channel}/${externalId}`;
}

/** Posts in a thread are filed under its parent, because a reaction on Slack does not say which thread it is in. */
export function postKey(place: Place, postId: string): string {
  return messageKey(parentKey(place) ?? channelKey(place), postId);
}

export function personKey(space: string, personId: string): string {
  return `${space}/${personId}`;
}

export function spaceOf(channel: string): string {
  return channel.slice(0, channel.indexOf('/'));
}
