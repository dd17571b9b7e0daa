import { asEdit } from '../../../src/ports/inbox.js';
import type { Context } from '../context.js';
import { characterOf } from '../emoji.js';
import type { MessageEvent, ReactionEvent } from '../payloads.js';
import { inThread, rootOf } from '../places.js';
import type { CatchUp } from './catch-up.js';
import { attachmentsOf, toIncoming } from './incoming.js';

/** Resolves once the inbox has saved what the event says, if it says anything. */
export async function saveMessageEvent(event: MessageEvent, context: Context, catchUp: CatchUp): Promise<void> {
  const { directory, inbox, lanes, botId } = context;
  // Editing a mention into a message sends this, as well as the edit.
  if (event.type === 'app_mention' && event.edited) return;
  // Other events that enclose a message, such as `message_replied`, say nothing new of it.
  if (event.message && event.subtype !== 'message_changed') return;
  const message = event.message ?? event.previous_message ?? event;

  await lanes.run(event.channel, async () => {
    const place = inThread(await directory.channel(event.channel), rootOf(message));
    await catchUp.before(place);
    if (event.subtype === 'channel_convert_to_private') return inbox.changePlaces([{ ...place, kind: 'private' }]);
    if (event.deleted_ts) return inbox.remove(place, event.deleted_ts);
    // A deleted message that has replies is changed into a tombstone.
    if (message.subtype === 'tombstone') return inbox.remove(place, message.ts);

    const incoming = await toIncoming(message, place, botId, directory);
    if (!incoming) return;
    if (event.subtype !== 'message_changed') return inbox.receive(incoming);
    // A link's preview or a first reply is a change too, and no edit.
    const edit = asEdit(incoming);
    const { previous_message: before } = event;
    if (message.text !== before?.text) await inbox.edit(place, incoming.id, edit);
    else if (attachmentsOf(before).some(({ name }) => !edit.files?.includes(name)))
      await inbox.edit(place, incoming.id, { files: edit.files });
  });
}

/** The event does not say which thread the message is in, so its place is always the channel. */
export async function saveReaction(event: ReactionEvent, context: Context): Promise<void> {
  const { type, user, reaction, item, item_user: author } = event;
  const { directory, inbox, lanes, botId } = context;
  const emoji = characterOf(reaction);
  // Most reactions are between people, and looking up each of them would hold up the channel.
  if (!emoji || user === botId || (author && author !== botId)) return;

  await lanes.run(item.channel, async () => {
    const [place, actor] = await Promise.all([directory.channel(item.channel), directory.actor(user)]);
    if (actor) await inbox.react({ place, messageId: item.ts, actor, emoji, removed: type === 'reaction_removed' });
  });
}

export function saveDeletion(channel: string, { directory, inbox, lanes }: Context): Promise<void> {
  return lanes.run(channel, async () => inbox.removePlace(await directory.deleted(channel)));
}
