import type { Persona } from '../domain/cast.js';
import type { Button } from '../domain/command.js';
import type { Attachment, Edit } from '../domain/message.js';
import type { Person, Place } from '../domain/place.js';
import type { Speech } from './audio.js';
import type { Incoming } from './inbox.js';

/** One message under a persona's name. */
export interface Post {
  /** The same on every attempt at this post, and different for every other post. */
  key: string;
  persona: Persona;
  /** Markdown of at most `maxPostLength`. Nobody may be pinged by it. */
  text: string;
  /** A stage action ("taps the table") is shown in italics. */
  kind: 'reply' | 'action';
  /** The one person whom it notifies, by a mention before its text. Only a reminder has one. */
  ping?: Person;
}

/** The latest `least` messages and, past those, any that are later than `since`, up to `most` in all. */
export interface HistoryRange {
  least: number;
  since: number;
  most: number;
}

/** What a channel shows at its top. A thread's `name` is its title, and its `topic` is its channel's. */
export interface Heading {
  name?: string;
  topic?: string;
  /** For a thread. */
  parentName?: string;
}

export interface ListedChannel {
  place: Place;
  name: string;
  /** What keeps the cast from working there, for an admin to read. */
  problem?: string;
}

/**
 * The way out to a chat service. It needs no connection that receives events, so any worker can use it.
 * Calls wait out rate limits, and fail with a `PlatformError`.
 */
export interface Platform {
  readonly name: string;
  /** What comes before a command's name here: `/` or `/coterie `. */
  readonly commandPrefix: string;
  /** In UTF-16 code units, leaving room for whatever the adapter adds. */
  readonly maxPostLength: number;
  readonly maxFileBytes: number;
  /** Whether only the person concerned sees a notice. */
  readonly privateNotices: boolean;
  /** Its channels exist in this process alone, as a terminal's do, so their turns are not queued for other workers. */
  readonly inProcess: boolean;
  /** Whoever types here is at this machine, and so may name a file on it. */
  readonly readsLocalFiles?: boolean;
  /** It can show a picture that has no web address. */
  readonly showsCardPictures?: boolean;
  /** Where it hosts the pictures that spaces uploaded: deletes all but those whose ids are `stored`. */
  keepPictures?(stored: () => Promise<string[]>): Promise<void>;

  /** Returns the platform's id for the post. It never sends again after an `unsure` failure: the caller looks first. */
  post(place: Place, post: Post, signal?: AbortSignal): Promise<string>;
  /** The ids of posts made since that time which could be this one, oldest first. */
  findPosts(place: Place, post: Post, since: number): Promise<string[]>;
  /** Where a reply can grow by edits while it is being written. */
  edits?: {
    /** Safe to repeat. False if the post has been deleted. */
    edit(place: Place, postId: string, post: Post, signal?: AbortSignal): Promise<boolean>;
    /** Takes room in the rate limit for an edit that could be left out. False if there is none now. */
    reserve(): boolean;
  };
  /** Where a reply so far can be shown without posting it. It goes with the post, or when the typing ends. */
  showDraft?(place: Place, persona: Persona, text: string): void;
  /** Puts a reply's audio beside its post. Where it is not part of the post, this returns an id that `removePost` takes. */
  attachAudio?(place: Place, postId: string, persona: Persona, speech: Speech): Promise<string | undefined>;
  /** False where the platform does not allow it. */
  removePost(place: Place, postId: string): Promise<boolean>;
  /** Shows that a reply to that message is being written, until the returned function is called. Never throws. */
  showTyping(place: Place, persona: Persona, messageId: string | null): () => void;
  /** `emoji` is the character. */
  react(place: Place, messageId: string, emoji: string): Promise<void>;
  /** A line from Coterie itself for one person, in Markdown. */
  notify(place: Place, personId: string, text: string): Promise<void>;
  /** A line from Coterie itself for everyone there, in Markdown. Where people can delete it, this returns its id. */
  announce(place: Place, text: string, buttons?: Button[]): Promise<string | undefined>;
  /** Opens a thread in a channel and says `text` in it. Undefined where there are no threads. */
  openThread(place: Place, title: string, text: string): Promise<Place | undefined>;
  /** What its members call a space. */
  spaceName?(space: string): Promise<string | undefined>;
  /** A space's channels, without their threads, also those where the cast has never been. */
  listChannels?(space: string): Promise<ListedChannel[]>;
  /**
   * What people and other bots have said there, without Coterie's own posts. A thread's includes its root, whose place
   * is the parent channel. `more` if there are older messages. It throws where the bot may not read the history.
   */
  history?(place: Place, range: HistoryRange): Promise<{ messages: Incoming[]; more: boolean }>;
  /** One message of that history. */
  fetchMessage?(place: Place, id: string): Promise<Incoming | undefined>;
  /** Called for every reply, so it should seldom have to ask. */
  heading?(place: Place): Promise<Heading>;
  /** The person's own time zone, and the language that is set for them or their space, where the platform knows. */
  localeOf?(place: Place, personId: string): Promise<{ timeZone?: string; language?: string }>;
  /** What people call the roles of that place's space, by id. */
  roleNames?(place: Place): Promise<Map<string, string>>;
  /**
   * Which of these messages are still in the place, as they are now, or `deleted` if the place itself is gone.
   * It throws unless it is sure. Only a platform whose events can be missed has it.
   */
  lookUp?(place: Place, ids: string[]): Promise<Map<string, Edit> | 'deleted'>;
  /** The place as it is right now, where not every change to it is an event. */
  describe?(place: Place): Promise<Place>;
  /** Whether that person, or anyone else who reads the place, is a guest who cannot read the space's public channels. */
  hasGuests?(place: Place, personId?: string): Promise<boolean>;
  /** Whether a person belongs to a space, where DMs belong to none. */
  isMember?(space: string, personId: string): Promise<boolean>;
  /** The caller has checked its size. */
  download(attachment: Attachment): Promise<Uint8Array>;
}
