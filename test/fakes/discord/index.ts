import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createApplication } from './application.js';
import { createChannels } from './channels.js';
import { createGateway } from './gateway.js';
import { createInteractions } from './interactions.js';
import { createMessages } from './messages.js';
import { createRest } from './rest.js';
import { slashControls } from './slash.js';
import { createWebhooks } from './webhooks.js';
import { createWorld, type Who } from './world.js';

const EDIT = 'PATCH /webhooks/:id/:token/messages/:m';

/**
 * A stand-in for Discord on loopback (REST v10 and the JSON gateway), for an unmodified discord.js.
 * Not modelled: rate-limit buckets (use `failNext`), compression, AutoMod and embeds.
 */
export async function startFakeDiscord({
  token = 'fake.discord.token',
  ackWindowMs = 3000,
  tokenLifeMs = 15 * 60_000,
  allowPrivileged = true,
  shards = 1,
} = {}) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const gatewayUrl = origin.replace('http', 'ws');

  const world = createWorld(allowPrivileged);
  const gateway = createGateway(world, server, gatewayUrl, token, allowPrivileged);
  const messages = createMessages(world, gateway, origin);
  const application = createApplication(world, gatewayUrl, shards);
  const channels = createChannels(world, gateway, messages);
  const webhooks = createWebhooks(world, messages);
  const interactions = createInteractions(world, gateway, messages, { ackWindowMs, tokenLifeMs });
  const rest = createRest(token, {
    ...application.routes,
    ...channels.routes,
    ...webhooks.routes,
    ...interactions.routes,
    'POST /webhooks/:id/:token': (request, id, secret) =>
      id === world.appId ? interactions.followUp(request, secret) : webhooks.execute(request, id, secret),
    [EDIT]: (request, id, secret, m) =>
      (id === world.appId ? interactions.routes[EDIT]! : webhooks.edit)(request, id, secret, m),
  });

  server.on('request', (request, response) => {
    const [, folder, id] = request.url!.split('/');
    if (folder !== 'attachments') return rest.handle(request, response);
    return response.writeHead(messages.uploads.has(id!) ? 200 : 404).end(messages.uploads.get(id!));
  });

  return {
    url: `${origin}/api`,
    token,
    appId: world.appId,
    guildId: world.guildId,
    users: world.users,
    roles: world.roles,
    channels: world.channelIds,
    application: world.application,
    /** A person's membership of the server, whose `nick` and `roles` may be changed. */
    member: (who: Who) => world.member(world.userOf(who)),
    responses: interactions.responses,
    ...rest.controls,
    ...gateway.controls,
    ...application.controls,
    ...channels.controls,
    ...messages.controls,
    ...webhooks.controls,
    ...slashControls(world, messages, interactions, application.controls.commands),

    async waitFor<T>(check: () => T, timeoutMs = 20_000): Promise<NonNullable<T>> {
      for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(5)) {
        const value = check();
        if (value) return value;
      }
      throw new Error(`Timed out waiting for ${check}`);
    },

    /** Stop the client first, or it will keep reconnecting. */
    async close() {
      gateway.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export type FakeDiscord = Awaited<ReturnType<typeof startFakeDiscord>>;
