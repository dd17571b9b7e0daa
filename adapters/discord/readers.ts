import { type NonThreadGuildBasedChannel, OverwriteType, PermissionFlagsBits } from 'discord.js';
import type { Place, Readers } from '../../src/domain/place.js';

const { ViewChannel, ReadMessageHistory, Administrator } = PermissionFlagsBits;

/** Who can read a channel, from the server's roles and the channel's overwrites. The bot itself is no reader. */
export function readersOf(
  channel: NonThreadGuildBasedChannel,
  botId: string | undefined,
): Pick<Place, 'kind' | 'readers' | 'adult' | 'sealed'> {
  const { roles, id: everyoneId } = channel.guild;
  const counts = (id: string): boolean => {
    const role = roles.cache.get(id);
    return id !== botId && !(botId && role?.tags?.botId === botId) && !role?.permissions.has(Administrator, false);
  };
  const overwrites = [...channel.permissionOverwrites.cache.values()].filter(({ id }) => counts(id));
  const exceptions = (type: OverwriteType, side: 'allow' | 'deny'): string[] =>
    overwrites
      .filter(
        (overwrite) =>
          overwrite.type === type && overwrite.id !== everyoneId && overwrite[side].has(ViewChannel, false),
      )
      .map(({ id }) => id)
      .sort();

  const everyone = channel.permissionsFor(roles.everyone).has(ViewChannel);
  const overridden = everyone || channel.permissionOverwrites.cache.get(everyoneId)?.deny.has(ViewChannel, false);
  const letIn = roles.cache.filter((role) => counts(role.id) && role.permissions.has(ViewChannel, false));
  const readers: Readers = {
    everyone,
    ...(!overridden && { serverRoles: [...letIn.keys()].sort() }),
    allowedRoles: exceptions(OverwriteType.Role, 'allow'),
    deniedRoles: exceptions(OverwriteType.Role, 'deny'),
    allowedPeople: exceptions(OverwriteType.Member, 'allow'),
    deniedPeople: exceptions(OverwriteType.Member, 'deny'),
  };
  const openToAll = everyone && readers.deniedRoles.length + readers.deniedPeople.length === 0;
  const hidesHistory = overwrites.some(
    ({ deny }) => deny.has(ReadMessageHistory, false) && !deny.has(ViewChannel, false),
  );
  return {
    kind: everyone ? 'public' : 'private',
    ...(!openToAll && { readers }),
    ...('nsfw' in channel && channel.nsfw && { adult: true }),
    ...(hidesHistory && { sealed: true }),
  };
}
