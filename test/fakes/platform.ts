import type { Button } from '../../src/domain/command.js';
import { PlatformError } from '../../src/domain/errors.js';
import type { Person, Place } from '../../src/domain/place.js';
import type { Platform } from '../../src/ports/platform.js';

export interface RecordedPost {
  id: string;
  place: Place;
  persona: string;
  text: string;
  kind: 'reply' | 'action';
  at: number;
  ping?: Person;
}

/** A platform that keeps what it is given, for tests of the core alone. */
export function recordingPlatform(now: () => number, traits: Partial<Platform> = {}) {
  const log = {
    posts: [] as RecordedPost[],
    removed: [] as string[],
    /** A post's `text` changes with each. */
    edits: [] as { id: string; text: string; at: number }[],
    notices: [] as { place: Place; person: string; text: string }[],
    /** Each is a post of its own, as on Slack. */
    audio: [] as { id: string; postId: string; persona: string; words: string }[],
    announcements: [] as { place: Place; text: string; buttons?: Button[] }[],
    reactions: [] as { messageId: string; emoji: string }[],
    threads: [] as { place: Place; title: string; text: string }[],
    /** Who is shown as typing right now. */
    typing: new Set<string>(),
    /** By URL, for `download`. */
    files: new Map<string, string | Uint8Array>(),
    /** What the next posts fail with. `landed` puts the post in the channel all the same. */
    failures: [] as { error: Error; landed?: boolean }[],
  };
  const platform: Platform = {
    name: 'test',
    commandPrefix: '/',
    maxPostLength: 2000,
    maxFileBytes: 10 * 1024 * 1024,
    privateNotices: false,
    inProcess: false,
    async post(place, { persona, text, kind, ping }) {
      const failure = log.failures.shift();
      const id = `p${log.posts.length + 1}`;
      if (!failure || failure.landed) log.posts.push({ id, place, persona: persona.id, text, kind, ping, at: now() });
      if (failure) throw failure.error;
      return id;
    },
    findPosts: async (place, { persona, text }, since) =>
      log.posts
        .filter(
          (post) => post.place.id === place.id && post.persona === persona.id && post.text === text && post.at >= since,
        )
        .map(({ id }) => id),
    edits: {
      async edit(_place, id, { text }) {
        if (log.removed.includes(id)) return false;
        log.posts.find((post) => post.id === id)!.text = text;
        return log.edits.push({ id, text, at: now() }) > 0;
      },
      reserve: () => true,
    },
    removePost: async (_place, id) => log.removed.push(id) > 0,
    async attachAudio(_place, postId, persona, { data }) {
      const id = `a${log.audio.length + 1}`;
      log.audio.push({ id, postId, persona: persona.id, words: Buffer.from(data).toString() });
      return id;
    },
    showTyping(_place, { id }) {
      log.typing.add(id);
      return () => log.typing.delete(id);
    },
    react: async (_place, messageId, emoji) => void log.reactions.push({ messageId, emoji }),
    notify: async (place, person, text) => void log.notices.push({ place, person, text }),
    announce: async (place, text, buttons) => void log.announcements.push({ place, text, buttons }),
    async openThread(parent, title, text) {
      const place = { ...parent, id: `thread${log.threads.length + 1}`, thread: { parent: parent.id } };
      log.threads.push({ place, title, text });
      return place;
    },
    async download({ url }) {
      const file = log.files.get(url);
      if (file === undefined) throw new PlatformError('refused', 'No such file.');
      return Buffer.from(file);
    },
    ...traits,
  };
  return { platform, ...log };
}
