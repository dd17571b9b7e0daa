import {
  type APIGuildMember,
  type Client,
  type GatewayMessageReactionRemoveDispatchData,
  type Guild,
  PermissionsBitField,
} from 'discord.js';
import type { Actor } from '../../../src/domain/place.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { actorOf } from '../actors.js';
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
): (reaction: Reaction, removed: boolean) => Promise<void> {
  /** Undefined for a bot. */
  async function actorBehind({ guild_id, channel_id, user_id, member }: Reaction): Promise<Actor | undefined> {
    if (!guild_id) return actorOf(await places.partner(channel_id));
    // A reaction that is taken back comes without its member. That needs no rights, so it is not worth a request.
    if (!member) return { id: user_id, name: user_id, managesSpace: false, roles: [] };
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
