import type { Answer, CommandCall, CommandSpec, Suggestion } from '../domain/command.js';
import type { Upload } from '../domain/files.js';
import type { Attachment, Edit } from '../domain/message.js';
import type { Actor, Person, Place } from '../domain/place.js';

/** A person's message. Adapters never pass on a bot's, the cast's own included. */
export interface Incoming {
  place: Place;
  id: string;
  author: Person;
  /** As a reader sees it: mentions as `@Name`, nothing escaped, and without the mention of the bot. */
  text: string;
  at: number;
  /** The id of the message that it replies to. */
  replyTo?: string;
  mentionsBot?: boolean;
  /** It mentions a person other than its author. */
  mentionsPeople?: boolean;
  /** What is shown beside the text, such as embeds, link previews and polls, each from `embedOf`. */
  embeds?: string[];
  attachments?: Attachment[];
  /** Files that come with their content, where there is no platform to download them from. */
  uploads?: Upload[];
  /** Only in history, where a bot's posts are context. */
  byBot?: boolean;
  /** A proxy such as PluralKit posted this in place of that message. `author.id` is still the person's own. */
  reposts?: string;
  /** For a message that has been edited already. */
  editedAt?: number;
}

export function asEdit({ text, embeds, editedAt, attachments = [] }: Incoming): Edit {
  return { text, embeds, editedAt, files: attachments.map(({ name }) => name) };
}

export interface Reaction {
  place: Place;
  messageId: string;
  actor: Actor;
  /** The character, without a skin tone. */
  emoji: string;
  removed?: boolean;
}

/**
 * The way in from a chat service. Events of one channel take effect in the order of the calls, and a repeated event
 * changes nothing. Each resolves once it is saved, which may take minutes while the database is down.
 */
export interface Inbox {
  receive(message: Incoming): Promise<void>;
  edit(place: Place, messageId: string, edit: Edit): Promise<void>;
  /** For a persona's post as much as a person's message. */
  remove(place: Place, messageId: string): Promise<void>;
  /** Someone has begun to type, perhaps the rest of what they have just said. */
  typing(place: Place, personId: string): Promise<void>;
  react(reaction: Reaction): Promise<void>;
  /** Who can read these channels may have changed. A message says so too, but none may ever come. */
  changePlaces(places: Place[]): Promise<void>;
  /** A channel or a thread has been deleted. */
  removePlace(place: Place): Promise<void>;
  /** Events may have been missed. `hasLeft` tells which of the platform's spaces have removed the bot meanwhile. */
  reconnected(platform: string, hasLeft: (space: string) => boolean): Promise<void>;
  /** The bot is in this space, and may have missed events there. */
  joined(space: string): Promise<void>;
  /** The space has removed the bot. */
  left(space: string): Promise<void>;

  readonly commands: readonly CommandSpec[];
  /** Never throws: a refusal or a failure is an answer too. */
  run(call: CommandCall): Promise<Answer>;
  /** Completions for an option, at most 25. Never throws. */
  suggest(call: CommandCall, option: string, typed: string): Promise<Suggestion[]>;

  /** The time after which messages here may have been missed. Undefined where there is nothing to catch up on. */
  missedSince(place: Place): Promise<number | undefined>;
  /** The places of a platform that were in use lately, latest first. */
  recentPlaces(platform: string, limit: number): Promise<Place[]>;
}
