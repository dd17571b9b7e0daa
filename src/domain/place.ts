import { z } from 'zod';

/** The space of the terminal. */
export const LOCAL_SPACE = 'local';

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
});
export type Place = z.infer<typeof Place>;

export const Person = z.object({ id: z.string(), name: z.string() });
export type Person = z.infer<typeof Person>;

/** A person who asks for something, with what the platform says of their rights at this moment. */
export interface Actor extends Person {
  /** Manage Server on Discord, admin or owner on Slack, and anyone in a space that is theirs alone. */
  managesSpace: boolean;
  roles: string[];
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
