import type { Core } from '../../core.js';
import type { Inbox, Incoming } from '../../ports/inbox.js';
import { savePlace } from '../../privacy/places.js';
import { wasErasedBefore } from '../../privacy/tombstones.js';
import { loadChannel, serves, servesPerson } from '../../records/channels.js';
import { eraseMessage, messageAt } from '../../records/messages.js';
import { loadSpace } from '../../records/spaces.js';
import { wake } from '../wake.js';
import { pendingMessage } from './pending.js';
import { turnAway } from './refusals.js';

/** Saves a message under its platform's id, so that a second delivery changes nothing, and wakes a worker. */
export async function receive(core: Core, incoming: Incoming, commands: Inbox['commands']): Promise<void> {
  const { store, policy, monitor } = core;
  const { place, author, text } = incoming;
  if (!serves(policy, place)) return;
  if (!text.trim() && !incoming.attachments?.length && !incoming.mentionsBot) return;
  // The terminal and the web chat deliver nothing twice, and a replay may be dated before an erasure.
  const [here, space, erased] = await Promise.all([
    loadChannel(core, place),
    loadSpace(store, place.space),
    !core.platform(place.platform).inProcess && wasErasedBefore(core, incoming),
  ]);
  const { channel, stored, conduct } = here;
  if (erased || conduct.mode === 'off' || space.ignored.includes(author.id)) return;
  if (!(await servesPerson(core, place, author.id))) return;
  if (await turnAway(core, incoming, here, commands)) return;

  const readersVersion = await savePlace(store, place, stored ? channel : undefined);
  // The words live on in the repost, so what was written from them stays.
  const original = incoming.reposts && (await messageAt(store, place, incoming.reposts));
  if (original) await eraseMessage(store, original);

  if (await store.messages.insert({ ...pendingMessage(incoming, core.clock.now()), readersVersion })) {
    monitor.event('messageSaved', { platform: place.platform, channel: channel.id });
  }
  // Not awaited: the message is safe, and a queue that is down must not hold up the next one.
  void wake(core, place, { arrival: true });
}
