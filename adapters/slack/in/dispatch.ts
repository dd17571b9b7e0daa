import { isDeepStrictEqual } from 'node:util';
import { asEdit } from '../../../src/ports/inbox.js';
import { report } from '../api.js';
import { createCommands } from '../commands/run.js';
import type { Context, Dispatch } from '../context.js';
import { characterOf } from '../emoji.js';
import type { MessageEvent, ReactionEvent } from '../payloads.js';
import { Payload } from '../payloads.js';
import { inThread, rootOf } from '../places.js';
import { isOurs } from '../scrollback.js';
import type { CatchUp } from './catch-up.js';
import { createCatchUp } from './catch-up.js';
import { attachmentsOf, mentionedCommand, readMessage, speakerOf } from './incoming.js';

/** Resolves once the inbox has saved what the event says, if it says anything. */
async function saveMessageEvent(event: MessageEvent, context: Context, catchUp: CatchUp): Promise<void> {
  const { api, directory, inbox, lanes, botId } = context;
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

    if (isOurs(message, await api.identity())) return;
    const incoming = await readMessage(message, place, botId, directory);
    if (!incoming) return;
    if (event.subtype !== 'message_changed' || incoming.byBot) return inbox.receive(incoming);
    // A link's preview or a first reply is a change too, and no edit.
    const edit = asEdit(incoming);
    const { previous_message: before } = event;
    if (message.text !== before?.text) return inbox.edit(place, incoming.id, edit);
    const { files, embeds } = edit;
    const lostFile = (await attachmentsOf(before, directory)).some(({ name }) => !files?.includes(name));
    if (lostFile || !isDeepStrictEqual(message.attachments, before.attachments))
      await inbox.edit(place, incoming.id, { files, embeds });
  });
}

/** The event does not say which thread the message is in, so its place is always the channel. */
async function saveReaction(event: ReactionEvent, context: Context): Promise<void> {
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

function saveDeletion(channel: string, { directory, inbox, lanes }: Context): Promise<void> {
  return lanes.run(channel, async () => inbox.removePlace(await directory.deleted(channel)));
}

export interface Dispatcher {
  dispatch: Dispatch;
  /** To be called whenever events begin to arrive after a gap. */
  catchUp(): void;
  /** Leaves later payloads for Slack to send again, and waits for those in hand. */
  close(): Promise<void>;
}

/**
 * Stands where Bolt's `App` would, because that acknowledges an event before any listener has seen it.
 * Here an event is acknowledged once it is saved, and a command, which Slack never sends again, at once.
 */
export function createDispatcher(context: Context): Dispatcher {
  const { directory, botId, monitor } = context;
  const catchUp = createCatchUp(context);
  const commands = createCommands(context);
  const inHand = new Set<Promise<void>>();
  let closed = false;

  const route: Dispatch = async (body, ack) => {
    const ackWith = async (command: Promise<void>): Promise<void> => {
      await Promise.all([ack().catch((error: unknown) => report(monitor, 'acknowledging', error)), command]);
    };
    const { data: payload } = Payload.safeParse(body);
    if (!payload) return ack();
    if ('command' in payload) return ackWith(commands.slash(payload));
    if ('actions' in payload) return ackWith(commands.press(payload));
    if ('view' in payload) return ackWith(commands.submit(payload));

    const { event } = payload;
    if ('reaction' in event) return saveReaction(event, context).then(ack);
    if (!('channel' in event)) return context.inbox.left(await directory.space()).then(ack);
    if (!('ts' in event)) return saveDeletion(event.channel, context).then(ack);
    directory.learn(event, payload.is_ext_shared_channel);
    const user = speakerOf(event, botId);
    const line = mentionedCommand(event.text, botId);
    if (!user || line === undefined || event.edited) return saveMessageEvent(event, context, catchUp).then(ack);
    const caller = { user, channel: event.channel, root: rootOf(event) };
    return ackWith(
      attachmentsOf(event, directory).then(([upload]) => commands.mention(caller, event.ts, line, upload)),
    );
  };

  async function track(start: () => Promise<void>): Promise<void> {
    if (closed) return;
    const work = start().catch((error: unknown) => report(monitor, 'handling a payload', error));
    inHand.add(work);
    await work;
    inHand.delete(work);
  }

  return {
    dispatch: (body, ack) => track(() => route(body, ack)),
    catchUp: () => void track(catchUp.start),
    async close(): Promise<void> {
      closed = true;
      catchUp.stop();
      await Promise.all(inHand);
    },
  };
}
