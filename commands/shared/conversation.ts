import type { Cast } from '../../src/domain/cast.js';
import type { Conversation } from '../../src/domain/conversation.js';
import { PlatformError, UsageError } from '../../src/domain/errors.js';
import type { Place } from '../../src/domain/place.js';
import { HOUR } from '../../src/domain/time.js';
import { claimOnce } from '../../src/store/bookkeeping.js';
import { lastConversation, openAt } from '../../src/store/conversations.js';
import { beginConversation } from '../../src/turn/conversation.js';
import { bestEffort } from '../../src/turn/notices.js';
import { openScene } from '../../src/turn/unprompted.js';
import type { Context } from './command.js';

// Finding a channel's conversation, checking who may act on it, and telling the channel what was done.

export async function openConversation({ core, channel, at }: Context): Promise<Conversation | undefined> {
  return openAt(await lastConversation(core.store, channel.id), at);
}

/** The current conversation or, with none open, the last one, unless that was reset. */
export async function latestConversation({ core, channel }: Context): Promise<Conversation | undefined> {
  const last = await lastConversation(core.store, channel.id);
  return last?.state === 'reset' ? undefined : last;
}

/** The conversation that the next message will belong to. */
export async function upcomingConversation({ core, channel, place, cast, at }: Context): Promise<Conversation> {
  const last = await lastConversation(core.store, channel.id);
  return openAt(last, at) ?? beginConversation(core, { place, cast, at, last });
}

/** The latest, unless nothing has been said in it yet, as after `new career`: then the one before. */
export async function lastNonEmptyConversation(context: Context): Promise<Conversation | undefined> {
  const { messages, conversations } = context.core.store;
  const latest = await latestConversation(context);
  if (!latest || (await messages.count({ conversation: latest.id }, 1)) > 0) return latest;
  const [before] = await conversations.find({ channel: latest.channel, number: latest.number - 1 });
  return before?.state === 'ended' ? before : latest;
}

export function isPrivateChat({ place, platform }: Context): boolean {
  return place.kind === 'dm' || platform.inProcess;
}

/** A platform may deliver a call twice. True only the first time that the call reaches this step. */
export async function isFirstDelivery({ core, platform, channel, id }: Context, step: string): Promise<boolean> {
  return platform.inProcess || claimOnce(core, `command/${channel.id}/${id}/${step}`, core.clock.now() + HOUR);
}

/** Tells the others in the channel what the caller did, in Markdown, and returns the post's id. A failure is a warning. */
export async function tellChannel(context: Context, text: string): Promise<string | undefined> {
  const { core, platform, place, warnings, t } = context;
  if (isPrivateChat(context) || !(await isFirstDelivery(context, 'announce'))) return undefined;
  const announcing = platform.announce(place, text);
  await bestEffort(core, place, announcing);
  return announcing.catch((error) => {
    if (error instanceof PlatformError) warnings.push(t('failure.cannotPost', { cause: error.message }));
    return undefined;
  });
}

/** Begins a fresh conversation with the cast's greeting, if it has one. */
export async function greet(context: Context, place: Place, cast: Cast): Promise<void> {
  const { core, actor } = context;
  if (await isFirstDelivery(context, 'greet')) await bestEffort(core, place, openScene(core, place, cast, actor));
}

/** In a shared channel, a conversation belongs to those who took part in it, and to admins. */
export async function requireParticipant(context: Context, conversation: Conversation | undefined): Promise<void> {
  const { core, admin, actor } = context;
  if (!conversation || conversation.state === 'reset' || admin || isPrivateChat(context)) return;
  const [anyones, theirs] = await Promise.all([
    core.store.messages.count({ conversation: conversation.id }, 1),
    core.store.messages.count({ conversation: conversation.id, person: actor.id }, 1),
  ]);
  if (anyones > 0 && theirs === 0) {
    throw new UsageError(context.t('refusal.notParticipant'));
  }
}
