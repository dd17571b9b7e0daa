import type { Core } from '../../core.js';
import { type ModelError, PlatformError, UnavailableError } from '../../domain/errors.js';
import type { Message } from '../../domain/message.js';
import type { Outcome } from '../../domain/turn.js';
import type { Lease } from '../lease.js';
import { lastOf } from '../planning/burst.js';
import type { Plan } from '../planning/plan.js';
import type { Drafts } from '../writing/drafts.js';
import { leftToSay, newReply, owesAnswer, type Slot } from '../writing/slots.js';
import type { Draft, Writer } from '../writing/writer.js';
import { checkNews } from './news.js';
import type { Pace } from './pacing.js';
import { send } from './send.js';

type Result = Outcome['result'] | 'overtaken';

/** A turn while its replies go out. */
interface Floor {
  core: Core;
  lease: Lease;
  plan: Plan;
  writer: Writer;
  pace: Pace;
  posted: Message[];
  failure?: ModelError;
}

async function post(
  { core, lease, plan, pace, posted }: Floor,
  { persona }: Slot,
  reply: Message,
  fresh: boolean,
): Promise<Result> {
  const { id: turn, channel } = plan.turn;
  const betweenParts = (): Promise<void> => {
    pace.posted(persona.id);
    return pace.beforePost(persona.id);
  };
  try {
    await send(core, lease, { reply, persona, fresh, betweenParts });
  } catch (error) {
    if (!(error instanceof PlatformError && error.outcome === 'refused')) throw error;
    core.monitor.alert(`refused/${channel}`, `A reply could not be posted in ${channel}. ${error.message}`);
    return 'refused';
  }
  pace.posted(persona.id);
  posted.push(reply);
  const ms = core.clock.now() - lastOf(plan.scene.burst).storedAt;
  core.monitor.event('replyPosted', { turn, platform: reply.platform, persona: persona.id, ms });
  return 'posted';
}

/** Why this speaker should not post after all, if there is a reason. */
async function objection({ core, plan, posted }: Floor, slot: Slot): Promise<'overtaken' | 'stale' | undefined> {
  const news = await checkNews(core, plan);
  if (posted.length === 0 && (news === 'changed' || news === 'erased')) return 'overtaken';
  return news === 'erased' || news === 'urgent' || (news !== 'none' && !owesAnswer(slot)) ? 'stale' : undefined;
}

async function postDraft(floor: Floor, slot: Slot, draft: Draft): Promise<Result> {
  const { core, plan, pace, posted } = floor;
  if ('failure' in draft) {
    floor.failure = draft.failure;
    return 'failed';
  }
  const text = leftToSay(slot, draft.text, posted);
  if (!text) return 'repeated';
  await pace.beforeReply(slot.speaker);
  const objected = await objection(floor, slot);
  if (objected) return objected;

  const reply = newReply(plan, slot, { ...draft, text }, core.clock.now());
  if (!(await core.store.messages.insert(reply))) throw new UnavailableError('Another worker has saved this reply.');
  return post(floor, slot, reply, true);
}

/** `begun` is the speaker's draft, unless they must read the earlier replies first. */
async function speak(floor: Floor, slot: Slot, begun: Promise<Draft> | undefined): Promise<Result> {
  const { core, plan, writer, pace, posted } = floor;
  const { channel, burst } = plan.scene;
  if (!begun && (posted.length === 0 || (await objection(floor, slot)))) return 'stale';

  const draft = begun ?? writer.write(slot.speaker, slot.persona, [...posted]);
  const stopTyping = core.platform(channel.platform).showTyping(channel.place, slot.persona, lastOf(burst).externalId);
  try {
    if (slot.index === 0 && owesAnswer(slot) && !plan.resumed) await pace.fillWait(slot.persona, draft);
    const result = await postDraft(floor, slot, await draft);
    // Someone who was asked by name gets one more try, having now read what they would have repeated.
    if (result !== 'repeated' || slot.speaker.part !== 'asked') return result;
    return await postDraft(floor, slot, await writer.write(slot.speaker, slot.persona, [...posted]));
  } finally {
    stopTyping();
  }
}

/** Saves and posts the replies one after another. */
export async function speakInOrder(
  core: Core,
  lease: Lease,
  plan: Plan,
  { replies, writer, pace }: Drafts,
): Promise<{ outcomes: Outcome[]; failure?: ModelError; posted: Message[] } | 'overtaken'> {
  const floor: Floor = { core, lease, plan, writer, pace, posted: [] };
  const outcomes: Outcome[] = [];
  for (const { slot, saved, begun, passedOver } of replies) {
    let result: Result = 'failed';
    if (saved) result = await post(floor, slot, saved, false);
    else if (!passedOver) result = await speak(floor, slot, begun);
    if (result === 'overtaken') return result;

    const persona = slot.persona.id;
    if (result !== 'posted') core.monitor.event('replyDropped', { turn: plan.turn.id, persona, cause: result });
    outcomes.push({ persona, result });
  }
  return { outcomes, failure: floor.failure, posted: floor.posted };
}
