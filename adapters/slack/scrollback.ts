import { z } from 'zod';
import type { Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import type { HistoryRange, Platform } from '../../src/ports/platform.js';
import type { Api, Identity } from './api.js';
import { failedWith } from './api.js';
import type { Directory } from './directory.js';
import { mentionedCommand, readMessage, readText } from './in/incoming.js';
import { Message } from './payloads.js';
import { addressOf, inThread, rootOf, timeOf } from './places.js';

const PAGE = 200;
/** A thread can be read only from its start, and some apps get 15 messages a page. */
const MOST_PAGES = 25;
const BRIEFLY = { patienceMs: 5 * SECOND };

/** A rate limit after the first page leaves what has been read. */
async function readPages(
  api: Api,
  place: Place,
  { least, since, most }: HistoryRange,
): Promise<{ messages: Message[]; more: boolean }> {
  const { channel, thread_ts } = addressOf(place);
  const messages: Message[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const query = { channel, cursor, limit: PAGE };
    const page = await api
      .call(
        (slack) =>
          thread_ts ? slack.conversations.replies({ ...query, ts: thread_ts }) : slack.conversations.history(query),
        BRIEFLY,
      )
      .catch((error) => (pages > 0 && failedWith(error, 'ratelimited') ? undefined : Promise.reject(error)));
    if (!page) break;
    messages.push(...z.array(Message).parse(page.messages ?? []));
    cursor = page.response_metadata?.next_cursor;
    if (!cursor) return { messages, more: false };
    if (!thread_ts && messages.length >= (timeOf(messages.at(-1)?.ts ?? '') < since ? least : most)) break;
  }
  return { messages, more: true };
}

/** What a member sees in a channel. */
export function createScrollback(
  api: Api,
  directory: Directory,
): Required<Pick<Platform, 'history' | 'heading' | 'localeOf' | 'spaceName'>> {
  return {
    async history(place, range) {
      const [{ messages, more }, identity] = await Promise.all([readPages(api, place, range), api.identity()]);
      const { thread, ...parent } = place;
      const home = thread ? { ...parent, id: thread.parent } : place;
      const { userId } = identity;
      // A reply that was also sent to the channel belongs to its thread, and is erased there.
      const placeOf = (message: Message): Place => inThread(home, rootOf(message));
      const talk = messages.filter(
        (message) => !isOurs(message, identity) && mentionedCommand(message.text, userId) === undefined,
      );
      const own = talk.filter((message) => thread || !rootOf(message));
      const read = await Promise.all(own.map((message) => readMessage(message, placeOf(message), userId, directory)));
      return { messages: read.filter((message) => message !== undefined), more };
    },

    async heading(place) {
      const [{ name, topic = '' }, { userId }] = await Promise.all([
        directory.heading(addressOf(place).channel),
        api.identity(),
      ]);
      return { [place.thread ? 'parentName' : 'name']: name, topic: readText(topic, userId, new Map()) };
    },

    spaceName: async () => (await api.identity()).workspace,

    async localeOf(_place, person) {
      const { timeZone, locale } = await directory.profile(person);
      return { timeZone, language: locale };
    },
  };
}

export function isOurs(
  { user, bot_id }: Message,
  { userId, appBotId }: Pick<Identity, 'userId' | 'appBotId'>,
): boolean {
  return user === userId || (Boolean(bot_id) && bot_id === appBotId);
}
