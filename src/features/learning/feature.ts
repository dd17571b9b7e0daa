import type { Core } from '../../core/core.js';
import type { Eraser, Erasure, Feature, FinishedTurn, ReactionTarget } from '../../core/feature.js';
import type { ReplyContext } from '../../core/turn.js';
import type { Member } from '../../domain/space.js';
import type { Where } from '../../ports/database.js';
import type { Reaction } from '../../ports/inbox.js';
import { feelingOfEmoji } from '../../routing/english/feedback.js';
import { participantIn } from '../../routing/input.js';
import { loadChannel } from '../../store/channels.js';
import { rowsOf } from '../../store/pages.js';
import { loadMember } from '../../store/spaces.js';
import type { Store } from '../../store/store.js';
import { isoTime } from '../../text/dates.js';
import { guide, guideOffline } from './guide.js';
import { insightsNote, pastExperience, precedentsFor } from './insights/use.js';
import { learnerOf, pruneKnowledge } from './jobs.js';
import { feelingsOf, forgetRemarks, recordReaction, recordTurn } from './people/impressions.js';
import { avoidedNote, lengthNote } from './people/preference.js';
import { countTransition, knowledgeChanged, requestAnalysis, requestReview, transitionsKey } from './records.js';
import { type Experience, type Feedback, TABLES } from './schemas.js';

const RATINGS = new Map([
  ['👍', 5],
  ['👎', 1],
]);

/** 👍 and 👎 rate a reply. Any emoji with a plain meaning counts toward that person's own preferences. */
async function rateReply(core: Core, reaction: Reaction, { reply, place, space }: ReactionTarget): Promise<void> {
  const { store, clock, policy } = core;
  const { actor, removed, emoji } = reaction;
  if (!reply?.conversation || !feelingOfEmoji(emoji)) return;
  const [member, { settings }] = await Promise.all([loadMember(store, space.id, actor.id), loadChannel(core, place)]);
  if (!removed && (member.optedOut || space.ignored.includes(actor.id) || settings.mode === 'off')) return;
  if (removed || (policy.learning && settings.flags.learning)) await recordReaction(core, reaction, reply);

  const rating = RATINGS.get(emoji);
  if (!rating) return;
  const id = `${reply.id}/${actor.id}`;
  const about = { space: space.id, conversation: reply.conversation, message: reply.id };
  // Taking back a 👍 leaves a later 👎 alone.
  if (removed) await store.feedback.delete({ id, rating });
  else await store.feedback.put({ id, ...about, person: actor.id, rating, storedAt: clock.now() });
  await requestAnalysis(store, reply.conversation);
}

/** Counts whether the person did what was predicted. Nothing is learned from someone who has opted out. */
async function countPrediction({ store, policy, monitor }: Core, { turn }: FinishedTurn): Promise<void> {
  const { after, decision, space, person } = turn;
  const from = after && participantIn(after.course, person).moves.at(-2);
  const hit = decision.predictionHit;
  if (!from || hit === null || (await loadMember(store, space, person)).optedOut) return;
  monitor.event('predictionChecked', { turn: turn.id, hit });
  if (policy.learning) await countTransition(store, space, { from, to: decision.move, hit });
}

/** An admin or a cast's author wrote these, but they are quoted all the same, so that they stay a list of things to avoid. */
function thingsToAvoid({ decision }: ReplyContext): string {
  const avoid = decision.guidance?.playbook?.avoid ?? [];
  return avoid.length > 0 ? `With this person, avoid: ${avoid.map((thing) => JSON.stringify(thing)).join(', ')}.` : '';
}

async function eraseKnowledge(store: Store, space: string): Promise<void> {
  const { reviews, learningDays, insights, playbookVersions, playbooks, archetypes, knowledgeEdits } = store;
  for (const table of [reviews, learningDays, insights, playbookVersions, playbooks, archetypes, knowledgeEdits])
    await table.delete({ space });
  await store.tallies.delete({ id: transitionsKey(space) });
  await knowledgeChanged(store, space);
}

