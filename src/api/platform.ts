import { avatarUrl } from '../cast/avatars.js';
import type { Persona } from '../domain/cast.js';
import { messageOf, PlatformError } from '../domain/errors.js';
import type { Place } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import type { Platform } from '../ports/platform.js';
import { within } from '../util/async.js';
import { checked, Heading, Id, PastMessages } from './schemas.js';
import type * as Api from './types.js';

/** Keys are joined with `/` and `:`. Unescaped, channel `b/c` of space `a` would be channel `c` of space `a/b`. */
function escaped(id: string): string {
  return id.replace(/[%/:]/g, encodeURIComponent);
}

export function toCorePlace(platform: string, { space, channel, kind }: Api.Place): Place {
  return { platform, space: `${platform}:${escaped(space)}`, id: escaped(channel), kind };
}

export function toApiPlace({ platform, space, id, kind }: Place): Api.Place {
  return { space: decodeURIComponent(space.slice(platform.length + 1)), channel: decodeURIComponent(id), kind };
}

const CALL_TIMEOUT = 30 * SECOND;

/** A program's code may throw anything, or never return, and nothing says whether it had acted by then. */
async function attempt<Result>(call: () => Result): Promise<Awaited<Result>> {
  try {
    return await within(CALL_TIMEOUT, Promise.resolve(call()));
  } catch (cause) {
    throw new PlatformError('unsure', messageOf(cause), { cause });
  }
}

/** The core's port, made from the smaller platform that a program writes. */
export function toCorePlatform(given: Api.Platform, publicUrl: string | undefined): Platform {
  function toApiPersona(persona: Persona): Api.Persona {
    const { id, name, colour } = persona;
    return { id, name, colour, avatarUrl: avatarUrl(persona, publicUrl) };
  }

  async function notify(place: Place, to: string | null, text: string): Promise<void> {
    await attempt(() => given.notify({ place: toApiPlace(place), text, to }));
  }

  return {
    name: given.name,
    commandPrefix: given.commandPrefix ?? '/',
    maxPostLength: given.maxPostLength ?? Number.MAX_SAFE_INTEGER,
    maxFileBytes: Number.MAX_SAFE_INTEGER,
    privateNotices: given.privateNotices ?? false,
    inProcess: false,
    showsCardPictures: publicUrl !== undefined,

    async post(place, { persona, text, kind, key }) {
      const id = await attempt(() =>
        given.post({ place: toApiPlace(place), persona: toApiPersona(persona), text, kind, key }),
      );
      if (Id.safeParse(id).success) return id;
      // It has been shown, so another attempt would only show it again.
      throw new PlatformError('refused', `The "post" of ${given.name} must return the post's id, as text.`);
    },
    // The program's own `post` recognises a repeat by its key.
    findPosts: async () => [],
    async removePost(place, postId) {
      await attempt(() => given.removePost?.(toApiPlace(place), postId));
      return given.removePost !== undefined;
    },
    attachAudio:
      given.attachAudio &&
      (async (place, postId, _persona, { data, mediaType }) =>
        void (await attempt(() => given.attachAudio?.(toApiPlace(place), postId, { data, mediaType })))),
    showTyping(place, persona) {
      const show = (typing: boolean): void =>
        void attempt(() => given.showTyping?.(toApiPlace(place), toApiPersona(persona), typing)).catch(() => {});
      show(true);
      return () => show(false);
    },
    react: async (place, messageId, emoji) =>
      void (await attempt(() => given.react?.(toApiPlace(place), messageId, emoji))),
    notify,
    announce: async (place, text) => void (await notify(place, null, text)),
    history:
      given.history &&
      (async (place, { least, since, most }) => {
        const limit = Number.isFinite(since) ? most : least;
        const past = checked('history', PastMessages, await attempt(() => given.history?.(toApiPlace(place), limit)));
        const messages = past.map((message) => ({ ...message, place, at: message.at.getTime() }));
        return { messages, more: past.length >= limit };
      }),
    heading:
      given.heading &&
      (async (place) => checked('heading', Heading, await attempt(() => given.heading?.(toApiPlace(place))))),
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', `Files cannot be attached on ${given.name}. Paste the text instead.`);
    },
  };
}
