// What a persona says outside any turn: a reminder, or the greeting that opens a scene.

import { USER } from '../cast/prompt.js';
import type { Core } from '../core/core.js';
import type { Cast } from '../domain/cast.js';
import { Message } from '../domain/message.js';
import { channelKey, type Person, type Place } from '../domain/place.js';
import type { Post } from '../ports/platform.js';
import { reviseChannelState } from '../store/channels.js';
import { lastConversation, openAt } from '../store/conversations.js';
import { plain } from '../text/format.js';
import { splitMessage } from '../text/split.js';
import { beginConversation } from './conversation.js';
import { linkPost } from './send.js';

interface Occasion {
  place: Place;
  cast: Cast;
  /** Whom it is said to. It is erased with them. */
  person: string;
}

/** Makes a post part of the talk, so that the persona knows what it said, and gets the person's answer. */
export async function keepPost(
  core: Core,
  { place, cast, person }: Occasion,
  post: Post,
  postIds: string[],
): Promise<void> {
  const { store, clock } = core;
  const [channel, persona, at] = [channelKey(place), post.persona.id, clock.now()];
  const last = await lastConversation(store, channel);
  const conversation = openAt(last, at) ?? (await beginConversation(core, { place, cast, at, last }));
  const turn = (await store.channels.get(channel))?.turns ?? 0;
  const where = { space: place.space, channel, platform: place.platform };
  const said = { id: post.key, text: post.text, person, persona, authorName: post.persona.name, postIds };
  const filed = { state: 'done', conversation: conversation.id, turn, at, storedAt: at, arrival: at * 1000 };
  for (const postId of postIds) await linkPost(core, place, postId, { person, persona, message: post.key });
  await store.messages.insert(Message.parse({ ...where, ...said, ...filed }));
  await reviseChannelState(store, channel, (room) => ({
    ...room,
    exchanges: [...room.exchanges.filter((other) => other.person !== person), { person, personas: [persona], at }],
  }));
}

/** Posts the greeting of the first persona who has one, as its author wrote it. */
export async function openScene(core: Core, place: Place, cast: Cast, by: Person): Promise<void> {
  const persona = cast.personas.find(({ greeting, muted }) => greeting && !muted);
  if (!persona) return;
  const platform = core.platform(place.platform);
  const key = `${channelKey(place)}/greeting/${core.clock.now()}`;
  const post: Post = { key, persona, kind: 'reply', text: persona.greeting.replace(USER, () => plain(by.name)) };
  const postIds: string[] = [];
  for (const [index, text] of splitMessage(post.text, platform.maxPostLength).entries())
    postIds.push(await platform.post(place, { ...post, text, key: `${key}/${index}` }));
  await keepPost(core, { place, cast, person: by.id }, post, postIds);
}
