import type { Core } from '../core.js';
import type { Conversation } from '../domain/conversation.js';
import type { Decision } from '../domain/decision.js';
import { type Turn, turnKey } from '../domain/turn.js';
import { guide } from '../learning/guide.js';
import { beginConversation, openAt } from '../records/conversations.js';
import { advance } from '../routing/advance.js';
import { decide, read } from '../routing/decide.js';
import { concernsCast } from '../routing/hear.js';
import { learnRhythm } from './burst.js';
import { findLimit } from './limits.js';
import { askRouter } from './router.js';
import type { Scene } from './scene.js';
import { senseInTime } from './sense.js';

export interface Plan {
  scene: Scene;
  turn: Turn;
  /** It was saved by an earlier attempt, which may have posted some of it. */
  resumed: boolean;
  /** It was made on words alone, and their meaning calls for another. */
  misread: Promise<boolean>;
  /** For the person, in place of a reply. */
  notice?: string;
}

export function resume(scene: Scene, turn: Turn): Plan {
  return { scene, turn, resumed: true, misread: Promise.resolve(false) };
}

/** Talk that does not involve the cast belongs to no conversation, except where everything does. */
async function conversationFor(core: Core, scene: Scene, decision: Decision): Promise<Conversation | undefined> {
  const { channel, last, burst, situation } = scene;
  const involved = decision.speakers.length > 0 || situation.conduct.mode === 'dedicated';
  if (!involved) return undefined;
  const { at } = burst[0];
  return openAt(last, at) ?? beginConversation(core, { place: channel.place, cast: situation.cast, at, last });
}

/** Decides who speaks, and saves that before anyone does. */
export async function plan(core: Core, scene: Scene, signal: AbortSignal): Promise<Plan> {
  const { channel, burst, situation, hearing } = scene;
  const number = channel.turns + 1;
  const id = turnKey(channel.id, number);

  // A small model is too slow to waste a reply on.
  const sensing = senseInTime(core.signals, situation, hearing, !core.model.small);
  const [{ signals, misread }, limit] = await Promise.all([
    sensing,
    concernsCast(hearing) ? findLimit(core, scene) : undefined,
  ]);
  const reading = await guide(
    core,
    { member: scene.member, messages: burst.length },
    read(situation, hearing, signals),
  );
  let decision = decide(reading);

  const stopped = decision.speakers.length > 0 && decision.source !== 'crisis' ? limit : undefined;
  const volunteered = decision.speakers[0]?.part === 'volunteer';
  if (stopped) {
    decision = {
      ...decision,
      source: 'limit',
      reason: stopped.reason,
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
    public: channel.place.kind === 'public',
    answered: decision.speakers.length > 0,
    decision,
    after: { ...after, bond: learnRhythm(after.bond, burst), roomRevision: channel.roomRevision },
    outcomes: [],
  };
  if (!(await core.store.turns.insert(turn))) return resume(scene, (await core.store.turns.get(id)) ?? turn);

  const speakers = decision.speakers.map(({ persona }) => persona);
  core.monitor.event(turn.answered ? 'decided' : 'stayedQuiet', { turn: id, source: decision.source, speakers });
  const notice = stopped && !volunteered && (await stopped.isNews()) ? stopped.reason : undefined;
  return { scene, turn, resumed: false, misread, notice };
}
