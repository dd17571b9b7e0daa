import type { Routes } from './rest.js';
import { checkCommand, invalid, type Json } from './rules.js';
import type { World } from './world.js';

/** The application itself: its servers, commands and emojis, and where its gateway is. */
export function createApplication(world: World, gatewayUrl: string, shards: number) {
  const commands: Json[] = [];
  const emojis: Json[] = [];
  const sessionLimit = { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 16 };

  const routes: Routes = {
    'GET /gateway/bot': () => ({ url: gatewayUrl, shards, session_start_limit: sessionLimit }),
    'GET /applications/@me': () => world.application,
    'GET /users/@me/guilds': () => [{ ...world.guild, permissions: String(world.permissionsOf(world.users.bot)) }],
    'GET /guilds/:id': () => world.guild,
    'GET /guilds/:id/channels': () =>
      [...world.channels.values()].filter((channel) => channel.guild_id && !channel.thread_metadata),
    'GET /guilds/:id/roles': () => Object.values(world.roles),
    'GET /applications/:app/commands': () => commands,
    'PUT /applications/:app/commands': ({ body }) => {
      body.forEach(checkCommand);
      // Discord leaves out what is false or empty, and adds fields of its own.
      const kept = JSON.parse(JSON.stringify(body), (_, value) =>
        value === false || (Array.isArray(value) && value.length === 0) ? undefined : value,
      );
      const added = { type: 1, application_id: world.appId, version: '1', default_member_permissions: null };
      commands.splice(0, commands.length, ...kept.map((command) => ({ id: world.newId(), ...added, ...command })));
      return commands;
    },
    'GET /applications/:app/emojis': () => ({ items: emojis }),
    'DELETE /applications/:app/emojis/:emoji': (_, _app, emoji) =>
      void emojis.splice(
        emojis.findIndex(({ id }) => id === emoji),
        1,
      ),
    'POST /applications/:app/emojis': ({ body: { name, image } }) => {
      if (!/^\w{2,32}$/.test(name) || emojis.some((emoji) => emoji.name === name)) invalid('name', 'Invalid or taken.');
      const [, data] = /^data:image\/(?:png|jpeg|gif|webp|avif);base64,(.+)$/.exec(image) ?? [];
      if (!data || Buffer.byteLength(data, 'base64') > 256 * 1024) invalid('image', 'Not an image of at most 256 KiB.');
      emojis.push({ id: world.newId(), name });
      return emojis.at(-1);
    },
  };

  return { routes, controls: { commands, emojis, sessionLimit } };
}
