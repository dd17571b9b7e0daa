import { createHash } from 'node:crypto';
import { avatarUrl } from '../../../src/cast/avatars.js';
import type { Button } from '../../../src/domain/command.js';
import { messageOf, PlatformError } from '../../../src/domain/errors.js';
import type { Attachment, Edit } from '../../../src/domain/message.js';
import type { Place } from '../../../src/domain/place.js';
import { MINUTE, SECOND } from '../../../src/domain/time.js';
import type { Monitor } from '../../../src/ports/monitor.js';
import type { Platform, Post } from '../../../src/ports/platform.js';
import { atMostEvery, within } from '../../../src/util/async.js';
import type { Api } from '../api.js';
import { failedWith, isRefusal } from '../api.js';
import { wordedFor } from '../commands/answers.js';
import { buttonRow } from '../commands/controls.js';
import type { Directory } from '../directory.js';
import { nameOf } from '../emoji.js';
import { createGuestCheck } from '../guests.js';
import { readHistory } from '../history.js';
import { attachmentsOf, toIncoming } from '../in/incoming.js';
import { SLASH_COMMAND } from '../manifest.js';
import { addressOf, inThread, timeOf } from '../places.js';
import { type Content, MAX_MESSAGE_LENGTH, toContent, toContents } from './content.js';
import { createPoster, update } from './poster.js';
import type { Typing } from './typing.js';

/** Slack takes far more, but an upload should end within its timeout on a slow line. */
const MAX_FILE_BYTES = 20 * 1024 * 1024;
/** Between this machine's clock and Slack's. */
const CLOCK_SKEW_MS = MINUTE;
/** Some apps may read history once a minute. */
const HISTORY_PATIENCE_MS = 65 * SECOND;

/** A workspace may edit about 50 messages a minute. This leaves some of them for each reply's last edit. */
const EDIT_SPACING_MS = 1.5 * SECOND;
const DESCRIBE_PATIENCE_MS = 2 * SECOND;

interface Parts {
  api: Api;
  directory: Directory;
  typing: Typing;
  botToken: string;
  publicUrl?: string;
  monitor: Monitor;
}

/** Hashed, because anyone in the workspace can read a message's metadata. */
function markOf({ key }: Post): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 32);
}

