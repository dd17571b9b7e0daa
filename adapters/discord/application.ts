import { type APIApplication, ApplicationFlags, PermissionsBitField, Routes } from 'discord.js';
import { messageOf, PlatformError, UsageError } from '../../src/domain/errors.js';
import { SECOND } from '../../src/domain/time.js';
import { ifWithin } from '../../src/util/async.js';
import type { Caller } from './api.js';
import { Refusal } from './errors.js';

const PATIENCE = 15 * SECOND;

export const PERMISSIONS = new PermissionsBitField([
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
