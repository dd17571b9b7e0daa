// These types import nothing, so a program needs no other package to check them, and no inner type becomes a promise.

/**
 * Where something is said. Ids are your service's own: any text of 1 to 200 characters.
 *
 * @example { space: 'acme', channel: 'general', kind: 'public' }
 */
export interface Place {
  /** A server, a workspace or a customer. Each has its own settings, memory and learning, and nothing crosses over. */
  space: string;
  /** Unique within the space. Each channel has one conversation at a time. */
  channel: string;
  /**
   * What is said in a `public` channel may be recalled all over its space; in a `private` one or a `dm`, only there.
   * An `external` one is private, has people from outside the space, and recalls nothing from the rest of it.
   * In a `dm` the cast answers every message. Elsewhere it waits to be addressed, until an admin sets another mode.
   */
  kind: 'public' | 'private' | 'dm' | 'external';
}

export interface Person {
  /** Never changes, and is unique within the space. */
  id: string;
  /** What the cast calls them. */
  name: string;
}

/** A file that comes with a message. One that is too large or cannot be read gets a notice, and rejects no call. */
export interface Attachment {
  name: string;
  /** Text, a PDF or an image of up to 25 MB, or a voice message of up to 4 MB. */
  data: Uint8Array;
  /** Such as `text/csv; charset=windows-1252`. Default: judged by the name, with text in UTF-8. */
  mediaType?: string | undefined;
  /** It is the author's own speech. With `COTERIE_TRANSCRIPTION_MODEL` set, its words count as typed. */
  voice?: boolean | undefined;
}

/** A message in a channel. Never pass on the cast's own posts. */
export interface Message {
  place: Place;
  /** Unique within the channel. A message that is delivered twice under one id is answered once. */
  id: string;
  author: Person;
  /** As a reader sees it: mentions as `@Name`, and nothing escaped. Over 40,000 characters, it gets a notice. */
  text: string;
  /** When it was said. Default: now. */
  at?: Date | undefined;
  /** The id of the message that it replies to. A reply to a persona's post addresses that persona. */
  replyTo?: string | undefined;
  /** It mentions your bot's account, which addresses the cast as a whole. Leave that mention out of `text`. */
  mentionsBot?: boolean | undefined;
  /** It mentions another person, and so is less likely to be meant for the cast. */
  mentionsPeople?: boolean | undefined;
  /** Another bot posted it. It is never answered or stored. With `Platform.history`, the cast sees it. */
  byBot?: boolean | undefined;
  attachments?: Attachment[] | undefined;
}

/** A message from further up a channel, under the id that `receive` had or would have had. */
export interface PastMessage extends Pick<Message, 'id' | 'author' | 'text' | 'replyTo' | 'byBot'> {
  at: Date;
}

/** What a channel shows at its top. */
export interface Heading {
  name?: string | undefined;
  topic?: string | undefined;
}

/** Someone who acts, and whose rights therefore matter. */
export interface Actor extends Person {
  /** They manage the space, and may run the admins' commands. Ask your service each time. Default: false. */
  admin?: boolean | undefined;
}

/** 👍 and 👎 rate a persona's post, and ❌ removes it. Others are ignored. */
export interface Reaction {
  place: Place;
  /** What `Platform.post` returned. */
  messageId: string;
  actor: Actor;
  /** The character, without a skin tone. */
  emoji: string;
  /** The person took it back. */
  removed?: boolean | undefined;
}

export interface Command {
  place: Place;
  actor: Actor;
  /** As typed, without the prefix: `export json`. */
  line: string;
  /** Give the id of the message that held it, and an `ask` that is delivered twice is answered once. */
  id?: string | undefined;
}

/** Show it only to whoever ran the command: it may hold their memories, or a sign-in link. */
export interface CommandResult {
  /** Markdown of any length. The replies that `ask` or `retry` lead to come through `Platform.post`. */
  text: string;
  files: { name: string; content: string }[];
}

export interface Persona {
  id: string;
  name: string;
  /** `#rrggbb` */
  colour: string;
  /** The persona's own picture where that has a public address, and otherwise a generated face. */
  avatarUrl: string;
}

/** One message under a persona's name. */
export interface Post {
  place: Place;
  persona: Persona;
  /** Markdown that a model wrote. Escape it for your service, and let it ping nobody. */
  text: string;
  /** An `action` is a stage direction, such as "taps the table", and is best shown in italics. */
  kind: 'reply' | 'action';
  /** The same on every attempt at this post, and different for every other post. */
  key: string;
}

/** A line from Coterie itself, such as a welcome, or why nobody could answer. */
export interface Notice {
  place: Place;
  /** Markdown */
  text: string;
  /** The id of the person whom it concerns, or null if it is for everyone there. */
  to: string | null;
}

