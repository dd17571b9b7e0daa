import { setMaxListeners } from 'node:events';
import {
  type APIMessage,
  type Client,
  GatewayDispatchEvents as Event,
  Events,
  type GatewayDispatchPayload,
} from 'discord.js';
import { UsageError } from '../../../src/domain/errors.js';
import type { Listener } from '../../../src/ports/adapter.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { createLanes } from '../../../src/util/async.js';
import { type Context, reportProblem } from '../api.js';
import { canReadMessages, NO_MESSAGE_CONTENT } from '../application.js';
import { createInteractions } from '../commands/interactions.js';
import { registerCommands } from '../commands/register.js';
import { isOurs } from '../out/find-posts.js';
import { createPlaces, type Whereabouts } from '../places.js';
import { createCatchUp } from './catch-up.js';
import { createChannels } from './channels.js';
import { createGateway, type GatewayOptions } from './gateway.js';
import { createMessages, createReactions } from './messages.js';

/** Connects to the gateway, and hands each of its events to the part that deals with it. */
export async function listen(
  context: Context,
  inbox: Inbox,
  options: GatewayOptions,
  onOwnMessage: (message: APIMessage) => void,
): Promise<Listener & { client: Client }> {
  const { api, monitor } = context;
  const application = await context.application();
  // Finding this out from the gateway would spend one of the day's sessions at every restart.
  if (!canReadMessages(application)) throw new UsageError(NO_MESSAGE_CONTENT);

  const gateway = createGateway(context, options);
  const { client } = gateway;
  const lanes = createLanes();
  const places = createPlaces(client, api.bot);
  const messages = createMessages(client, places, inbox, application);
  const react = createReactions(client, places, inbox);
  const stopping = new AbortController();
  // Every channel that is being caught up on may be waiting for it.
  setMaxListeners(0, stopping.signal);
  const channels = createChannels(context, { client, inbox, lanes, stopping: stopping.signal });
  const interact = createInteractions(context, places, inbox, channels);
  const catchUp = createCatchUp(context, { inbox, places, messages, channels, lanes, stopping: stopping.signal });

  async function remove(where: Whereabouts, ids: string[]): Promise<void> {
    const place = await places.of(where);
    await Promise.all(ids.map((id) => inbox.remove(place, id)));
  }

  // Raw events come in order, and for messages that are in no cache. discord.js's own events do neither.
  function dispatch({ t: event, d: data }: GatewayDispatchPayload, shard: number): void {
    switch (event) {
      case Event.Ready:
        channels.ready(data);
        if (shard === 0) catchUp.dms();
        break;
      case Event.GuildCreate:
        channels.joined(data.id);
        catchUp.server(data);
        break;
      case Event.GuildDelete:
        // An unavailable server is an outage at Discord.
        if (!data.unavailable) channels.left(data.id);
        break;
      case Event.GuildRoleCreate:
      case Event.GuildRoleUpdate:
      case Event.GuildRoleDelete:
        channels.changed(data.guild_id);
        break;
      case Event.ChannelUpdate:
        channels.changed(data.guild_id, data.id);
        break;
      case Event.ChannelDelete:
      case Event.ThreadDelete:
        if (data.guild_id) channels.deleted(data.guild_id, data);
        break;
      case Event.MessageCreate:
        if (isOurs(data, application)) onOwnMessage(data);
        else catchUp.inOrder(data, () => messages.created(data));
        break;
      case Event.MessageUpdate:
        catchUp.inOrder(data, () => messages.updated(data));
        break;
      case Event.TypingStart:
        catchUp.inOrder(data, () => messages.typing(data));
        break;
      case Event.MessageDelete:
      case Event.MessageDeleteBulk:
        catchUp.inOrder(data, () => remove(data, 'ids' in data ? data.ids : [data.id]));
        break;
      case Event.MessageReactionAdd:
      case Event.MessageReactionRemove:
        catchUp.inOrder(data, () => react(data, event === Event.MessageReactionRemove));
        break;
      case Event.InteractionCreate:
        // In a lane of its own, since it must be acknowledged within three seconds.
        lanes.run(data.id, () => interact(data)).catch((error) => reportProblem(monitor, 'handling a command', error));
        break;
    }
  }

  client.on(Events.Raw, dispatch);
  await registerCommands(context, inbox.commands);
  await gateway.connect().catch((error) => {
    stopping.abort();
    throw error;
  });
  // Workers start next, and must not recall by what the channels were before.
  await lanes.run('channels', async () => {});

  return {
    client,
    connected: gateway.connected,
    async close(): Promise<void> {
      stopping.abort();
      await gateway.close();
      await lanes.drain();
    },
  };
}
