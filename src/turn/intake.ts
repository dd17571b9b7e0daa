import type { Core } from '../core/core.js';
import { localeOf } from '../core/locale.js';
import { messageOf, PlatformError, UnavailableError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Request } from '../domain/message.js';
import { Message } from '../domain/message.js';
import type { Place } from '../domain/place.js';
import { channelKey, messageKey } from '../domain/place.js';
import { DAY, MINUTE, SECOND } from '../domain/time.js';
import type { Inbox, Incoming } from '../ports/inbox.js';
import { eraseMessage } from '../privacy/echoes.js';
import { savePlace } from '../privacy/places.js';
import { wasErasedBefore } from '../privacy/tombstones.js';
import { inFollowUpWindow } from '../routing/addressee.js';
import { claimOnce } from '../store/bookkeeping.js';
import type { LoadedChannel } from '../store/channels.js';
import { loadChannel, serves } from '../store/channels.js';
import { messageAt } from '../store/messages.js';
import { loadSpace } from '../store/spaces.js';
import type { Backoff } from '../util/async.js';
import { createLanes, retry } from '../util/async.js';
import { typedAnswer } from './confirmations.js';
import { notify } from './notices.js';
import { enqueueChannel } from './queue.js';
import { keepUploads } from './read-file.js';

/** How long an event is held in memory while the store is down. */
const PATIENCE = 10 * MINUTE;

/** Leaves room after each message for the replies to it. */
const ARRIVAL_STEP = 10;
let lastArrival = 0;

/** Always rises within a process, even if the clock does not, and follows the clock from one process to the next. */
function nextArrival(now: number): number {
  lastArrival = Math.max(lastArrival + ARRIVAL_STEP, now * 1000);
  return lastArrival;
}

const TYPED_COMMAND = /^\s*\/(coterie\s+)?([a-z]+)(?=\s|$)/i;

/** A persona would answer "/forget" as talk, and the person might believe that it was done. */
function strayCommand(
  { text, author, at, mentionsBot }: Incoming,
  { channel, settings }: LoadedChannel,
  commands: Inbox['commands'],
): string | undefined {
  const [, ours, typed = ''] = TYPED_COMMAND.exec(text) ?? [];
  const word = typed.toLowerCase();
  // Other bots have a "/help" too.
  const followsReply = channel.room.exchanges.some(
    (last) => last.person === author.id && inFollowUpWindow(at, last.at),
  );
  const forTheCast = ours || mentionsBot || settings.mode === 'dedicated' || followsReply;
  return forTheCast && commands.some(({ name }) => name.split(' ')[0] === word) ? word : undefined;
}

/** True if the message cannot be taken as talk. Its author is told why, once however often it is delivered. */
async function turnAway(
  core: Core,
  incoming: Incoming,
  here: LoadedChannel,
  commands: Inbox['commands'],
): Promise<boolean> {
  const { place, id, author, text } = incoming;
  const command = strayCommand(incoming, here, commands);
  if (!command && text.length <= LIMITS.messageCharacters) return false;

  const isNews = await claimOnce(core, `turned-away/${messageKey(here.channel.id, id)}`, core.clock.now() + DAY);
  if (!isNews) return true;
  const { t } = await localeOf(core, await loadSpace(core.store, place.space), place, author.id);
  const notice = command
    ? t('usage.notACommand', { command: `\`${core.platform(place.platform).commandPrefix}${command}\`` })
    : t('limit.messageLength', { most: LIMITS.messageCharacters });
  await notify(core, place, author.id, notice);
  return true;
}

/** With COTERIE_SPACES set, a DM that belongs to no space is served only for a member of one of those. */
export async function servesPerson(core: Core, { platform: name, space }: Place, person: string): Promise<boolean> {
  const { spaces } = core.policy;
  const { isMember } = core.platform(name);
  if (!spaces || !isMember || !space.startsWith(`${name}:dm:`) || spaces.includes(space)) return true;
  for (const id of spaces) if (await isMember(id.includes(':') ? id : `${name}:${id}`, person)) return true;
  return false;
}

