import {
  type APIGuildMember,
  type Client,
  type GatewayMessageReactionRemoveDispatchData,
  type Guild,
  PermissionsBitField,
  Routes,
} from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Actor } from '../../../src/domain/place.js';
import { MINUTE } from '../../../src/domain/time.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { actorOf } from '../actors.js';
import type { Caller } from '../api.js';
import type { Places } from '../places.js';

type Reaction = GatewayMessageReactionRemoveDispatchData & { member?: APIGuildMember };

function permissionsOf({ user, roles }: APIGuildMember, guild: Guild | undefined): bigint {
  if (!guild) return 0n;
  if (guild.ownerId === user.id) return PermissionsBitField.All;
  return [guild.id, ...roles].reduce((held, id) => held | (guild.roles.cache.get(id)?.permissions.bitfield ?? 0n), 0n);
}

export function createReactions(
  client: Client,
  places: Places,
  inbox: Inbox,
  bot: Caller,
): (reaction: Reaction, removed: boolean) => Promise<void> {
  // Only an added reaction comes with its member, and most are taken back at once.
  const members = new LRUCache<string, APIGuildMember>({ max: 1000, ttl: MINUTE });

  /** Undefined for a bot. */
  async function actorBehind({ guild_id, channel_id, user_id, member: given }: Reaction): Promise<Actor | undefined> {
    if (!guild_id) return actorOf(await places.partner(channel_id));
    const route = Routes.guildMember(guild_id, user_id);
    const known = members.get(route);
    const member = given ?? known ?? (await bot.get<APIGuildMember>(route));
    if (member !== known) members.set(route, member);
    const permissions = permissionsOf(member, client.guilds.cache.get(guild_id));
    return member.user.bot ? undefined : actorOf(member.user, { ...member, permissions });
  }

  return async (reaction, removed) => {
    const { id: custom, name } = reaction.emoji;
    if (custom || !name || reaction.user_id === client.user?.id) return;
    const actor = await actorBehind(reaction);
    if (!actor) return;
    const emoji = name.replace(/\p{Emoji_Modifier}/gu, '');
    await inbox.react({ place: await places.of(reaction), messageId: reaction.message_id, actor, emoji, removed });
  };
}
