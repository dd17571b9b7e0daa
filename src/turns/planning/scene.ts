import type { Core } from '../../core.js';
import type { Channel } from '../../domain/channel.js';
import type { Conversation } from '../../domain/conversation.js';
import type { Message } from '../../domain/message.js';
import { postKey } from '../../domain/place.js';
import type { Member, Space } from '../../domain/space.js';
import { type Turn, turnKey } from '../../domain/turn.js';
import { lastGap } from '../../privacy/reconcile.js';
import { castNameOf, conductOf, loadParent } from '../../records/channels.js';
import { lastConversation, openAt } from '../../records/conversations.js';
import { stampAndTransitions } from '../../records/knowledge.js';
import { pendingMessages } from '../../records/messages.js';
import { loadMember, loadSpace } from '../../records/spaces.js';
import { type Hearing, hear } from '../../routing/hear.js';
import type { Situation, Utterance } from '../../routing/situation.js';
import { firstCourse } from '../../routing/stages.js';
import type { Store } from '../../store/store.js';
import { type Burst, gatherBurst, lastOf, textOf } from './burst.js';

/** What a turn knows before it decides. */
export interface Scene {
  /** The turn counts as begun then, so a command given later is not overwritten by it. */
  readAt: number;
  channel: Channel;
  space: Space;
  member: Member;
  /** The channel's latest conversation, open or not. */
  last: Conversation | undefined;
  burst: Burst;
  /** The other pending messages. */
  behind: Message[];
  situation: Situation;
  hearing: Hearing;
  /** Tells whether this process's copy of what the space has learned is current. */
  knowledgeStamp: number;
  /** When Coterie last began to listen here. What was stored before then may have been deleted unseen. */
  gap: number;
}

/** The platform's id of the message that a burst answers. The first message in a thread answers the thread's root. */
export function quotedId({ place, turns }: Channel, burst: Burst): string | undefined {
  return burst.find(({ replyTo }) => replyTo)?.replyTo ?? (turns === 0 ? place.thread?.root : undefined);
}

async function repliesTo(store: Store, channel: Channel, burst: Burst): Promise<Utterance['repliesTo']> {
  const id = quotedId(channel, burst);
  if (!id) return null;
  const link = await store.posts.get(postKey(channel.place, id));
  if (link) return { persona: link.persona };
  return id === channel.place.thread?.root ? null : 'person';
}

/** Reads what is new in a channel, and the turn that was in progress there, if any. */
export async function readScene(core: Core, channel: Channel): Promise<{ scene?: Scene; unfinished?: Turn }> {
  const { store, policy } = core;
  const readAt = core.clock.now();
  const [pending, unfinished, space, parent, last, { transitions, knowledgeStamp }, gap] = await Promise.all([
    pendingMessages(store, channel.id),
    store.turns.get(turnKey(channel.id, channel.turns + 1)),
    loadSpace(store, channel.space),
    loadParent(store, channel.place),
    lastConversation(store, channel.id),
    stampAndTransitions(store, channel.space),
    lastGap(store, channel.space),
  ]);
  const planned = pending.filter(({ id }) => unfinished?.messages.includes(id));
  const first: Message | undefined = planned[0] ?? pending[0];
  if (!first) return { unfinished };

  const member = await loadMember(store, channel.space, first.person);
  const conduct = conductOf(policy, channel, parent);
  const burst: Burst = planned[0] ? [first, ...planned.slice(1)] : gatherBurst(first, pending, conduct, member.bond);
  const cast = await core.casts.of(space, castNameOf(channel, parent));
  const situation: Situation = {
    cast,
    conduct,
    room: channel.room,
    course: openAt(last, first.at)?.course ?? firstCourse(cast),
    bond: member.bond,
    alone: channel.place.kind === 'dm',
    hasRouter: !core.model.small,
    transitions,
    random: core.random,
    said: {
      author: { id: first.person, name: lastOf(burst).authorName },
      text: textOf(burst),
      at: lastOf(burst).at,
      repliesTo: await repliesTo(store, channel, burst),
      mentionsBot: burst.some(({ mentionsBot }) => mentionsBot),
      mentionsPeople: burst.some(({ mentionsPeople }) => mentionsPeople),
      request: first.request,
    },
  };
  const hearing = hear(situation);
  const behind = pending.filter((message) => !burst.includes(message));
  return {
    scene: { readAt, channel, space, member, last, burst, behind, situation, hearing, knowledgeStamp, gap },
    unfinished,
  };
}
