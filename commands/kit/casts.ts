import type { Cast } from '../../src/domain/cast.js';
import { UsageError } from '../../src/domain/errors.js';
import { suggest } from '../../src/domain/fields.js';
import { toId } from '../../src/domain/names.js';
import { reviseChannelState, threadsOf } from '../../src/store/channels.js';
import { lastConversation } from '../../src/store/conversations.js';
import { endConversation } from '../../src/turn/conversation.js';
import type { Context, Option } from './command.js';

const INHERITED = 'default';

export const CAST_OPTION = {
  name: 'cast',
  description: `Which cast is here, or "${INHERITED}"`,
  type: 'word',
  byName: true,
  suggest: (_: Cast, { core }: Context) =>
    [...core.casts.all().map(({ id }) => id), INHERITED].map((id) => ({ label: id, value: id })),
} as const satisfies Option;

/** Only ever one of the casts on offer, so nothing that an admin types is read as a path. Null inherits. */
export function requireCast({ core }: Context, typed: string): string | null {
  const ids = core.casts.all().map(({ id }) => id);
  const wanted = /[/\\]/.test(typed) ? typed : toId(typed);
  if (ids.includes(wanted)) return wanted;
  if (wanted === INHERITED) return null;
  throw new UsageError(`There is no such cast here. ${suggest(wanted, [...ids, INHERITED])}`);
}

/** Ends the conversation here and in the threads that follow this channel's cast, so that no cast inherits another's. */
export async function seeCastOut({ core, channel }: Context): Promise<void> {
  const { store } = core;
  const threads = (await threadsOf(store, channel.id)).filter(({ cast }) => cast === null);
  for (const { id } of [channel, ...threads]) {
    const last = await lastConversation(store, id);
    if (last) await endConversation(core, last);
    await reviseChannelState(store, id, (room) => ({ ...room, exchanges: [], recentSpeakers: [] }));
  }
}
