import type { Core } from '../../core.js';
import type { Conversation } from '../../domain/conversation.js';
import type { Decision } from '../../domain/decision.js';
import type { Signals } from '../../domain/signals.js';
import { type Turn, turnKey } from '../../domain/turn.js';
import { guide } from '../../learning/guide.js';
import type { Limit } from '../../model/limits.js';
import { claimCrisisReply, findLimit, reportLimit } from '../../model/limits.js';
import { countTowardRate } from '../../model/usage.js';
import { isOpenToRoles } from '../../privacy/audience.js';
import { beginConversation, openAt } from '../../records/conversations.js';
import { advance } from '../../routing/advance.js';
import { decide, read } from '../../routing/decide.js';
import { concernsCast } from '../../routing/hear.js';
import { learnRhythm } from './burst.js';
import { askRouter } from './router.js';
import type { Scene } from './scene.js';
import { sense } from './sense.js';

export interface Plan {
  scene: Scene;
  turn: Turn;
  /** It was saved by an earlier attempt, which may have posted some of it. */
  resumed: boolean;
  /** What keeps the cast from giving an answer that it owes, or leaves a crisis with the prepared text. */
  limit?: Limit;
}

export function resume(scene: Scene, turn: Turn): Plan {
  return { scene, turn, resumed: true };
}

/** Talk that does not involve the cast belongs to no conversation, except where everything does. Nor does a message that a limit stopped, or there would be no bound on what one person can have stored and read. */
async function conversationFor(core: Core, scene: Scene, decision: Decision): Promise<Conversation | undefined> {
  const { channel, last, burst, situation } = scene;
  const involved =
    decision.speakers.length > 0 || (situation.conduct.mode === 'dedicated' && decision.source !== 'limit');
  if (!involved) return undefined;
  const { at } = burst[0];
  return openAt(last, at) ?? beginConversation(core, { place: channel.place, cast: situation.cast, at, last });
}

/** Decides who speaks. Nothing may be posted until the plan is saved. */
export async function propose(core: Core, scene: Scene, signals: Promise<Signals>, signal: AbortSignal): Promise<Plan> {
  const { channel, burst, situation, hearing } = scene;
  const number = channel.turns + 1;
  const id = turnKey(channel.id, number);

  const pupil = { member: scene.member, messages: burst.length, stamp: scene.knowledgeStamp };
  const [limit, reading] = await Promise.all([
    concernsCast(hearing) ? findLimit(core, scene.space, scene.member.person) : undefined,
    signals.then((sensed) => guide(core, pupil, read(situation, hearing, sensed))),
  ]);
  let decision = decide(reading);

  const reached = decision.speakers.length > 0 ? limit : undefined;
  if (reached) reportLimit(core.monitor, reached, channel.space);
  const excused =
    reached && decision.source === 'crisis' && (await claimCrisisReply(core, channel.space, scene.member.person));
  const volunteered = decision.speakers[0]?.part === 'volunteer';
  if (reached && !excused) {
    decision = {
      ...decision,
      source: 'limit',
      reason: reached.reason,
      speakers: [],
      prediction: null,
      predictionHit: null,
    };
  } else if (decision.needsModel) {
    decision = await askRouter(core, { scene, reading, decision, turn: id, signal });
  }

  const after = advance(situation, reading, decision);
  const conversation = await conversationFor(core, scene, decision);
  const turn: Turn = {
    id,
    space: channel.space,
    channel: channel.id,
    number,
    conversation: conversation?.id ?? null,
    person: situation.said.author.id,
    messages: burst.map((message) => message.id),
    at: situation.said.at,
    storedAt: scene.readAt,
    public: isOpenToRoles(channel.place),
    readersVersion: burst[0].readersVersion,
    answered: decision.speakers.length > 0,
    decision,
    after: { ...after, bond: learnRhythm(after.bond, burst), roomRevision: channel.roomRevision },
    outcomes: [],
  };
  return { scene, turn, resumed: false, limit: volunteered ? undefined : reached };
}

/** If another worker has saved a plan for this turn meanwhile, theirs is returned. */
export async function save({ store, monitor }: Core, proposed: Plan): Promise<Plan> {
  const { scene, turn } = proposed;
  const [saved] = await Promise.all([
    store.turns.insert(turn),
    turn.answered && countTowardRate(store, turn.space, turn.person, turn.storedAt),
  ]);
  if (!saved) return resume(scene, (await store.turns.get(turn.id)) ?? turn);
  const { source, speakers } = turn.decision;
  const decided = { turn: turn.id, source, speakers: speakers.map(({ persona }) => persona) };
  monitor.event(turn.answered ? 'decided' : 'stayedQuiet', decided);
  return proposed;
}

/** Reads the message in full, decides who speaks, and saves that. */
export async function plan(core: Core, scene: Scene, signal: AbortSignal): Promise<Plan> {
  const signals = sense(core.signals, scene.situation, scene.hearing);
  return save(core, await propose(core, scene, signals, signal));
}
