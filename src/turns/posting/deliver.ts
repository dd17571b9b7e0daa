import type { Core } from '../../core.js';
import type { Cast } from '../../domain/cast.js';
import type { Course } from '../../domain/conversation.js';
import type { Jotting } from '../../domain/memory.js';
import type { Outcome } from '../../domain/turn.js';
import { citeSources } from '../../privacy/echoes.js';
import type { Lease } from '../lease.js';
import { bestEffort, failureNotice, limitNotice, mutedNotice, notify, TOO_LONG, welcome } from '../notices.js';
import { lastOf } from '../planning/burst.js';
import type { Plan } from '../planning/plan.js';
import type { Drafts } from '../writing/drafts.js';
import { wasErased } from './news.js';
import { speakInOrder } from './speak.js';

export interface Delivery {
  outcomes: Outcome[];
  /** Set if a persona changed the course with a tool. */
  steered?: Course;
  /** The cast that answered, and what it noted with its tools. */
  cast?: Cast;
  jottings?: Jotting[];
  /** The conversation has outgrown the prompt. */
  overflowed?: boolean;
  /** From the last message until the first reply was ready to post. */
  waitedMs?: number;
}

async function stayQuiet(core: Core, plan: Plan): Promise<Delivery | 'overtaken'> {
  const { scene, turn, limit } = plan;
  const { place } = scene.channel;
  const { reaction } = turn.decision;
  const { externalId } = lastOf(scene.burst);
  if (await wasErased(core, plan)) return 'overtaken';
  const notice = await (limit ? limitNotice(core, scene, limit) : mutedNotice(core, scene, turn.decision));
  if (notice) await notify(core, place, turn.person, notice);
  if (reaction && externalId)
    await bestEffort(core, place, core.platform(place.platform).react(place, externalId, reaction));
  return { outcomes: [] };
}

/** Carries out a plan: its replies, or what stands in for them. */
export async function deliver(
  core: Core,
  lease: Lease,
  plan: Plan,
  drafts: Drafts | undefined,
): Promise<Delivery | 'overtaken'> {
  const { scene, turn } = plan;
  if (!drafts) return stayQuiet(core, plan);

  const { place } = scene.channel;
  const platform = core.platform(place.platform);
  const { writer } = drafts;
  const speaking = speakInOrder(core, lease, plan, drafts);
  const greeting = turn.decision.source === 'crisis' ? undefined : bestEffort(core, place, welcome(core, scene));
  const spoken = await speaking.finally(drafts.close).finally(() => greeting);
  if (spoken === 'overtaken') return spoken;

  const { outcomes, failure, posted } = spoken;
  const repliedAt = posted[0]?.storedAt;
  if (posted.length > 0) await citeSources(core.store, turn, posted, drafts.shown());
  const unanswered = !outcomes.some(({ result }) => result === 'posted');
  if (unanswered && (await wasErased(core, plan))) return 'overtaken';
  const owed = turn.decision.speakers[0]?.part !== 'volunteer';
  if (drafts.tooLong) await notify(core, place, turn.person, TOO_LONG);
  if (failure && owed && unanswered) {
    await notify(core, place, turn.person, failureNotice(failure, platform.commandPrefix));
  }
  const waitedMs = repliedAt && repliedAt - lastOf(scene.burst).storedAt;
  return {
    outcomes,
    steered: writer.steered(),
    overflowed: writer.overflowed(),
    cast: scene.situation.cast,
    jottings: writer.jottings(),
    waitedMs,
  };
}