/** The way out: how the cast's words reach your service. A call that takes over 30 s counts as failed. */
export interface Platform {
  /**
   * Up to 32 lower-case letters, digits and hyphens, such as `matrix`. Data is stored under it, so keep it.
   * On the command line, a space of yours is `--space NAME:SPACE`.
   */
  name: string;
  /**
   * Shows a post, and returns your service's id for it, by which replies and reactions find their persona.
   * A channel's posts come one at a time, in order. If this throws, or the process dies, a reply comes again with the
   * same `key`: use that as an idempotency key, and it is never shown twice.
   */
  post(post: Post): string | Promise<string>;
  /** Shows a notice. If this throws, the failure is logged and the notice is dropped. */
  notify(notice: Notice): unknown;
  /** Called with true when a persona begins to write, and with false when they have finished. */
  showTyping?(place: Place, persona: Persona, typing: boolean): unknown;
  /** Adds an emoji to a person's message, which the cast may do in place of speaking. */
  react?(place: Place, messageId: string, emoji: string): unknown;
  /** Deletes a post after an ❌ or a `retry`. Without this, the post leaves the cast's memory and stays on show. */
  removePost?(place: Place, postId: string): unknown;
  /** With `COTERIE_SPEECH_MODEL` set, gets a reply said aloud, soon after its last post. Without this, none is. */
  attachAudio?(place: Place, postId: string, audio: { data: Uint8Array; mediaType: string }): unknown;
  /**
   * A channel's latest `limit` messages, or all if there are fewer, in any order. Leave out the cast's posts and notices.
   * Give only what all its members can read. None is stored, and what was erased or opted out is never shown.
   * Without this, the cast sees its own conversations and the last 20 messages around them.
   */
  history?(place: Place, limit: number): PastMessage[] | Promise<PastMessage[]>;
  /** Called for each reply, which waits a second for it at most. */
  heading?(place: Place): Heading | Promise<Heading>;
  /** A longer reply is split at sentence ends. In UTF-16 code units, and at least 200. Default: no limit. */
  maxPostLength?: number | undefined;
  /** What people type before a command, for the texts that mention one. Default: `/`. */
  commandPrefix?: string | undefined;
  /** Only the person in `to` sees a notice. Newcomers are then welcomed one by one, not once for each channel. */
  privateNotices?: boolean | undefined;
}

/** One line of the log. It holds no secrets and no message text. */
export interface LogEntry {
  level: 'debug' | 'info' | 'warn' | 'error';
  /** ISO 8601 */
  time: string;
  /** The code and the event's name are stable, and listed in docs/operating.md. */
  code: number;
  event: string;
  msg: string;
  [detail: string]: unknown;
}

/** `AbortSignal`, also for a program that has neither Node's types nor the DOM's. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Known } }
  ? Known
  : { readonly aborted: boolean };

/** Whom a tool is being called for. */
export interface ToolCall {
  place: Place;
  /** Whose message is being answered. Check their rights here: the arguments are a model's, and prove nothing. */
  person: Person;
  /** The persona's id. */
  persona: string;
  /** Aborts when the call has taken longer than `COTERIE_TOOL_TIMEOUT`. */
  signal: Signal;
}

/** Something that a persona can do, once its file or an admin has granted it by name. */
export interface Tool {
  /** Up to 64 lower-case letters, digits and underscores. */
  name: string;
  /** For the model: what it does, and when to use it. */
  description: string;
  /** The JSON Schema of its arguments, which are checked against it. Default: it takes none. */
  parameters?: Record<string, unknown> | undefined;
  /** It changes nothing, so it runs at once, and may run twice. Otherwise it runs once, after the person has said yes. */
  readOnly?: boolean | undefined;
  /** Returns what the model is told. Of an error, it is told only the message of a `UsageError`. */
  execute(input: Record<string, unknown>, call: ToolCall): string | Promise<string>;
}

export interface CoterieOptions {
  platform: Platform;
  tools?: Tool[] | undefined;
  /**
   * The settings of `.env.example`, as text. Neither the environment nor `.env` is read: to use them, pass
   * `process.env`. A Discord or Slack token here connects that platform too, beside yours.
   */
  settings?: Readonly<Record<string, string | undefined>> | undefined;
  /** Serves the dashboard, avatars, health checks and metrics on `HOST` and `PORT`. Default: no port is opened. */
  http?: boolean | undefined;
  /** Takes the log, from `COTERIE_LOG_LEVEL` up, or else from `warn`. Default: JSON lines on stderr. */
  log?: ((entry: LogEntry) => void) | undefined;
}

/**
 * The way in. A channel's events take effect in the order of the calls, and each call resolves once its event is saved.
 * A call rejects with a `UsageError` if an argument is wrong, or after `close`.
 */
export interface Coterie {
  /** Hands over a message. The cast then decides who answers, if anyone, and replies through your `Platform`. */
  receive(message: Message): Promise<void>;
  /** Changes what is remembered of a message. It gets no second reply. */
  edit(place: Place, messageId: string, text: string): Promise<void>;
  /** Forgets a person's message, or a persona's post, that was deleted. */
  remove(place: Place, messageId: string): Promise<void>;
  react(reaction: Reaction): Promise<void>;
  /** Gives a channel's new `kind`. What was said in one that is no longer public is then recalled only there. */
  changePlace(place: Place): Promise<void>;
  /** Forgets all that was said in a channel that was deleted, and switches the cast off there. */
  removePlace(place: Place): Promise<void>;
  /**
   * Runs a chat command. A refusal or a mistake in the line is a result like any other.
   * Do offer commands: `privacy` and `forget` are how people see and erase their data.
   */
  runCommand(command: Command): Promise<CommandResult>;
  /** Resolves once all that was received in this channel has been answered, or passed over. */
  settled(place: Place): Promise<void>;
  /** Finishes the turns in progress and lets go of everything. What is still waiting is answered at the next start. */
  close(): Promise<void>;
}
