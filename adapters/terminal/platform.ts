import { randomUUID } from 'node:crypto';
import { PlatformError } from '../../src/domain/errors.js';
import { LOCAL_SPACE, type Place } from '../../src/domain/place.js';
import type { Platform } from '../../src/ports/platform.js';
import { type Screen, unescaped } from './screen.js';

const NAME = 'terminal';

export function terminalPlace(channel = 'main'): Place {
  return { platform: NAME, space: LOCAL_SPACE, id: channel, kind: 'private' };
}

export function terminalPlatform(screen: Screen): Platform {
  return {
    name: NAME,
    commandPrefix: '/',
    maxPostLength: Number.MAX_SAFE_INTEGER,
    maxFileBytes: Number.MAX_SAFE_INTEGER,
    privateNotices: true,
    inProcess: true,
    readsLocalFiles: true,

    async post(_place, { kind, persona, text }) {
      screen[kind](persona, text);
      return randomUUID();
    },
    // What an earlier run printed is no longer in front of anyone.
    findPosts: async () => [],
    removePost: async () => false,
    showTyping: (_place, persona) => screen.typing(persona),
    react: async (_place, _messageId, emoji) => screen.reaction(emoji),
    notify: async (_place, _person, text) => screen.notice(unescaped(text)),
    announce: async (_place, text) => screen.notice(unescaped(text)),
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', 'The terminal has no attachments. Paste the text instead.');
    },
  };
}
