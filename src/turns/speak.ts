import type { Core } from '../core.js';
import type { Persona } from '../domain/cast.js';
import type { Speaker } from '../domain/decision.js';
import { type ModelError, PlatformError, UnavailableError } from '../domain/errors.js';
import { Message } from '../domain/message.js';
import type { Outcome } from '../domain/turn.js';
import { asksQuestion, withoutQuestions } from '../text/questions.js';
import { repeats } from '../text/repeats.js';
import { lastOf } from './burst.js';
import type { Lease } from './lease.js';
import { checkNews } from './news.js';
import type { Pace } from './pacing.js';
import type { Plan } from './plan.js';
import { send } from './send.js';
import type { Draft, Writer } from './writer.js';

type Result = Outcome['result'] | 'overtaken';

/** One speaker's place in a turn. */
interface Slot {
  id: string;
  index: number;
  speaker: Speaker;
  persona: Persona;
}

function readsFirst({ part }: Speaker): boolean {
  return part === 'chime' || part === 'debate';
}

function owesAnswer({ part }: Speaker): boolean {
  return part === 'asked' || part === 'lead';
}

/** What is left to say, given the turn's earlier replies: no repeat, and no second question. */
function addedTo(earlier: Message[], text: string, speaker: Speaker): string {
  if (earlier.some((reply) => repeats(text, reply.text))) return '';
  if (speaker.part === 'debate' || !earlier.some((reply) => asksQuestion(reply.text))) return text;
  return withoutQuestions(text) || (owesAnswer(speaker) ? text : '');
}

function newReply({ scene, turn }: Plan, slot: Slot, draft: Pick<Message, 'text' | 'prepared'>, now: number): Message {
  const last = lastOf(scene.burst);
  return Message.parse({
    ...draft,
    id: slot.id,
    space: turn.space,
    channel: turn.channel,
    platform: last.platform,
    state: 'sending',
    partsTried: 1,
    person: turn.person,
    persona: slot.persona.id,
    authorName: slot.persona.name,
    // On the clock of the message that it answers, which in a replay is not this machine's.
    at: turn.at + Math.max(0, now - turn.storedAt),
    storedAt: now,
    turn: turn.number,
    arrival: last.arrival + slot.index + 1,
    conversation: turn.conversation,
  });
}

/** Replies are written side by side, then saved and posted one after another. */
export async function speakInOrder(
  core: Core,
  lease: Lease,
  plan: Plan,
  { writer, pace }: { writer: Writer; pace: Pace },
): Promise<{ outcomes: Outcome[]; failure?: ModelError } | 'overtaken'> {
  const { scene, turn } = plan;
  const { place } = scene.channel;
  const slots = turn.decision.speakers.flatMap((speaker, index): Slot[] => {
    const persona = scene.situation.cast.personas.find(({ id }) => id === speaker.persona);
    return persona ? [{ id: `${turn.id}/${index}`, index, speaker, persona }] : [];
  });
  const saved = plan.resumed ? await core.store.messages.find({ id: { in: slots.map(({ id }) => id) } }) : [];
  const lastSaved = slots.findLast(({ id }) => saved.some((reply) => reply.id === id))?.index ?? -1;
  const drafts = new Map<Slot, Promise<Draft>>();
  for (const slot of slots.filter(({ index, speaker }) => index > lastSaved && !readsFirst(speaker))) {
    const draft = writer.write(slot.speaker, slot.persona, []);
    // It is awaited in its turn, unless the turn ends before then.
    draft.catch(() => undefined);
    drafts.set(slot, draft);
  }
  const posted: Message[] = [];
  let failure: ModelError | undefined;

  async function post(reply: Message, { persona }: Slot, fresh: boolean): Promise<Result> {
    const betweenParts = (): Promise<void> => {
      pace.posted(persona.id);
      return pace.beforePost(persona.id);
    };
    try {
      await send(core, lease, { reply, persona, fresh, betweenParts });
    } catch (error) {
      if (!(error instanceof PlatformError && error.outcome === 'refused')) throw error;
      core.monitor.alert(`refused/${turn.channel}`, `A reply could not be posted in ${turn.channel}. ${error.message}`);
      return 'refused';
    }
    pace.posted(persona.id);
    posted.push(reply);
    const ms = core.clock.now() - lastOf(scene.burst).storedAt;
    core.monitor.event('replyPosted', { turn: turn.id, platform: place.platform, persona: persona.id, ms });
    return 'posted';
  }

  /** Why this speaker should not post after all, if there is a reason. */
  async function objection({ speaker }: Slot): Promise<'overtaken' | 'stale' | undefined> {
    const [news, misread] = await Promise.all([checkNews(core, plan), plan.misread]);
    if (posted.length === 0 && (misread || news === 'changed' || news === 'erased')) return 'overtaken';
    return news === 'erased' || news === 'urgent' || (news !== 'none' && !owesAnswer(speaker)) ? 'stale' : undefined;
  }

  async function speak(slot: Slot): Promise<Result> {
    const { speaker, persona } = slot;
    const begun = saved.find(({ id }) => id === slot.id);
    if (begun) return post(begun, slot, false);
    if (slot.index < lastSaved) return 'failed';
    if (readsFirst(speaker) && (posted.length === 0 || (await objection(slot)))) return 'stale';

    const drafting = drafts.get(slot) ?? writer.write(speaker, persona, [...posted]);
    const stopTyping = core.platform(place.platform).showTyping(place, persona, lastOf(scene.burst).externalId);
    try {
      if (slot.index === 0 && owesAnswer(speaker) && !plan.resumed) await pace.fillWait(persona, drafting);
      const draft = await drafting;
      if ('failure' in draft) {
        failure = draft.failure;
        return 'failed';
      }
      const text = addedTo(posted, draft.text, speaker);
      if (!text) return 'repeated';
      await pace.beforeReply(speaker);
      const objected = await objection(slot);
      if (objected) return objected;

      const reply = newReply(plan, slot, { ...draft, text }, core.clock.now());
      if (!(await core.store.messages.insert(reply)))
        throw new UnavailableError('Another worker has saved this reply.');
      return await post(reply, slot, true);
    } finally {
      stopTyping();
    }
  }

  const outcomes: Outcome[] = [];
  for (const slot of slots) {
    const result = await speak(slot);
    if (result === 'overtaken') return result;
    if (result !== 'posted')
      core.monitor.event('replyDropped', { turn: turn.id, persona: slot.persona.id, cause: result });
    outcomes.push({ persona: slot.persona.id, result });
  }
  return { outcomes, failure };
}
