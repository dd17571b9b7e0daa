// Records how each person took each reply: by their next message, a retry, a reaction or a rating.

import type { Core } from '../../../core/core.js';
import type { FinishedTurn } from '../../../core/feature.js';
import type { Feeling, Reception } from '../../../domain/feedback.js';
import type { Message } from '../../../domain/message.js';
import { replyKey, type Turn, turnKey } from '../../../domain/turn.js';
import type { Reaction } from '../../../ports/inbox.js';
import { feelingOfEmoji, remarksIn } from '../../../routing/english/feedback.js';
import type { RankedInput } from '../../../routing/input.js';
import { loadMember } from '../../../store/spaces.js';
import type { Store } from '../../../store/store.js';
import { fitOf } from '../latitude.js';
import { sum } from '../math.js';
import { Impression } from '../schemas.js';

/** What each feeling says of the persona. Length is no fault of theirs. */
const SCORES: Record<Feeling, number> = {
  helped: 1,
  thanked: 0.8,
  engaged: 0.5,
  'brushed-off': -0.7,
  unhelpful: -1,
  confusing: -0.4,
  repetitive: -0.5,
  unwanted: -1,
  'too-long': 0,
  'too-short': 0,
  'too-harsh': -0.5,
  'too-soft': -0.3,
};
const RETRIED = -0.7;
/** At this score or under, an answer has gone badly. */
const BADLY = -0.7;

export function feelingsOf({ judged, remarks }: Impression): Feeling[] {
  return judged ?? remarks ?? [];
}

/** From -1 to 1. Null if they have neither written nor reacted since. */
export function scoreOf(impression: Impression): number | null {
  const { reaction, retried, remarks, judged } = impression;
  const shown = reaction && feelingOfEmoji(reaction);
  if (shown) return SCORES[shown];
  if (retried) return RETRIED;
  if (!remarks && !judged?.length) return null;
  return Math.max(-1, Math.min(1, sum(feelingsOf(impression).map((feeling) => SCORES[feeling]))));
}

export function wentBadly(impression: Impression): boolean {
  return (scoreOf(impression) ?? 0) <= BADLY;
}

/** The replies of the last turn that answered them. `open` are their impressions in one conversation, oldest first. */
export function lastAnswers(open: readonly Impression[]): Impression[] {
  const answers = open.filter(({ question }) => question !== null);
  return answers.filter(({ turn }) => turn === answers.at(-1)?.turn);
}

/** What a turn's `messages`, by id, show of the replies before them. */
export function receptionOf(
  { said, cast, signals, addressee }: RankedInput,
  messages: readonly string[],
  open: readonly Impression[],
): Reception | undefined {
  // What is only overheard may be about anything that anyone said.
  if (addressee.kind === 'overheard') return undefined;
  const last = lastAnswers(open);
  const ids = (rows: readonly Impression[]): string[] => rows.map(({ reply }) => reply);
  const { length } = said.text;
  if (last.some(({ question }) => question && messages.includes(question)))
    return { replies: ids(last), feelings: [], length, retried: true };

  // In a story, "not you again" is said to a character.
  const remarks = cast.kind === 'fiction' ? [] : remarksIn(said.text, cast);
  const feelings: Feeling[] = remarks.length === 0 && signals.confusion ? ['confusing'] : remarks;
  const repliedTo = typeof said.repliesTo === 'object' ? said.repliesTo?.persona : undefined;
  const { addressed, mentioned, excluded } = addressee.address;
  const named = last.filter(({ persona }) => [...addressed, ...mentioned, ...excluded].includes(persona));
  const meant = repliedTo ? open.filter(({ persona }) => persona === repliedTo).slice(-1) : named[0] ? named : last;
  const fresh = meant.filter((row) => row.remarks === null || feelings.length > 0);
  return fresh.length > 0 ? { replies: ids(fresh), feelings, length, retried: false } : undefined;
}

export function changesBy({ feelings, length, retried }: Reception): Partial<Impression> {
  return retried ? { retried } : { remarks: feelings, nextLength: length };
}

function impressionId(reply: string, person: string): string {
  return `${reply}/${person}`;
}

type Particulars = Pick<Impression, 'cast' | 'person' | 'reply' | 'persona' | 'storedAt'>;

/** Saves one person's impression of one of a turn's replies, and erases it if they were forgotten meanwhile. */
async function save(store: Store, turn: Turn, about: Particulars, changes: Partial<Impression>): Promise<void> {
  const { space, channel, readersVersion, conversation, number, decision } = turn;
  const id = impressionId(about.reply, about.person);
  const origin = { id, space, channel, readersVersion, conversation, turn: number };
  const row = { ...origin, ...about, tone: decision.tone, fit: fitOf(decision, about.persona), ...changes };
  // A reaction can come before the turn is finished.
  if (!(await store.impressions.insert(Impression.parse(row)))) await store.impressions.update({ id }, changes);
  const [stands, { optedOut }] = await Promise.all([
    store.turns.count({ id: turn.id }),
    loadMember(store, space, about.person),
  ]);
  if (!stands || optedOut) await store.impressions.delete({ id });
}

/** Saves what the turn's message showed, and opens an impression for each reply that was posted. */
export async function recordTurn(store: Store, { turn, cast }: FinishedTurn): Promise<void> {
  const { conversation, person, storedAt, decision, outcomes } = turn;
  const { observed, reception } = decision.guidance?.personal ?? {};
  const question = turn.messages.at(-1) ?? null;
  if (reception) {
    const id = { in: reception.replies.map((reply) => impressionId(reply, person)) };
    await store.impressions.update({ id }, { ...changesBy(reception), next: question });
  }
  if (!observed || !cast || !conversation) return;
  for (const [index, { persona }] of decision.speakers.entries()) {
    if (!outcomes.some((outcome) => outcome.persona === persona && outcome.result === 'posted')) continue;
    await save(store, turn, { cast: cast.id, person, reply: replyKey(turn, index), persona, storedAt }, { question });
  }
}

/** Anyone may react to a reply, and it counts toward their own preferences only. */
export async function recordReaction(
  { store, clock }: Core,
  { actor, emoji, removed }: Reaction,
  { id: reply, channel, persona, turn: number }: Message,
): Promise<void> {
  if (removed) {
    await store.impressions.update({ id: impressionId(reply, actor.id), reaction: emoji }, { reaction: null });
    return;
  }
  const turn = await store.turns.get(turnKey(channel, number));
  if (!persona || !turn?.cast || turn.decision.signals.crisis) return;
  const { cast } = turn;
  await save(store, turn, { cast, person: actor.id, reply, persona, storedAt: clock.now() }, { reaction: emoji });
}

/** A message that is deleted or edited no longer says anything of the reply before it. */
export async function forgetRemarks(store: Store, { id, conversation, persona }: Message): Promise<void> {
  if (!conversation || persona) return;
  await store.impressions.update(
    { conversation, next: id },
    { remarks: null, judged: null, nextLength: null, next: null },
  );
}
