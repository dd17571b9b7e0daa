import { ChannelType, type NonThreadGuildBasedChannel, PermissionFlagsBits } from 'discord.js';
import type { ListedChannel } from '../../src/ports/platform.js';
import { type Context, type Credentials, platformError } from './api.js';
import { serverOf, serverPlace, withOfflineClient } from './places.js';

const NEEDED = {
  'View Channel': PermissionFlagsBits.ViewChannel,
  'Send Messages': PermissionFlagsBits.SendMessages,
  'Read Message History': PermissionFlagsBits.ReadMessageHistory,
  'Manage Webhooks': PermissionFlagsBits.ManageWebhooks,
};

function problemIn(channel: NonThreadGuildBasedChannel, botId: string): string | undefined {
  const held = channel.permissionsFor(botId);
  const missing = Object.entries(NEEDED).flatMap(([name, bit]) => (held?.has(bit) === false ? name : []));
  return missing.length > 0 ? `The bot lacks ${new Intl.ListFormat('en').format(missing)} here.` : undefined;
}

/** Over REST, because the server may be on another process's shard. */
export async function listChannels(
  context: Context,
  credentials: Credentials,
  space: string,
): Promise<ListedChannel[]> {
  const guildId = serverOf(space);
  if (!guildId) return [];
  const application = await context.application();
  const botId = application.bot?.id ?? application.id;
  return withOfflineClient(credentials, async (client) => {
    const guild = await client.guilds.fetch(guildId);
    const [channels] = await Promise.all([guild.channels.fetch(), guild.members.fetch(botId)]);
    return [...channels.values()].flatMap((channel) =>
      channel && channel.type !== ChannelType.GuildCategory
        ? { place: serverPlace(channel, botId), name: channel.name, problem: problemIn(channel, botId) }
        : [],
    );
  }).catch((error) => Promise.reject(platformError(error)));
}
