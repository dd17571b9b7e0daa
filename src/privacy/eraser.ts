// The one eraser. Whatever writes a copy of a message checks afterwards that the message still stands. So erasing goes
// from source to copy, and no race leaves one behind. The order also matters to a turn in progress: it gives up when
// its messages are gone, and deletes its own replies when its row is.

import type { Eraser, Erasure } from '../core/feature.js';
import type { Cast } from '../domain/cast.js';
import type { Channel } from '../domain/channel.js';
import { ChannelState, MODES, newChannel } from '../domain/channel.js';
import type { Conversation } from '../domain/conversation.js';
import { channelOf, initialState, stateWithout } from '../domain/conversation.js';
import type { Citation } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, LOCAL_SPACE, personKey, spaceOf } from '../domain/place.js';
import type { Member } from '../domain/space.js';
import { Relationship, Space } from '../domain/space.js';
import type { Where } from '../ports/database.js';
import { removeFromChannelState, reviseChannelState, threadsOf } from '../store/channels.js';
import { discardSummary, lastConversation, setConversationState } from '../store/conversations.js';
import { UNANSWERED } from '../store/messages.js';
import { rowsOf } from '../store/pages.js';
import { changeMember, eraseMembers, reviseSpace } from '../store/spaces.js';
import { eraseCiting, eraseEchoesOf } from './echoes.js';
import { markErasedUntil } from './tombstones.js';

type Whose = Pick<Member, 'space' | 'person'>;