async function eraseCast({ store }: Eraser, which: { space: string; cast: string }): Promise<void> {
  for (const playbook of await store.playbooks.distinct('id', which)) await store.playbookVersions.delete({ playbook });
  const { reviews, experiences, impressions, wishes, insights, playbooks, archetypes, knowledgeEdits } = store;
  for (const table of [reviews, experiences, impressions, wishes, insights, playbooks, archetypes, knowledgeEdits])
    await table.delete(which);
  await knowledgeChanged(store, which.space);
}

async function erase({ store }: Eraser, { cause, space, where }: Erasure): Promise<number> {
  // Ratings, impressions and experiences each belong to a conversation.
  if (where.conversation === null) return 0;
  const rows = where as Where<Feedback> & Where<Experience>;
  let erased = cause === 'opt-out' && !where.conversation ? 0 : await store.feedback.delete(rows);
  erased += await store.impressions.delete(where);
  if (!where.conversation) erased += await store.wishes.delete(where);
  // What was learned in a deleted channel holds no text, and stays.
  if (cause === 'deletion') return erased;

  const casts = cause === 'retention' ? [] : await store.experiences.distinct('cast', rows);
  erased += await store.experiences.delete(rows);
  // What was learned from those experiences is worked out again without them.
  for (const cast of casts) await requestReview(store, { space, cast });
  if (cause === 'space') await eraseKnowledge(store, space);
  if (cause === 'forget') {
    // An admin's changes to the space's knowledge stay, without their name.
    for (const table of [store.playbookVersions, store.knowledgeEdits])
      await table.update({ space, person: where.person }, { person: null, personName: null });
  }
  return erased;
}

async function* personalData(store: Store, whose: Pick<Member, 'space' | 'person'>): AsyncGenerator<object> {
  for await (const { storedAt, rating, message } of rowsOf(store.feedback, whose, ['storedAt'])) {
    yield { kind: 'rating', at: isoTime(storedAt), rating, of: message ? 'reply' : 'conversation' };
  }
  for await (const { at, archetype, playbook, arm, quality } of rowsOf(store.experiences, whose, ['storedAt'])) {
    yield { kind: 'experience', at: isoTime(at), archetype, playbook, arm, quality };
  }
  for await (const impression of rowsOf(store.impressions, whose, ['storedAt'])) {
    const { storedAt, persona, reaction, retried } = impression;
    yield { kind: 'impression', at: isoTime(storedAt), persona, feelings: feelingsOf(impression), reaction, retried };
  }
  for (const { storedAt, kind, value, withdrawn } of await store.wishes.find(whose)) {
    yield { kind: 'preference', at: isoTime(storedAt), type: kind, value, withdrawn };
  }
}

/** A worker learns from ended conversations which approach helps which kind of person, and turns follow that. */
export const learning: Feature = {
  tables: TABLES,
  beforeDecision: (context) => (context ? guide(context) : guideOffline()),
  routerPrompt: async ({ core, space }, input) =>
    avoidedNote(input) + pastExperience(input.insights ?? [], await precedentsFor(core.store, space.id, input)),
  prompt: () => ({
    directions: (reply) => [
      insightsNote(reply.decision.guidance?.insights ?? []),
      thingsToAvoid(reply),
      lengthNote(reply.decision.guidance?.personal),
    ],
  }),
  async afterTurn(core, finished) {
    await Promise.all([countPrediction(core, finished), recordTurn(core.store, finished)]);
  },
  eraseMessage: ({ store }, message) => forgetRemarks(store, message),
  messageEdited: ({ store }, message) => forgetRemarks(store, message),
  onReaction: rateReply,
  erase,
  eraseCast,
  personalData,
  jobs: (core) => learnerOf(core).jobKinds,
  hourly: (core) => pruneKnowledge(core).then(() => 0),
};
