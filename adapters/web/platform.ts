import { randomUUID } from 'node:crypto';
import { PlatformError } from '../../src/domain/errors.js';
import type { Place } from '../../src/domain/place.js';
import { channelKey, LOCAL_SPACE } from '../../src/domain/place.js';
import type { Platform } from '../../src/ports/platform.js';

/** One entry in the chat. What a person `said` and an `action` are plain text, and the others Markdown. */
export interface Line {
  id: string;
  kind: 'said' | 'reply' | 'action' | 'notice';
  at: number;
  persona: string | null;
  name: string;
  text: string;
  /** The names of the files that came with it. */
  files?: string[];
}

export type ChatEvent =
  | { type: 'line'; line: Line }
  /** `text` is their reply so far. */
  | { type: 'typing'; persona: string; on: boolean; text?: string }
  /** The history or the stage may be different now. */
  | { type: 'changed' };

/** Carries a channel's events to the pages that have it open. Replies are also in the store, for those that do not. */
export interface Feed {
  send(place: Place, event: ChatEvent): void;
  /** Returns the function that unsubscribes. */
  follow(place: Place, onEvent: (event: ChatEvent) => void): () => void;
}

export function createFeed(): Feed {
  const pages = new Set<{ channel: string; onEvent: (event: ChatEvent) => void }>();
  return {
    send(place, event) {
      for (const page of pages) if (page.channel === channelKey(place)) page.onEvent(event);
    },
    follow(place, onEvent) {
      const page = { channel: channelKey(place), onEvent };
      pages.add(page);
      return () => pages.delete(page);
    },
  };
}

export const WEB = 'web';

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

  async function announce(place: Place, text: string): Promise<undefined> {
    show(place, { kind: 'notice', persona: null, name: 'Coterie', text });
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
      throw new PlatformError('refused', 'The web chat has no attachments. Paste the text instead.');
    },
  };
}