/** The same rows, as the sources of citations. */
function asSources({ space, channel, conversation, person }: Erasure['where']): Where<Citation> {
  const fields = { space, sourceChannel: channel, sourceConversation: conversation, sourcePerson: person };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

async function eraseFromFeatures(eraser: Eraser, erasure: Erasure): Promise<number> {
  let rows = 0;
  for (const feature of eraser.features) rows += (await feature.erase?.(eraser, erasure)) ?? 0;
  return rows;
}

/** Erases messages and all that was made from them. If it is cut off, it can be run again. The caller scrubs the files. */
async function erase(eraser: Eraser, erasure: Erasure): Promise<{ messages: number; rows: number }> {
  const { store } = eraser;
  const { cause, where } = erasure;
  const { conversation, person } = where;
  const touched = conversation ? [conversation] : await store.messages.distinct('conversation', where);
  const conversations = cause === 'space' ? [] : touched.filter((id) => id !== null);
  // First, because once the messages are gone nothing leads to these. Again below, for a summary begun in between.
  for (const id of conversations) {
    await discardSummary(store, id);
    if (person) await eraseEchoesOf(eraser, id, [person]);
  }

  let messages = await store.messages.delete({ ...where, state: UNANSWERED });
  let rows = await store.turns.delete(conversation ? { ...where, channel: channelOf(conversation) } : where);
  messages += await store.messages.delete(where);
  rows += await eraseFromFeatures(eraser, erasure);
  for (const id of conversations) await discardSummary(store, id);
  await store.citations.delete(where as Where<Citation>);
  if (cause !== 'retention' && cause !== 'space') await eraseCiting(eraser, asSources(where));
  // A post has no conversation. After a reset it still leads to its persona, so that ❌ and replies work.
  if (conversation === undefined) rows += await store.posts.delete(where);
  return { messages, rows: rows + messages };
}

async function eraseConversation(eraser: Eraser, cause: Erasure['cause'], conversation: string): Promise<number> {
  const { rows } = await erase(eraser, { cause, space: spaceOf(conversation), where: { conversation } });
  return rows + (await eraser.store.conversations.delete({ id: conversation }));
}

/** `/forget`: all that a space holds of one person. Counts the messages from and to them. `until` is by the platform's clock. */
export async function forgetPerson(eraser: Eraser, whose: Whose, until: number): Promise<number> {
  const { store, clock } = eraser;
  const { space, person } = whose;
  await markErasedUntil(store, { within: space, person }, whose, { until, now: clock.now() });
  // Those that they spoke in, and any that carries context, which a command of theirs may have put there.
  const open = await store.conversations.find({ space, state: 'open' });
  const carrying = open.filter(({ course }) => course.arrival?.carried).map(({ id }) => id);
  const conversations = new Set([...carrying, ...(await store.turns.distinct('conversation', whose))]);
  const clearStates = async (): Promise<void> => {
    for (const id of conversations) {
      const conversation = id && (await store.conversations.get(id));
      if (conversation) await setConversationState(eraser, conversation, stateWithout(conversation.course, [person]));
    }
  };

  await clearStates();
  const { messages } = await erase(eraser, { cause: 'forget', space, where: whose });
  await clearStates();
  // In the web chat, that would sign them out before they had read the answer.
  if (space !== LOCAL_SPACE) await store.passes.delete(whose);
  for await (const { id, room, leaseOwner } of rowsOf(store.channels, { space }, ['seenUntil'])) {
    const wasHere = room.people.some((other) => other.id === person) || room.exchanges.some((e) => e.person === person);
    // A turn in progress may be about to put them there.
    if (wasHere || leaseOwner) await removeFromChannelState(store, id, [person]);
  }
  await eraseMembers(store, { id: personKey(space, person) });
  await store.database.scrub();
  return messages;
}

/** `/reset`: a channel's latest conversation, and the talk around it. `at` is by the platform's clock. */
export async function resetChannel(eraser: Eraser, place: Place, cast: Cast, at: number): Promise<void> {
  const { store, clock } = eraser;
  const { space } = place;
  const channel = channelKey(place);
  await markErasedUntil(store, { within: channel }, { space, channel }, { until: at, now: clock.now() });
  await store.messages.delete({ channel, state: UNANSWERED });
  await store.turns.delete({ channel, conversation: null });
  await store.messages.delete({ channel, conversation: null });

  const last = await lastConversation(store, channel);
  if (last) {
    await erase(eraser, { cause: 'reset', space, where: { conversation: last.id } });
    // The empty row stays, so that the next reset or export does not reach an older conversation.
    const empty = { course: initialState(cast), steeredAt: clock.now(), summaryDue: false, exported: false };
    await store.conversations.patch({ id: last.id }, { ...empty, state: 'reset' });
  }
  await reviseChannelState(store, channel, (room) => ({
    ...room,
    recentAuthors: [],
    recentSpeakers: [],
    exchanges: [],
  }));
  // Spares catching up from fetching it all again.
  await store.channels.patch({ id: channel, seenUntil: { lt: at } }, { seenUntil: at });
  await store.database.scrub();
}

/** Like `/reset`, for a conversation that is not its channel's latest. */
export async function eraseEarlierConversation(eraser: Eraser, conversation: string): Promise<void> {
  await eraseConversation(eraser, 'reset', conversation);
  await eraser.store.database.scrub();
}

/** `/privacy opt-out`: what is remembered of a person, and what the cast has repeated of it to others. */
export async function optOut(eraser: Eraser, whose: Whose): Promise<void> {
  const { store } = eraser;
  const { space, person } = whose;
  await changeMember(store, space, person, { optedOut: true, bond: Relationship.parse({}) });
  await eraseFromFeatures(eraser, { cause: 'opt-out', space, where: whose });
  for (const id of await store.messages.distinct('conversation', whose))
    if (id) await eraseEchoesOf(eraser, id, [person]);
  const others = (await store.citations.distinct('person', { space, sourcePerson: person })).filter(
    (id) => id !== person,
  );
  await eraseCiting(eraser, { space, sourcePerson: person, person: { in: others } });
  await store.database.scrub();
}

/** When a conversation ends: what was said in it by and to the people who have opted out. */
export async function eraseOptedOut(
  eraser: Eraser,
  { id: conversation, space, channel, course }: Conversation,
): Promise<void> {
  const { store, clock } = eraser;
  const optedOut = await store.members.distinct('person', { space, optedOut: true });
  if (optedOut.length === 0) return;
  const authors = await store.messages.distinct('person', { conversation });
  const [latest] = await store.turns.find(
    { channel, conversation },
    { orderBy: ['number'], descending: true, limit: 1 },
  );
  const tookPart = new Set([...authors, latest?.person, ...course.trails.map(({ person }) => person)]);
  const people = optedOut.filter((person) => tookPart.has(person));
  if (people.length === 0) return;

  for (const person of people) {
    const theirs = { space, person, channel };
    const [last] = await store.messages.find(
      { ...theirs, conversation, persona: null },
      { orderBy: ['storedAt'], descending: true, limit: 1 },
    );
    await markErasedUntil(store, { within: channel, person }, theirs, { until: (last?.at ?? 0) + 1, now: clock.now() });
    // A message whose turn is in progress would be filed in the conversation after it had ended.
    if (latest?.after && latest.person === person) await store.messages.delete({ id: { in: latest.messages } });
    await erase(eraser, { cause: 'opt-out', space, where: { conversation, person } });
    await store.turns.delete({ channel, conversation: null, person });
    await store.messages.delete({ channel, conversation: null, person, state: 'done' });
    await store.posts.delete(theirs);
  }
  await removeFromChannelState(store, channel, people);
  await store.conversations.patch({ id: conversation }, { course: stateWithout(course, people) });
  await store.database.scrub();
}

/** A channel or thread that has been deleted, and its threads. */
export async function removePlace(eraser: Eraser, place: Place): Promise<void> {
  const { store } = eraser;
  const id = channelKey(place);
  const channels = [...(await threadsOf(store, id)), ...(await store.channels.find({ id }))];
  for (const { id: channel, space } of channels) {
    // The row stays, so that a late event or catching up stores nothing there again.
    await store.channels.patch({ id: channel }, { mode: 'off', seenUntil: 0 });
    await erase(eraser, { cause: 'deletion', space, where: { space, channel, conversation: null } });
    for (const each of await store.conversations.distinct('id', { channel }))
      await eraseConversation(eraser, 'deletion', each);
    await reviseChannelState(store, channel, () => ChannelState.parse({}));
  }
  if (channels.length > 0) await store.database.scrub();
}

/** `coterie erase`: all that was said, learned and set in a space, but for opt-outs and which channels are off. */
export async function eraseSpace(eraser: Eraser, space: string): Promise<void> {
  const { store, clock } = eraser;
  const eraseTalk = async (): Promise<void> => {
    await erase(eraser, { cause: 'space', space, where: { space } });
    await store.conversations.delete({ space });
    await eraseMembers(store, { space });
  };
  await markErasedUntil(store, { within: space }, { space }, { until: clock.now(), now: clock.now() });
  await eraseTalk();
  // Revised, not deleted: running processes know their copies of its cast by the revision.
  const { id: _, ...defaults } = Space.parse({ id: space });
  await reviseSpace(store, space, () => defaults);
  await store.passes.delete({ space });
  await store.cards.delete({ space });

  // Channels go last, because retention finds a space by them. Where the cast was told not to listen, it must not begin to.
  const off = await store.channels.find({ space, mode: 'off' });
  await store.channels.put(
    ...off.map(({ place, modeSetAt }): Channel => ({ ...newChannel(place), mode: 'off', modeSetAt })),
  );
  await store.channels.delete({ space, mode: { in: [null, ...MODES.filter((mode) => mode !== 'off')] } });
  // What was said meanwhile has lost its channel, whose turns are counted from one again.
  await eraseTalk();
  await store.database.scrub();
}

/** Retention: what a space stored before that time. Counts the rows. The caller scrubs the files. */
export async function eraseOlderThan(eraser: Eraser, space: string, cutoff: number): Promise<number> {
  const where = { space, storedAt: { lt: cutoff } };
  let { rows } = await erase(eraser, { cause: 'retention', space, where });
  for (const id of await eraser.store.conversations.distinct('id', where))
    rows += await eraseConversation(eraser, 'retention', id);
  return rows;
}
