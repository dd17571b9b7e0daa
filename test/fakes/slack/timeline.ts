import type { Delivery, Transport } from './transport.js';
import { type Channel, FAMILY, IDS, type Json, type User, type Workspace } from './workspace.js';

/** Changes to a channel's messages, each with the event that Slack sends for it if the app subscribes. */
export function createTimeline(workspace: Workspace, transport: Transport, subscriptions: readonly string[]) {
  const { newTs } = workspace;

  function emit(subscription: string, event: Json): Delivery | undefined {
    if (!subscriptions.includes(subscription)) return undefined;
    const channel = event.channel ?? event.item?.channel;
    return transport.deliver('events_api', {
      type: 'event_callback',
      team_id: IDS.teamId,
      api_app_id: IDS.appId,
      event_id: workspace.newId('Ev'),
      event_time: Math.floor(Date.now() / 1000),
      authorizations: [{ team_id: IDS.teamId, user_id: workspace.users.bot.id, is_bot: true }],
      is_ext_shared_channel: Boolean(channel && workspace.channelOf(channel).is_ext_shared),
      event: { event_ts: event.ts ?? newTs(), ...event },
    });
  }

  function emitMessage({ id, kind, is_member }: Channel, event: Json): Delivery | undefined {
    if (!is_member) return undefined;
    return emit(`message.${FAMILY[kind]}`, { type: 'message', ...event, channel: id, channel_type: kind });
  }

  function change(channel: Channel, message: Json, fields: Json): Delivery | undefined {
    const previous_message = { ...message };
    Object.assign(message, fields);
    return emitMessage(channel, { subtype: 'message_changed', hidden: true, ts: newTs(), message, previous_message });
  }

  return {
    emit,
    change,
    add(channel: Channel, fields: Json): { message: Json; delivery?: Delivery } {
      const message = JSON.parse(JSON.stringify({ type: 'message', ts: newTs(), team: IDS.teamId, ...fields }));
      const parent = message.thread_ts && channel.messages.find(({ ts }) => ts === message.thread_ts);
      if (parent) Object.assign(parent, { thread_ts: parent.ts, reply_count: (parent.reply_count ?? 0) + 1 });
      channel.messages.push(message);
      return { message, delivery: emitMessage(channel, message) };
    },
    /** A message with replies leaves a tombstone. */
    remove(channel: Channel, message: Json): Delivery | undefined {
      if (message.reply_count) {
        return change(channel, message, { subtype: 'tombstone', user: 'USLACKBOT', text: 'This message was deleted.' });
      }
      channel.messages.splice(channel.messages.indexOf(message), 1);
      const event = { subtype: 'message_deleted', ts: newTs(), deleted_ts: message.ts, previous_message: message };
      return emitMessage(channel, event);
    },
    react(type: 'reaction_added' | 'reaction_removed', user: User, reaction: string, channel: string, ts: string) {
      const item_user = workspace.messageOf(channel, ts).user;
      return emit(type, { type, user: user.id, reaction, item_user, item: { type: 'message', channel, ts } });
    },
  };
}
export type Timeline = ReturnType<typeof createTimeline>;
