import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Button } from '../../src/domain/command.js';
import { PlatformError } from '../../src/domain/errors.js';
import type { Place } from '../../src/domain/place.js';
import { channelKey, LOCAL_SPACE } from '../../src/domain/place.js';
import { HOUR } from '../../src/domain/time.js';
import type { Speech } from '../../src/ports/audio.js';
import type { Platform } from '../../src/ports/platform.js';

/** One entry in the chat. What a person `said` and an `action` are plain text, and the others Markdown. */
export interface Line {
  id: string;
  kind: 'said' | 'reply' | 'action' | 'notice';
  at: number;
  persona: string | null;
  name: string;
  text: string;
  conversation?: string | null;
  /** The names of the files that came with it. */
  files?: string[];
  /** The command that it came by, or answers. */
  command?: string;
  buttons?: Button[];
  status?: 'waiting' | 'unanswered';
  rating?: 'up' | 'down';
  /** It has been said aloud, and this process still has the audio. */
  spoken?: boolean;
}

/** `text` is their reply so far. */
export type Typing = { type: 'typing'; persona: string; on: boolean; text?: string };

export type ChatEvent =
  | { type: 'line'; line: Line }
  | Typing
  /** The history or the stage may be different now. */
  | { type: 'changed' };

/** A notice or a stage action. It is not stored, and is shown for as long as the message that it follows. */
export interface Note {
  line: Line;
  follows?: string;
}

/** Carries a channel's events to the pages that have it open, and keeps what the store does not for those that open it later. */
export interface Feed {
  send(place: Place, event: ChatEvent): void;
  /** Begins with whoever is typing. Returns the function that unsubscribes. */
  follow(place: Place, onEvent: (event: ChatEvent) => void): () => void;
  /** Oldest first. The caller may change them. */
  notes(place: Place): Set<Note>;
  /** Of the latest spoken replies, by the post's id. */
  audio: LRUCache<string, Speech>;
}

const MOST_NOTES = 50;
const MOST_AUDIO_BYTES = 32 * 1024 * 1024;

export function createFeed(): Feed {
  type Chat = { pages: Set<(event: ChatEvent) => void>; typing: Map<string, Typing>; notes: Set<Note> };
  const chats = new Map<string, Chat>();
  function chatAt(place: Place): Chat {
    const chat = chats.get(channelKey(place)) ?? { pages: new Set(), typing: new Map(), notes: new Set() };
    chats.set(channelKey(place), chat);
    return chat;
  }

  return {
    send(place, event) {
      const { pages, typing, notes } = chatAt(place);
      if (event.type === 'typing') event.on ? typing.set(event.persona, event) : typing.delete(event.persona);
      if (event.type === 'line' && event.line.kind !== 'reply') notes.add({ line: event.line });
      for (const note of [...notes].slice(0, -MOST_NOTES)) notes.delete(note);
      for (const page of pages) page(event);
    },
    follow(place, onEvent) {
      const { pages, typing } = chatAt(place);
      for (const event of typing.values()) onEvent(event);
      pages.add(onEvent);
      return () => pages.delete(onEvent);
    },
    notes: (place) => chatAt(place).notes,
    audio: new LRUCache({
      maxSize: MOST_AUDIO_BYTES,
      sizeCalculation: ({ data }) => data.length,
      ttl: HOUR,
      ttlAutopurge: true,
    }),
  };
}

export const WEB = 'web';
export const NOTICE = { kind: 'notice', persona: null, name: 'Coterie' } as const;

/** Each person has a channel of their own. */
export function webPlace(person: string): Place {
  return { platform: WEB, space: LOCAL_SPACE, id: `${WEB}:${person}`, kind: 'private' };
}

export function webPlatform(feed: Feed): Platform {
  function show(place: Place, line: Omit<Line, 'id' | 'at'>): string {
    const id = randomUUID();
    feed.send(place, { type: 'line', line: { ...line, id, at: Date.now() } });
    return id;
  }

  async function announce(place: Place, text: string, buttons?: Button[]): Promise<undefined> {
    show(place, { ...NOTICE, text, buttons });
  }

  return {
    name: WEB,
    commandPrefix: '/',
    maxPostLength: Number.MAX_SAFE_INTEGER,
    maxFileBytes: Number.MAX_SAFE_INTEGER,
    privateNotices: true,
    inProcess: true,
    showsCardPictures: true,

    post: async (place, { kind, persona, text }) =>
      show(place, { kind, persona: persona.id, name: persona.name, text }),
    // A page shows what the store holds, so a reply that is posted again replaces the first.
    findPosts: async () => [],
    async removePost(place) {
      feed.send(place, { type: 'changed' });
      return true;
    },
    async attachAudio(place, postId, _persona, speech): Promise<undefined> {
      feed.audio.set(postId, speech);
      feed.send(place, { type: 'changed' });
    },
    showTyping(place, { id: persona }) {
      feed.send(place, { type: 'typing', persona, on: true });
      return () => feed.send(place, { type: 'typing', persona, on: false });
    },
    showDraft: (place, { id: persona }, text) => feed.send(place, { type: 'typing', persona, on: true, text }),
    react: (place, _messageId, emoji) => announce(place, emoji),
    notify: (place, _person, text) => announce(place, text),
    announce,
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', 'That file is no longer held. Attach it again.');
    },
  };
}
