import { type APIMessage, RESTJSONErrorCodes, Routes, SnowflakeUtil } from 'discord.js';
import type { HistoryRange } from '../../src/ports/platform.js';
import type { Caller } from './api.js';
import { refusedWith } from './api.js';

const PAGE = 100;

/** When the thing with this id was made, by Discord's clock. */
export function timeOf(id: string): number {
  return SnowflakeUtil.timestampFrom(id);
}

export function oldestFirst(a: { id: string }, b: { id: string }): number {
  return Number(BigInt(a.id) - BigInt(b.id));
}

/** A channel's messages from that time on, oldest first. There are none without Read Message History. */
export async function* messagesSince(bot: Caller, channelId: string, since: number): AsyncGenerator<APIMessage> {
  const firstPossibleId = (BigInt(Math.floor(since)) - SnowflakeUtil.epoch) << 22n;
  let after: string | undefined = String(firstPossibleId > 0n ? firstPossibleId - 1n : 0n);
  while (after) {
    const query: URLSearchParams = new URLSearchParams({ after, limit: String(PAGE) });
    const page = await bot.get<APIMessage[]>(Routes.channelMessages(channelId), { query });
    yield* page.sort(oldestFirst);
    after = page.length === PAGE ? page.at(-1)?.id : undefined;
  }
}

/** Those of these messages that still exist. It reads a page at a time, and jumps over talk in between. */
export async function findMessages(bot: Caller, channelId: string, ids: string[]): Promise<APIMessage[]> {
  const wanted = new Set(ids);
  const found: APIMessage[] = [];
  let left = [...wanted].map(BigInt).sort((a, b) => Number(a - b));
  if (left.length === 0) await bot.get(Routes.channel(channelId));
  for (let [first] = left; first !== undefined; [first] = left) {
    const query = new URLSearchParams({ after: String(first - 1n), limit: String(PAGE) });
    const page = (await bot.get<APIMessage[]>(Routes.channelMessages(channelId), { query })).sort(oldestFirst);
    // An empty page is also what a bot gets that may not read the history. Asking for one message tells which it is.
    if (page.length === 0) {
      await bot
        .get(Routes.channelMessage(channelId, String(first)))
        .catch((error) => (refusedWith(error, RESTJSONErrorCodes.UnknownMessage) ? undefined : Promise.reject(error)));
    }
    found.push(...page.filter(({ id }) => wanted.has(id)));
    const last = page[PAGE - 1];
    left = last ? left.filter((id) => id > BigInt(last.id)) : [];
  }
  return found;
}

/** Oldest first. There are none without Read Message History. */
export async function latestMessages(
  bot: Caller,
  channelId: string,
  { least, since, most }: HistoryRange,
): Promise<{ messages: APIMessage[]; more: boolean }> {
  const messages: APIMessage[] = [];
  for (;;) {
    const query = new URLSearchParams({ limit: String(PAGE), ...(messages[0] && { before: messages[0].id }) });
    const page = await bot.get<APIMessage[]>(Routes.channelMessages(channelId), { query });
    messages.unshift(...page.sort(oldestFirst));
    const [oldest] = page;
    if (!oldest || page.length < PAGE) return { messages, more: false };
    if (messages.length >= (timeOf(oldest.id) < since ? least : most)) return { messages, more: true };
  }
}
