import type { Core } from '../../core.js';
import { messageKey } from '../../domain/place.js';
import type { Scene } from './scene.js';

/** A proxy reposts within seconds, so the original's turn is among the last few. */
const TURNS_BACK = 5;

/** If the message that a proxy replaced was already answered, the repost takes its place in history, with no turn. */
export async function absorbRepost({ store }: Core, { channel, burst: [message] }: Scene): Promise<boolean> {
  if (!message.reposts) return false;
  const original = messageKey(channel.id, message.reposts);
  const recent = await store.turns.find({ channel: channel.id, number: { gt: channel.turns - TURNS_BACK } });
  const turn = recent.find(({ messages, answered }) => answered && messages.includes(original));
  if (!turn) return false;
  await store.turns.patch(
    { id: turn.id },
    { messages: turn.messages.map((id) => (id === original ? message.id : id)) },
  );
  await store.messages.patch(
    { id: message.id },
    { state: 'done', turn: turn.number, arrival: 0, conversation: turn.conversation },
  );
  return true;
}
