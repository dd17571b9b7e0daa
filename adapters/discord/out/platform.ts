import { randomUUID } from 'node:crypto';
import { type APIRole, ChannelType, RESTJSONErrorCodes as Code, Routes } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Button } from '../../../src/domain/command.js';
import { PlatformError } from '../../../src/domain/errors.js';
import type { Attachment } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import { asEdit } from '../../../src/ports/inbox.js';
import type { Platform } from '../../../src/ports/platform.js';
import { clip } from '../../../src/text/format.js';
import { splitMessage } from '../../../src/text/split.js';
import { atMostEvery } from '../../../src/util/async.js';
import { type Context, DENIED, PLATFORM, platformError, Refusal, refusedWith, retried } from '../api.js';
import { buttonRows } from '../commands/components.js';
import { findMessages } from '../history.js';
import { incomingOf } from '../in/incoming.js';
import { serverOf } from '../places.js';
import type { Faces } from './faces.js';
import { createFindPosts, type Echoes } from './find-posts.js';
import { abortable, createPosts, MAX_CONTENT, MAX_POST_LENGTH, sendAsBot } from './posts.js';
import { createTyping } from './typing.js';
import { createWebhooks } from './webhooks.js';

const MAX_THREAD_NAME = 100;
/** Of Discord's 50 requests a second, replies that are still growing get 20, so that no post waits for them. */
const EDIT_SPACING_MS = 50;
const DOWNLOAD_TIMEOUT = 30 * SECOND;

export function createPlatform(context: Context, faces: Faces, echoes: Echoes): Platform {
  const { api, monitor } = context;
  const posts = createPosts(context, createWebhooks(context), faces);
  const showTyping = createTyping(api.spare);

  async function announce(place: Place, text: string, buttons?: Button[]): Promise<string | undefined> {
    const ids: string[] = [];
    const parts = splitMessage(text, MAX_CONTENT);
    for (const [index, content] of parts.entries()) {
      const components = buttons && index === parts.length - 1 ? buttonRows({ text, buttons }, '') : undefined;
      const key = randomUUID();
      ids.push(await retried(() => sendAsBot(api.bot, place.id, { content, components, key })));
    }
    return ids[0];
  }

  async function openThread(place: Place, title: string, text: string): Promise<Place | undefined> {
    if (place.kind === 'dm' || place.thread) return undefined;
    const body = { name: clip(title.trim() || 'Conversation', MAX_THREAD_NAME), type: ChannelType.PublicThread };
    const created = await api.bot
      .post<{ id: string }>(Routes.threads(place.id), { body })
      .catch((error) =>
        refusedWith(error, Code.CannotExecuteActionOnThisChannelType) ? undefined : Promise.reject(error),
      );
    if (!created) return undefined;
    const thread = { ...place, id: created.id, thread: { parent: place.id, root: created.id } };
    await announce(thread, text);
    return thread;
  }

  const lookUp: Platform['lookUp'] = async (place, ids) => {
    try {
      const [messages, { id: botId }] = await Promise.all([
        findMessages(api.bot, place.id, ids),
        context.application(),
      ]);
      const read = messages.map((message) => incomingOf(message, place, { botId, guild: undefined }));
      return new Map(read.map((message) => [message.id, asEdit(message)]));
    } catch (error) {
      if (refusedWith(error, Code.UnknownChannel)) return 'deleted';
      if (refusedWith(error, ...DENIED)) {
        monitor.alert(
          `discord-recall:${place.id}`,
          `The bot cannot see what was deleted in the Discord channel ${place.id} while it was away, so what was said there before then is not recalled. Give it View Channel and Read Message History there.`,
        );
      }
      throw error;
    }
  };

  const memberships = new LRUCache<string, boolean, [guildId: string, personId: string]>({
    max: 10_000,
    ttl: MINUTE,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: member }) =>
      api.bot.get(Routes.guildMember(...member)).then(
        () => true,
        (error) => (error instanceof Refusal ? false : Promise.reject(error)),
      ),
  });

  return {
    name: PLATFORM,
    commandPrefix: '/',
    maxPostLength: MAX_POST_LENGTH,
    maxFileBytes: 10 * 1024 * 1024,
    privateNotices: false,
    inProcess: false,
    showsCardPictures: true,
    keepPictures: faces.keepOnly,

    post: (place, post, signal) => abortable(signal, (inner) => posts.send(place, post, inner)),
    edits: {
      edit: (place, id, post, signal) => abortable(signal, (inner) => posts.edit(place, id, post, inner)),
      reserve: atMostEvery(EDIT_SPACING_MS),
    },
    findPosts: createFindPosts(context, posts, echoes),
    removePost: posts.remove,
    async attachAudio(place, postId, { id }, { data, mediaType, extension }): Promise<undefined> {
      await posts.attach(place, postId, { name: `${id}.${extension}`, data, contentType: mediaType });
    },
    showTyping(place, persona): () => void {
      posts.prepare(place, persona);
      return showTyping(place.id);
    },
    async react(place, messageId, emoji): Promise<void> {
      await api.bot.put(Routes.channelMessageOwnReaction(place.id, messageId, encodeURIComponent(emoji)));
    },
    notify: async (place, _personId, text) => void (await announce(place, text)),
    announce,
    openThread,
    async roleNames({ space }): Promise<Map<string, string>> {
      const guildId = serverOf(space);
      const roles = guildId ? await api.spare.get<APIRole[]>(Routes.guildRoles(guildId)) : [];
      return new Map(roles.map(({ id, name }) => [id, name]));
    },
    lookUp,
    async isMember(space, personId): Promise<boolean> {
      const guildId = serverOf(space);
      return (
        guildId !== undefined && memberships.forceFetch(`${guildId}/${personId}`, { context: [guildId, personId] })
      );
    },
    download: (attachment) => retried(() => download(attachment)),
  };
}

async function download({ url }: Attachment): Promise<Uint8Array> {
  const failed = (error: unknown): Promise<never> => Promise.reject(platformError(error));
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT) }).catch(failed);
  const bytes = await response.arrayBuffer().catch(failed);
  if (response.ok) return new Uint8Array(bytes);
  const outcome = response.status >= 500 ? 'unsure' : 'refused';
  throw new PlatformError(outcome, `Discord answered a download with status ${response.status}.`);
}
