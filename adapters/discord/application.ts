import type { APIApplication, RESTGetAPICurrentUserGuildsResult } from 'discord.js';
import { ApplicationFlags, PermissionsBitField, Routes } from 'discord.js';
import { messageOf, PlatformError, UsageError } from '../../src/domain/errors.js';
import { SECOND } from '../../src/domain/time.js';
import type { Check } from '../../src/ports/monitor.js';
import { ifWithin } from '../../src/util/async.js';
import type { Caller } from './api.js';
import { Refusal } from './api.js';

const PATIENCE = 15 * SECOND;

const PERMISSIONS = new PermissionsBitField([
  'ViewChannel',
  'SendMessages',
  'SendMessagesInThreads',
  'CreatePublicThreads',
  'ReadMessageHistory',
  'AddReactions',
  'AttachFiles',
  'EmbedLinks',
  'ManageWebhooks',
]);

export const WRONG_TOKEN =
  'Discord does not accept DISCORD_TOKEN. At https://discord.com/developers/applications open your application, then Bot, press Reset Token, and copy the new token.';

export const NO_MESSAGE_CONTENT =
  'The Message Content intent is off, so the cast cannot read the chat. At https://discord.com/developers/applications open your application, then Bot, and switch on Message Content Intent.';

/** The link that adds the bot to a server, with the permissions that it needs. */
export function inviteUrl(applicationId: string): string {
  const query = new URLSearchParams({
    client_id: applicationId,
    permissions: String(PERMISSIONS.bitfield),
    scope: 'bot applications.commands',
  });
  return `https://discord.com/oauth2/authorize?${query}`;
}

export function canReadMessages({ flags }: APIApplication): boolean {
  return Boolean(flags & (ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited));
}

export function unreachable(reason: string): PlatformError {
  const remedy = 'Check the network, https://discordstatus.com, and DISCORD_API_URL if it is set.';
  return new PlatformError('unsure', `Discord cannot be reached. ${reason} ${remedy}`);
}

/** The application that the token belongs to. As the first call of any process, it explains each way of failing. */
export async function fetchApplication(bot: Caller, token: string): Promise<APIApplication> {
  if (!/^[!-~]+$/.test(token)) throw new UsageError(WRONG_TOKEN);
  const request = bot.get<APIApplication>(Routes.currentApplication(), { signal: AbortSignal.timeout(PATIENCE) });
  const application = await ifWithin(PATIENCE, request).catch((error) => {
    const denied = error instanceof Refusal && error.status === 401;
    throw denied ? new UsageError(WRONG_TOKEN) : unreachable(messageOf(error));
  });
  if (!application) throw unreachable(`It gave no answer in ${PATIENCE / SECOND} seconds.`);
  if (!application.id) throw unreachable('The answer was not from its API.');
  return application;
}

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