/** A person's message, or a question that they gave as a command such as `/ask`. */
type Submitted = Incoming & {
  request?: Request /** False if its id is not that of a message. */;
  onPlatform?: boolean;
};

function pendingMessage(
  { place, id, author, request, onPlatform = true, ...said }: Submitted,
  readersVersion: number,
  now: number,
): Message {
  const channel = channelKey(place);
  return Message.parse({
    ...said,
    id: messageKey(channel, id),
    externalId: onPlatform ? id : null,
    request,
    readersVersion,
    space: place.space,
    channel,
    platform: place.platform,
    state: 'pending',
    person: author.id,
    authorName: author.name,
    storedAt: now,
    arrival: nextArrival(now),
  });
}

/** The one way in. It saves a message under its platform's id, so that a second delivery changes nothing, and wakes a worker. */
export async function receive(core: Core, incoming: Submitted, commands: Inbox['commands'] = []): Promise<void> {
  const { store, policy, monitor } = core;
  const { place, author, text } = incoming;
  if (!serves(policy, place)) return;
  const { attachments = [], embeds = [], uploads = [] } = incoming;
  if (!text.trim() && attachments.length + embeds.length + uploads.length === 0 && !incoming.mentionsBot) return;

  const [here, space, erased] = await Promise.all([
    loadChannel(core, place),
    loadSpace(store, place.space),
    // The terminal and the web chat deliver nothing twice, and a replay may be dated before an erasure.
    !core.platform(place.platform).inProcess && wasErasedBefore(core, incoming),
  ]);
  const { channel, stored, settings } = here;
  if (erased || settings.mode === 'off' || space.ignored.includes(author.id)) return;
  if (!(await servesPerson(core, place, author.id)) || (await turnAway(core, incoming, here, commands))) return;

  const request = incoming.request ?? (await typedAnswer(core, incoming));
  const message = { ...incoming, request, attachments: [...attachments, ...(await keepUploads(core, uploads))] };
  const readersVersion = await savePlace(store, place, stored ? channel : undefined);
  // The words live on in the repost, so what was written from them stays.
  const original = incoming.reposts && (await messageAt(store, place, incoming.reposts));
  if (original) await eraseMessage(core, original);

  if (await store.messages.insert(pendingMessage(message, readersVersion, core.clock.now()))) {
    monitor.event('messageSaved', { platform: place.platform, channel: channel.id });
  }
  // Not awaited: the message is safe, and a queue that is down must not hold up the next one.
  void enqueueChannel(core, place, { arrival: true });
}

/** It is kept on their unanswered messages, where any worker finds it. */
export async function noteTyping({ store, clock }: Core, place: Place, person: string): Promise<void> {
  await store.messages.update({ channel: channelKey(place), state: 'pending', person }, { typingAt: clock.now() });
}

/** Saves each channel's events in the order they came, and holds them in memory through an outage of the database or the platform. */
export function inChannelOrder(core: Core): (place: Place, save: () => Promise<void>) => Promise<void> {
  const { clock, monitor } = core;
  const lanes = createLanes();
  return (place, save) => {
    // Someone at the terminal or in the web chat is told at once, and still has what they typed.
    const until = core.platform(place.platform).inProcess ? 0 : performance.now() + PATIENCE;
    const backoff: Backoff = (error) => {
      const cause = messageOf(error);
      const storeIsDown = error instanceof UnavailableError;
      const platformIsDown = error instanceof PlatformError && error.outcome === 'unsure';
      const triesAgain = (storeIsDown || platformIsDown) && performance.now() <= until;
      if (triesAgain && storeIsDown) monitor.alert('store', cause);
      if (!triesAgain) monitor.event('messageLost', { platform: place.platform, channel: channelKey(place), cause });
      return triesAgain ? SECOND : undefined;
    };
    return lanes.run(channelKey(place), () => retry(save, backoff, { clock }));
  };
}
