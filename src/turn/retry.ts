// A message that is asked again keeps its replies until it has new ones, so a retry that fails loses nothing.

import type { Core } from '../core/core.js';
import type { History, PlannedTurn, TurnContext } from '../core/turn.js';
import type { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import type { Outcome } from '../domain/turn.js';
import { eraseMessage } from '../privacy/echoes.js';
import { answersTo } from '../privacy/messages.js';
import { notify } from './notices.js';
import { enqueueChannel } from './queue.js';
import { unpost } from './send.js';

/** It gets a new time, or the conversation's timeout and the follow-up window would be measured from the old one. */
export async function askAgain(core: Core, place: Place, question: Message, changes: Partial<Message>): Promise<void> {
  const { id, turn, conversation, at } = question;
  const replies = (await answersTo(core.store, question)).map((reply) => reply.id);
  const retried = replies.length > 0 ? { replies, turn, conversation, at } : null;
  const pending = { state: 'pending', turn: 0, conversation: null, storedAt: core.clock.now() } as const;
  await core.store.messages.patch({ id }, { ...pending, retried, ...changes });
  await enqueueChannel(core, place);
}

/** A model that saw the old reply would take the question for answered. */
export function withoutRetried({ burst: [{ retried }] }: TurnContext, history: History): History {
  return { ...history, messages: history.messages.filter(({ id }) => !retried?.replies.includes(id)) };
}

/** Takes the old replies away, except where no new one could be had. With none at all, the question goes back to its place. */
export async function settleRetry(context: PlannedTurn, outcomes: Outcome[]): Promise<void> {
  const { core, lease, channel, turn, burst, t } = context;
  const { messages } = core.store;
  const [{ id, retried }] = burst;
  if (!retried) return;
  lease.assertHeld();
  const { replies, ...before } = retried;
  if (!outcomes.some(({ result }) => result === 'posted')) {
    await messages.patch({ id, state: 'pending' }, { ...before, state: 'done', retried: null });
    return;
  }

  const failed = outcomes.filter(({ result }) => result === 'failed' || result === 'refused');
  let allGone = true;
  for (const old of await messages.find({ id: { in: replies } })) {
    if (old.conversation === turn.conversation && failed.some(({ persona }) => persona === old.persona)) {
      await messages.patch({ id: old.id }, { turn: turn.number });
      continue;
    }
    if (!(await unpost(core, channel.place, old.postIds))) allGone = false;
    // What repeats it stays: the new reply may well.
    await eraseMessage(core, old);
  }
  await core.store.database.scrub();
  if (!allGone) await notify(core, channel.place, turn.person, t('retry.staysVisible'));
}
