import type { Core } from '../../core.js';
import { LIMITS } from '../../domain/limits.js';
import { channelKey, messageKey, type Place } from '../../domain/place.js';
import { reviseMemory } from '../../memory/remember.js';
import type { Inbox, Incoming } from '../../ports/inbox.js';
import { changePlace } from '../../privacy/places.js';
import { loadChannel, serves } from '../../records/channels.js';
import { eraseMessage, messageAt } from '../../records/messages.js';
import { loadSpace } from '../../records/spaces.js';
import { discardSummary } from '../../records/summaries.js';
import { wake } from '../wake.js';
import { pendingMessage } from './pending.js';
import { turnAway } from './refusals.js';

/** Saves a message under its platform's id, so that a second delivery changes nothing, and wakes a worker. */
export async function receive(core: Core, incoming: Incoming, commands: Inbox['commands']): Promise<void> {
  const { store, policy, monitor } = core;
  const { place, author, text } = incoming;
  if (!serves(policy, place)) return;
  if (!text.trim() && !incoming.attachments?.length && !incoming.mentionsBot) return;
  const [here, space] = await Promise.all([loadChannel(core, place), loadSpace(store, place.space)]);
  const { channel, stored, conduct } = here;
  if (conduct.mode === 'off' || space.ignored.includes(author.id)) return;
  if (await turnAway(core, incoming, here, commands)) return;

  // A channel can be made private, or public, at any time.
  if (!stored) await store.channels.insert(channel);
  else if (channel.place.kind !== place.kind) await changePlace(store, place);
  if (incoming.reposts) await remove(core, place, incoming.reposts);
  if (await store.messages.insert(pendingMessage(incoming, core.clock.now()))) {
    monitor.event('messageSaved', { platform: place.platform, channel: channel.id });
  }
  // Not awaited: the message is safe, and a queue that is down must not hold up the next one.
  void wake(core, place, { arrival: true });
}

/** Later prompts, exports and memory follow an edit. It starts no turn. */
export async function edit(core: Core, place: Place, messageId: string, text: string): Promise<void> {
  const { store } = core;
  const id = messageKey(channelKey(place), messageId);
  const message = await store.messages.get(id);
  if (!message || message.text === text) return;
  const edited = await store.messages.patch({ id }, { text: text.slice(0, LIMITS.messageCharacters) });
  if (edited) await reviseMemory(core, edited);
  if (message.conversation) await discardSummary(store, message.conversation);
}

export async function remove({ store }: Core, place: Place, messageId: string): Promise<void> {
  const message = await messageAt(store, place, messageId);
  if (message) await eraseMessage(store, message);
}
