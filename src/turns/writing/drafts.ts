import type { Core } from '../../core.js';
import type { Message } from '../../domain/message.js';
import { NO_BRIEFING } from '../../memory/briefing.js';
import type { Shown } from '../../privacy/echoes.js';
import type { Plan } from '../planning/plan.js';
import { createPace, type Pace } from '../posting/pacing.js';
import type { Background } from './background.js';
import { shownIn } from './background.js';
import { readsFirst, type Slot, slotsOf } from './slots.js';
import { createWriter, type Draft, type Writer } from './writer.js';

/** How far a speaker's reply has come. With neither, they must read the earlier replies before they write. */
export interface Drafting {
  slot: Slot;
  /** By an earlier attempt. */
  saved?: Message;
  begun?: Promise<Draft>;
  /** An earlier attempt went on to later speakers without them. */
  passedOver: boolean;
}

/** A plan's replies, while the model is writing them. */
export interface Drafts {
  replies: Drafting[];
  writer: Writer;
  pace: Pace;
  /** An attached file was left unread for its length. */
  tooLong: boolean;
  shown(): Shown[];
  /** Stops what is still being written. */
  close(): void;
}

/** Sets the model to work on every reply that can be written at once. Undefined if nobody is to speak. */
export async function beginDrafts(
  core: Core,
  plan: Plan,
  background: () => Promise<Background>,
  leaseSignal: AbortSignal,
): Promise<Drafts | undefined> {
  const { turn } = plan;
  if (!turn.answered) return undefined;
  const slots = slotsOf(plan);
  const [{ history, memory: recalled, opened }, saved] = await Promise.all([
    background(),
    plan.resumed ? core.store.messages.find({ id: { in: slots.map(({ id }) => id) } }) : [],
  ]);
  const memory = turn.decision.source === 'crisis' ? NO_BRIEFING : recalled;
  const closed = new AbortController();
  const signal = AbortSignal.any([leaseSignal, closed.signal]);
  const writer = createWriter(core, plan, { history, memory, opened, signal });

  const savedFor = (slot: Slot): Message | undefined => saved.find(({ id }) => id === slot.id);
  const lastSaved = slots.findLastIndex(savedFor);
  const replies = slots.map((slot, position): Drafting => {
    if (position <= lastSaved) return { slot, saved: savedFor(slot), passedOver: !savedFor(slot) };
    const begun = readsFirst(slot) ? undefined : writer.write(slot.speaker, slot.persona, []);
    // Each is awaited in its turn, unless the turn ends before then.
    begun?.catch(() => undefined);
    return { slot, begun, passedOver: false };
  });

  return {
    replies,
    writer,
    pace: createPace(core, plan, history.messages, leaseSignal),
    tooLong: opened.tooLong,
    shown: () => shownIn({ history, memory, opened }),
    close: () => closed.abort(),
  };
}
