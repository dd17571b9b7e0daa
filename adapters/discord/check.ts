import { type APIApplication, PermissionsBitField, type RESTGetAPICurrentUserGuildsResult, Routes } from 'discord.js';
import { messageOf } from '../../src/domain/errors.js';
import type { Check } from '../../src/ports/monitor.js';
import type { Caller } from './api.js';
import { canReadMessages, fetchApplication, inviteUrl, NO_MESSAGE_CONTENT, PERMISSIONS } from './application.js';

/** Discord lists no more than this at once, which is plenty for a diagnosis. */
const SERVERS_LISTED = 200;
const SERVERS_NAMED = 5;

type Servers = RESTGetAPICurrentUserGuildsResult;

export async function checkDiscord(bot: Caller, token: string): Promise<Check[]> {
  let application: APIApplication;
  try {
    application = await fetchApplication(bot, token);
  } catch (error) {
    return [{ name: 'Discord token', status: 'fail', detail: messageOf(error) }];
  }
  const invite = inviteUrl(application.id);
  const servers = await bot.get<Servers>(Routes.userGuilds()).then(
    (list) => checkServers(list, invite),
    (error): Check[] => [{ name: 'Discord servers', status: 'fail', detail: `${messageOf(error)} Try again.` }],
  );
  return [
    { name: 'Discord token', status: 'ok', detail: `It belongs to ${application.name}. Invite link: ${invite}` },
    ...checkPortal(application),
    ...servers,
  ];
}

function checkPortal(application: APIApplication): Check[] {
  const intent: Check = canReadMessages(application)
    ? { name: 'Discord intent', status: 'ok', detail: 'Message Content is on.' }
    : { name: 'Discord intent', status: 'fail', detail: NO_MESSAGE_CONTENT };
  if (!application.interactions_endpoint_url) return [intent];
  const detail =
    'Slash commands are sent to another address. Clear Interactions Endpoint URL on the General Information page of your application.';
  return [intent, { name: 'Discord commands', status: 'fail', detail }];
}

function checkServers(servers: Servers, invite: string): Check[] {
  if (servers.length === 0) {
    return [{ name: 'Discord servers', status: 'warn', detail: `The bot is in no server yet. Add it: ${invite}` }];
  }
  const count = `${servers.length}${servers.length === SERVERS_LISTED ? ' or more' : ''}`;
  const detail = `In ${count} ${servers.length === 1 ? 'server' : 'servers'}.`;
  const spaces = servers.map(({ id }) => `discord:${id}`);
  return [{ name: 'Discord servers', status: 'ok', detail, spaces }, checkPermissions(servers, invite)];
}

function checkPermissions(servers: Servers, invite: string): Check {
  const name = 'Discord permissions';
  const gaps = servers.flatMap((server) => {
    const missing = new PermissionsBitField(BigInt(server.permissions)).missing(PERMISSIONS);
    const words = missing.map((permission) => permission.replace(/\B[A-Z]/g, ' $&')).join(', ');
    return missing.length > 0 ? [`${JSON.stringify(server.name)} does not grant ${words}.`] : [];
  });
  if (gaps.length === 0) return { name, status: 'ok', detail: 'All are granted. A channel can still deny some.' };
  const others = gaps.length > SERVERS_NAMED ? [`So it is in ${gaps.length - SERVERS_NAMED} more.`] : [];
  const remedy = `Give them to the bot's role, or invite it again: ${invite}`;
  return { name, status: 'warn', detail: [...gaps.slice(0, SERVERS_NAMED), ...others, remedy].join(' ') };
}
