import { randomUUID } from 'node:crypto';
import type { World } from './methods.js';
import type { Delivery, Transport } from './transport.js';
import { fail, IDS, type Json, type Who } from './workspace.js';

interface Where {
  user?: Who;
  channelId?: string;
  dm?: boolean;
}

export interface Say extends Where {
  /** In wire form: `<@U…>`, `&amp;`. */
  text?: string;
  content?: string;
  bot?: boolean;
  threadTs?: string;
  subtype?: string;
  /** A result of `say`, passed on with this message. */
  forward?: Json;
  files?: { name: string; content: string | Buffer; mimetype?: string; subtype?: string }[];
  /** Raw fields of the message, such as `blocks`. */
  extra?: Json;
}

export interface Said extends Json {
  ts: string;
  channel: string;
  deliveries: Delivery[];
}

export interface ResponseUrl {
  channel: string;
  user: string;
  time: number;
  responses: Json[];
}

/** What people do in Slack. A `message` is a result of `say` or an entry of `posts`, `ephemerals` or `responses`. */
export function createPeople(
  world: World,
  transport: Transport,
  urls: Map<string, ResponseUrl>,
  triggerLifeMs: number,
) {
  const { workspace, timeline, origin } = world;
  const { users, userOf, channelOf, messageOf } = workspace;
  let lastSaid: Said;

  function locate({ user = 'alice', channelId = 'C0GENERAL', dm }: Where) {
    return { who: userOf(user), channel: dm ? workspace.dmWith(userOf(user)) : channelOf(channelId) };
  }

  function share({ name, content, mimetype = 'text/plain', subtype }: NonNullable<Say['files']>[number]): Json {
    const id = workspace.newId('F');
    const data = Buffer.from(content);
    const info = { id, name, mimetype, subtype, size: data.length, url_private: `${origin}/files/${id}` };
    workspace.sharedFiles.set(id, { data, mimetype, info });
    return info;
  }

  function newTrigger(): string {
    const id = randomUUID();
    world.triggers.set(id, Date.now() + triggerLifeMs);
    return id;
  }

  /** The delivery's `ack` and `responses` fill in as the app answers. */
  function interact(type: Delivery['type'], channel: string, user: string, payload: Json) {
    const id = randomUUID();
    const responses: Json[] = [];
    urls.set(id, { channel, user, time: Date.now(), responses });
    const links = { api_app_id: IDS.appId, response_url: `${origin}/respond/${id}`, trigger_id: newTrigger() };
    return Object.assign(transport.deliver(type, { ...payload, ...links }), { responses });
  }

  return {
    /** A mention of the bot outside a DM also sends `app_mention`, with an event id of its own. */
    say({ bot, user = bot ? 'otherBot' : 'alice', content = '', text = content, files, ...rest }: Say): Said {
      const { who, channel } = locate({ user, ...rest });
      const { message, delivery } = timeline.add(channel, {
        user: who.id,
        text,
        thread_ts: rest.threadTs,
        subtype: rest.subtype ?? (files && 'file_share'),
        files: files?.map(share),
        attachments: rest.forward && [{ is_share: true, text: rest.forward.text, files: rest.forward.files }],
        ...(who.is_bot && { bot_id: 'B0OTHER' }),
        ...rest.extra,
      });
      const mentioned = channel.is_member && channel.kind !== 'im' && text.includes(`<@${users.bot.id}>`);
      const mention =
        mentioned && timeline.emit('app_mention', { ...message, type: 'app_mention', channel: channel.id });
      const deliveries = [delivery, mention].filter((sent): sent is Delivery => Boolean(sent));
      lastSaid = { ...message, ts: message.ts, channel: channel.id, deliveries };
      return lastSaid;
    },

    /** Sends a message's events again, in new envelopes and with the retry counter raised. */
    redeliver(said: Said = lastSaid, { newEventId = false } = {}): Delivery[] {
      said.deliveries = said.deliveries.map(({ type, payload, attempt }) =>
        transport.deliver(type, newEventId ? { ...payload, event_id: workspace.newId('Ev') } : payload, attempt + 1),
      );
      return said.deliveries;
    },

    edit: ({ channel, ts }: Json, text: string) =>
      timeline.change(channelOf(channel), messageOf(channel, ts), { text, edited: { ts: workspace.newTs() } }),
    removeFiles: ({ channel, ts }: Json) =>
      timeline.change(channelOf(channel), messageOf(channel, ts), { files: [{ id: 'F0', mode: 'tombstone' }] }),
    /** Slack's notice that a message has a new reply, which encloses that message. */
    noteReply: ({ channel, ts }: Json) =>
      timeline.emit('message.channels', {
        type: 'message',
        subtype: 'message_replied',
        channel,
        ts: workspace.newTs(),
        message: messageOf(channel, ts),
      }),
    remove: ({ channel, ts }: Json) => timeline.remove(channelOf(channel), messageOf(channel, ts)),

    /** `emoji` is a name, such as `+1`. */
    react({
      message,
      emoji,
      user = 'alice',
      removed,
    }: {
      message: Json;
      emoji: string;
      user?: Who;
      removed?: boolean;
    }) {
      const type = removed ? 'reaction_removed' : 'reaction_added';
      return timeline.react(type, userOf(user), emoji, message.channel, message.ts);
    },

    command({ name, text = '', ...where }: Where & { name: string; text?: string }) {
      const { who, channel } = locate(where);
      return interact('slash_commands', channel.id, who.id, {
        team_id: IDS.teamId,
        channel_id: channel.id,
        channel_name: channel.name,
        user_id: who.id,
        user_name: who.name,
        command: name.replace(/^\/?/, '/'),
        text,
      });
    },

    /** Presses a button, found by its id or its label. */
    click({ message, user = 'alice', ...wanted }: { message: Json; actionId?: string; label?: string; user?: Who }) {
      const { id, name } = userOf(user);
      const button = (message.blocks ?? [])
        .flatMap((block: Json) => (block.type === 'actions' ? block.elements : []))
        .find(({ action_id, text }: Json) => action_id === wanted.actionId || text.text === wanted.label);
      return interact('interactive', message.channel, id, {
        type: 'block_actions',
        team: { id: IDS.teamId },
        user: { id, username: name },
        channel: { id: message.channel },
        container: { type: 'message', channel_id: message.channel, is_ephemeral: !message.ts },
        actions: [{ ...(button ?? fail('no_such_button')), action_ts: workspace.newTs() }],
      });
    },

    /** Submits an entry of `views`. `values` replace what its inputs held, by block id. */
    submit({ view: { view }, values = {}, user = 'alice' }: { view: Json; values?: Json; user?: Who }): Delivery {
      const state = view.blocks.map(({ block_id, element }: Json) => {
        const value = (values[block_id] ?? element.initial_value) || null;
        return [block_id, { [element.action_id]: { type: element.type, value } }];
      });
      return transport.deliver('interactive', {
        type: 'view_submission',
        team: { id: IDS.teamId },
        user: { id: userOf(user).id },
        trigger_id: newTrigger(),
        view: { ...view, id: workspace.newId('V'), state: { values: Object.fromEntries(state) } },
      });
    },
  };
}
