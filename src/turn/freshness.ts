// A reply takes seconds to write, and the channel does not stand still. Nothing is shown without looking again.

import type { Shown } from '../core/feature.js';
import type { Burst, PlannedTurn } from '../core/turn.js';
import { repeatsErased } from '../privacy/echoes.js';
import { signalsByWords } from '../routing/english/signals.js';
import { pendingMessages } from '../store/messages.js';
import { gatherBurst, lastOf, textOf, timeToHold } from './burst.js';
import type { GeneratedTurn } from './generate.js';

/**
 * `erased`: the message is gone, or something else that the reply repeats. `edited`: the person has changed it or
 * added to it. `urgent` is a crisis from the same person, and `more` any other message.
 */
export type Change = 'erased' | 'edited' | 'urgent' | 'more' | 'none';

/** All that the replies could repeat. */
export function shownIn({ burst, history, parts }: GeneratedTurn): Shown[] {
  const messages = [...burst, ...history.messages, ...(history.quoted ? [history.quoted] : [])];
  return [...history.asShown(messages), ...parts.flatMap(({ shown = [] }) => shown)];
}

export async function wasErased({ core, turn }: PlannedTurn): Promise<boolean> {
  return (await core.store.messages.count({ id: { in: turn.messages } }, 1)) === 0;
}

/**
 * What has happened since the plan to a reply that says `text`, and how much longer the person seems to be typing.
 * `visible` says that they can already see some of it.
 */
export async function changeSincePlan(
  context: PlannedTurn & { shown: Shown[] },
  text: string,
  visible: boolean,
): Promise<{ change: Change; holdMs?: number }> {
  const { core, turn, settings, cast, said, shown, queued } = context;
  const crisis = turn.decision.source === 'crisis';
  const others = shown.filter(({ id }) => !turn.messages.includes(id));
  const [pending, lostSource] = await Promise.all([
    pendingMessages(core.store, turn.channel),
    repeatsErased(text, others, [said.text, ...namesIn(context)]),
  ]);
  const [first, ...rest] = pending.filter(({ id }) => turn.messages.includes(id));
  if (!first || lostSource) return { change: 'erased' };
  if (crisis) return { change: 'none' };
  const own: Burst = [first, ...rest];
  const newer = pending.filter((message) => !own.includes(message));
  const continued =
    gatherBurst(first, pending, settings).length > own.length &&
    (!visible || gatherBurst(lastOf(own), newer, settings, true).length > 1);
  if (continued || textOf(own) !== said.text) return { change: 'edited' };

  const holdMs = timeToHold(context, own, newer);
  // The router had read these when it let a persona join in.
  const weighed = turn.decision.source === 'model' && turn.decision.speakers[0]?.part === 'volunteer' ? queued : [];
  const isNews = newer.some((message) => !weighed.some(({ id }) => id === message.id));
  if (!isNews || !(settings.flags.freshness || first.request)) return { change: 'none', holdMs };
  const urgent = newer.some(({ person, text }) => person === turn.person && signalsByWords(text, cast).crisis);
  return { change: urgent ? 'urgent' : 'more', holdMs };
}

/** A reply does not need a source to say these. */
export function namesIn({ cast, said }: PlannedTurn): string[] {
  return [...cast.personas, said.author].map(({ name }) => name);
}
