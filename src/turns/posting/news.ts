import type { Core } from '../../core.js';
import { pendingMessages } from '../../records/messages.js';
import { signalsByWords } from '../../routing/signals/words.js';
import { gatherBurst, textOf } from '../planning/burst.js';
import type { Plan } from '../planning/plan.js';

/**
 * What has happened in the channel since a turn was planned. `erased`: its messages are gone. `changed`: the person
 * has edited or added to them. `urgent`: they have since disclosed a crisis. `more`: someone has said something else.
 */
export type News = 'erased' | 'changed' | 'urgent' | 'more' | 'none';

export async function wasErased({ store }: Core, { turn }: Plan): Promise<boolean> {
  return (await store.messages.count({ id: { in: turn.messages } }, 1)) === 0;
}

export async function checkNews({ store }: Core, { scene, turn }: Plan): Promise<News> {
  const { conduct, bond, cast, said } = scene.situation;
  const pending = await pendingMessages(store, turn.channel);
  const own = pending.filter(({ id }) => turn.messages.includes(id));
  const [first] = own;
  if (!first) return 'erased';
  if (turn.decision.source === 'crisis') return 'none';
  if (textOf(own) !== said.text) return 'changed';
  if (!conduct.flags.freshness && !first.request) return 'none';
  if (gatherBurst(first, pending, conduct, bond).length > own.length) return 'changed';
  const newer = pending.filter((message) => !own.includes(message));
  if (newer.some(({ person, text }) => person === turn.person && signalsByWords(text, cast).crisis)) return 'urgent';
  return newer.length > 0 ? 'more' : 'none';
}