export function createPlatform({ api, directory, typing, botToken, publicUrl, monitor }: Parts): Platform {
  const send = createPoster(api);

  const noticeIn = (place: Place, text: string): Content[] => toContents(wordedFor(place.thread?.root, text));

  async function announce(place: Place, text: string, buttons?: Button[]): Promise<string | undefined> {
    const ids: string[] = [];
    const contents = noticeIn(place, text);
    if (buttons)
      contents.at(-1)?.blocks.push(buttonRow(buttons.map((button) => ({ ...button, root: place.thread?.root }))));
    for (const content of contents) ids.push((await send({ ...addressOf(place), ...content })).ts);
    return ids[0];
  }

  return {
    name: 'slack',
    commandPrefix: `${SLASH_COMMAND} `,
    maxPostLength: MAX_MESSAGE_LENGTH,
    maxFileBytes: MAX_FILE_BYTES,
    privateNotices: true,
    inProcess: false,
    showsCardPictures: publicUrl !== undefined,
    announce,

    async post(place: Place, post: Post, signal?: AbortSignal): Promise<string> {
      const message = {
        ...addressOf(place),
        ...toContent(post.kind === 'action' ? `_${post.text.trim()}_` : post.text, post.ping?.id),
        username: post.persona.name,
        icon_url: avatarUrl(post.persona, publicUrl),
        metadata: { event_type: 'coterie_post', event_payload: { key: markOf(post) } },
      };
      return (await send(message, signal)).ts;
    },

    edits: {
      edit: (place, ts, { text }, signal) =>
        update(api, { channel: addressOf(place).channel, ts, ...toContent(text) }, signal),
      reserve: atMostEvery(EDIT_SPACING_MS),
    },

    async findPosts(place: Place, post: Post, since: number): Promise<string[]> {
      const mark = markOf(post);
      try {
        const messages = await readHistory(
          api,
          place,
          { since: Math.max(0, since - CLOCK_SKEW_MS) },
          {
            patienceMs: HISTORY_PATIENCE_MS,
          },
        );
        return messages.filter(({ metadata }) => metadata?.event_payload?.key === mark).map(({ ts }) => ts);
      } catch (error) {
        throw new PlatformError('unsure', `Whether a post landed could not be checked. ${messageOf(error)}`);
      }
    },

    // A file is shared as the app, in a message of its own, so its title says whose voice it is.
    async attachAudio(place, _postId, { id, name }, { data, extension }): Promise<string | undefined> {
      const { channel: channel_id, thread_ts } = addressOf(place);
      const file = { filename: `${id}.${extension}`, title: name, file: Buffer.from(data) };
      const upload = thread_ts ? { ...file, channel_id, thread_ts } : { ...file, channel_id };
      const { files } = await api.call((slack) => slack.filesUploadV2(upload), { transfer: true });
      return files[0]?.files?.[0]?.id;
    },

    async removePost(place: Place, id: string): Promise<boolean> {
      try {
        await api.call((slack) =>
          id.startsWith('F')
            ? slack.files.delete({ file: id })
            : slack.chat.delete({ channel: addressOf(place).channel, ts: id }),
        );
        return true;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return failedWith(error, 'message_not_found', 'file_not_found', 'file_deleted');
      }
    },

    showTyping: (place, _persona, messageId) =>
      messageId ? typing.show(addressOf(place).channel, messageId) : () => {},

    async react(place: Place, timestamp: string, emoji: string): Promise<void> {
      const name = nameOf(emoji);
      if (!name) throw new PlatformError('refused', `Coterie does not know Slack's name for ${emoji}.`);
      try {
        await api.call((slack) => slack.reactions.add({ channel: addressOf(place).channel, timestamp, name }));
      } catch (error) {
        if (!failedWith(error, 'already_reacted')) throw error;
      }
    },

    async notify(place: Place, user: string, text: string): Promise<void> {
      for (const content of noticeIn(place, text)) {
        await api.call((slack) => slack.chat.postEphemeral({ ...addressOf(place), user, ...content }));
      }
    },

    async openThread(place: Place, title: string, text: string): Promise<Place | undefined> {
      if (place.kind === 'dm' || place.thread) return undefined;
      const { ts } = await send({ channel: place.id, ...toContent(`## ${title}`) });
      const thread = inThread(place, ts);
      await announce(thread, `${text}\n\nFor the commands in this thread: \`${SLASH_COMMAND} help\``);
      return thread;
    },

    listChannels: directory.listChannels,

    async roleNames(): Promise<Map<string, string>> {
      const { usergroups = [] } = await api.call((slack) => slack.usergroups.list(), { patienceMs: 0 });
      return new Map(usergroups.flatMap(({ id, handle }) => (id && handle ? [[id, handle]] : [])));
    },

    async lookUp(place: Place, ids: string[]): ReturnType<NonNullable<Platform['lookUp']>> {
      const times = ids.map(timeOf).sort((a, b) => a - b);
      const [first, last = 0] = [times[0], times.at(-1)];
      const history = first
        ? await readHistory(api, place, { since: first - 1, until: last + 2 }, { patienceMs: HISTORY_PATIENCE_MS })
        : [];
      const { userId } = await api.identity();
      const found = new Map<string, Edit>();
      const wanted = new Set(ids);
      for (const message of history.filter(({ ts, subtype }) => wanted.has(ts) && subtype !== 'tombstone')) {
        const files = (await attachmentsOf(message, directory)).map(({ name }) => name);
        const edited = message.edited && (await toIncoming(message, place, userId, directory));
        found.set(message.ts, { text: edited?.text ?? message.text, editedAt: edited?.editedAt, files });
      }
      return found;
    },

    async describe(place: Place): Promise<Place> {
      if (place.kind === 'dm') return place;
      const channel = await within(DESCRIBE_PATIENCE_MS, directory.locate(addressOf(place).channel, { patienceMs: 0 }));
      return inThread(channel, place.thread?.root);
    },

    hasGuests: createGuestCheck(api),

    async download({ url, mediaType }: Attachment): Promise<Uint8Array> {
      const response = await api.fetch(url, { headers: { authorization: `Bearer ${botToken}` } });
      // To an app that may not read the file, Slack serves its sign-in page as if it were the file.
      if (response.headers.get('content-type')?.startsWith('text/html') && mediaType !== 'text/html') {
        await response.body?.cancel();
        const remedy = 'Slack would not hand over an attached file. Check that the app has the scope files:read.';
        monitor.alert('slack-files', remedy);
        throw new PlatformError('refused', remedy);
      }
      return new Uint8Array(await api.call(() => response.arrayBuffer()));
    },
  };
}
