import { terminalPerson, terminalPlace } from '../../adapters/terminal/platform.js';
import type { Settings } from '../app/settings.js';
import type { Core } from '../core/core.js';
import { UsageError } from '../domain/errors.js';
import { channelKey, LOCAL_SPACE } from '../domain/place.js';
import { type Directory, serveMcp } from '../infra/mcp/server.js';
import { withCore } from './shared/headless.js';

const TERMINAL: Directory = {
  place: async (channel) => terminalPlace(channel),
  person: (name) => terminalPerson(name).id,
};

/** Only a channel that is stored can be named, because only then is it known whether it is private. */
async function directoryOf({ store, findPlatform }: Core, space: string): Promise<Directory> {
  if (space === LOCAL_SPACE) return TERMINAL;
  if ((await store.channels.count({ space }, 1)) === 0) {
    throw new UsageError(
      'Nothing is stored for that --space. Give "local", "discord:SERVER_ID" or "slack:WORKSPACE_ID".',
    );
  }
  const [platform = ''] = space.split(':');
  if (['discord', 'slack'].includes(platform) && !findPlatform(platform)) {
    throw new UsageError(
      `Set the bot's ${platform} token here too. Only the platform knows what has been deleted, and who reads a channel.`,
    );
  }
  return {
    async place(id) {
      const channel = await store.channels.get(channelKey({ space, id }));
      if (!channel) throw new UsageError('The cast has not been in that channel. Give its id on the platform.');
      return channel.place;
    },
    person: (id) => id,
  };
}

export function mcp(settings: Settings, { space }: { space: string }): Promise<void> {
  return withCore(settings, async (core) => serveMcp(core, await directoryOf(core, space)), space);
}
