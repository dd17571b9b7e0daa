import { randomUUID } from 'node:crypto';
import { PlatformError } from '../../src/domain/errors.js';
import { LOCAL_SPACE, type Place } from '../../src/domain/place.js';
import type { Platform } from '../../src/ports/platform.js';
import type { Feed, Line } from './feed.js';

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

  async function announce(place: Place, text: string): Promise<void> {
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
    react: (place, _messageId, emoji) => announce(place, emoji),
    notify: (place, _person, text) => announce(place, text),
    announce,
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', 'The web chat has no attachments. Paste the text instead.');
    },
  };
}
