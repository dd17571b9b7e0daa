import { randomBytes } from 'node:crypto';
import type { Messages } from './messages.js';
import type { Request, Routes } from './rest.js';
import { checkMessage, checkWebhookName, fail, invalid, type Json } from './rules.js';
import { CHANNEL, type Who, type World } from './world.js';

export function createWebhooks(world: World, messages: Messages) {
  const webhooks = new Map<string, Json>();
  const posts: Json[] = [];
  const proxy = { id: world.newId(), application_id: world.users.otherBot.id };

  const hooksIn = (channelId: string) => [...webhooks.values()].filter((hook) => hook.channel_id === channelId);
  const authorOf = (hook: Json, username: string) => ({ id: hook.id, username, discriminator: '0000', bot: true });
  const marksOf = (hook: Json) => ({ webhook_id: hook.id, application_id: hook.application_id ?? undefined });

  function manageable(channelId: string): string {
    if ([CHANNEL.TEXT, CHANNEL.FORUM].includes(world.channelOf(channelId).type)) {
      return world.need(channelId, 'MANAGE_WEBHOOKS').id;
    }
    fail(400, 50024, 'Cannot execute action on this channel type');
  }

  function add(channel_id: string, name: string, owner: Json) {
    if (hooksIn(channel_id).length >= 15) fail(400, 30007, 'Maximum number of webhooks reached (15)');
    const hook = {
      id: world.newId(),
      type: 1,
      guild_id: world.guildId,
      channel_id,
      name,
      user: owner,
      application_id: owner.bot ? owner.id : null,
      token: randomBytes(34).toString('hex'),
    };
    webhooks.set(hook.id, hook);
    return hook;
  }

  function hookOf(id: string, token: string) {
    const hook = webhooks.get(id) ?? fail(404, 10015, 'Unknown Webhook');
    return token === hook.token ? hook : fail(401, 50027, 'Invalid Webhook Token');
  }

  function execute({ body, files, query }: Request, id: string, token: string) {
    const hook = hookOf(id, token);
    if (body.username != null) checkWebhookName('username', body.username);
    if (body.avatar_url != null && !/^https?:\/\/.{1,2040}$/.test(body.avatar_url)) {
      invalid('avatar_url', 'Not a well formed URL.');
    }
    checkMessage(body, files);
    const home = world.channelOf(hook.channel_id);
    const threadId = query.get('thread_id');
    if (home.type === CHANNEL.FORUM && !threadId) fail(400, 220001, 'Webhooks posted to forum channels need a thread');
    if (threadId && world.channels.get(threadId)?.parent_id !== home.id) fail(400, 10003, 'Unknown Channel');
    const channel = threadId ? world.channelOf(threadId) : home;
    const author = authorOf(hook, body.username ?? hook.name);
    const message = messages.create(channel, author, { content: body.content }, files, marksOf(hook));
    posts.push({
      ...body,
      id: message.id,
      channel_id: channel.id,
      thread_id: threadId,
      webhook_id: hook.id,
      username: author.username,
      files,
      time: Date.now(),
    });
    return query.get('wait') === 'true' ? message : undefined;
  }

  function postOf({ query }: Request, id: string, token: string, messageId: string) {
    const channelId = query.get('thread_id') ?? hookOf(id, token).channel_id;
    const message = messages.get(messageId);
    const found = message.webhook_id === hookOf(id, token).id && message.channel_id === channelId;
    return found ? message : fail(404, 10008, 'Unknown Message');
  }

  const routes: Routes = {
    'GET /channels/:id/webhooks': (_, id) =>
      hooksIn(manageable(id)).map((hook) =>
        hook.user === world.users.otherBot ? { ...hook, token: undefined } : hook,
      ),
    'POST /channels/:id/webhooks': ({ body }, id) => {
      checkWebhookName('name', body.name);
      return add(manageable(id), body.name, world.users.bot);
    },
    'DELETE /webhooks/:id/:token': (_, id, token) => void webhooks.delete(hookOf(id, token).id),
    'GET /webhooks/:id/:token/messages/:m': postOf,
    'DELETE /webhooks/:id/:token/messages/:m': (request, id, token, m) =>
      messages.remove(postOf(request, id, token, m)),
  };

  return {
    routes,
    execute,
    edit: (request: Request, id: string, token: string, m: string) =>
      messages.editAsApp(postOf(request, id, token, m), request.body, request.files),
    controls: {
      webhooks,
      posts,
      deleteWebhooks(channelId?: string) {
        for (const hook of channelId ? hooksIn(channelId) : [...webhooks.values()]) webhooks.delete(hook.id);
      },
      /** Adds webhooks that are not the bot's. Fifteen fill a channel. */
      addForeignWebhooks: (channelId: string, count = 1, owner: Who = 'admin') =>
        Array.from({ length: count }, () => add(channelId, 'Foreign', world.userOf(owner))),
      /** Another application's webhook posts, as PluralKit's does. */
      sayByWebhook({ channelId = world.channelIds.general, username = 'Rowan', content = '', files = [] }: Json) {
        const channel = world.channelOf(channelId);
        return messages.create(channel, authorOf(proxy, username), { content }, files, marksOf(proxy));
      },
    },
  };
}
