import { type APIMessage, Routes, SnowflakeUtil } from 'discord.js';
import type { Caller } from './api.js';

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
