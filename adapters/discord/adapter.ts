import type { APIApplication, Client } from 'discord.js';
import type { Persona } from '../../src/domain/cast.js';
import type { Adapter } from '../../src/ports/adapter.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Context } from './api.js';
import { type Credentials, createApi } from './api.js';
import { checkDiscord, fetchApplication } from './application.js';
import { listChannels } from './channel-list.js';
import { listen } from './in/listener.js';
import { createFaces } from './out/faces.js';
import { createEchoes } from './out/find-posts.js';
import { createPlatform } from './out/platform.js';
import { locate } from './places.js';
import { createScrollback } from './scrollback.js';

interface DiscordOptions extends Credentials {
  /** This process's shards and the total, such as `0,1/4`. By default it runs all that Discord recommends. */
  shards?: string;
  publicUrl?: string;
  /** The operator's cast, whose avatar files are uploaded to Discord. */
  personas: readonly Persona[];
  monitor: Monitor;
}

/** Makes no network call until it is used. */
export function createDiscordAdapter(options: DiscordOptions): Adapter {
  const { shards, publicUrl, personas, monitor } = options;
  const credentials = { token: options.token.replace(/^Bot\s+/i, ''), apiUrl: options.apiUrl };
  const api = createApi(credentials);

  let application: Promise<APIApplication> | undefined;
  const context: Context = {
    api,
    monitor,
    application(): Promise<APIApplication> {
      application ??= fetchApplication(api.bot, credentials.token).catch((error) => {
        application = undefined;
        throw error;
      });
      return application;
    },
  };
  const faces = createFaces(context, personas, publicUrl);
  const echoes = createEchoes();
  let client: Client | undefined;

  return {
    platform: {
      ...createPlatform(context, faces, echoes),
      ...createScrollback(context, () => client),
      listChannels: (space) => listChannels(context, credentials, space),
    },
    async listen(inbox) {
      const listener = await listen(context, inbox, { ...credentials, shards }, echoes.hear);
      ({ client } = listener);
      faces.prepare();
      return listener;
    },
    check: () => checkDiscord(api.bot, credentials.token),
    locate: (channelId) => locate(api.bot, credentials, channelId),
    close: async () => api.close(),
  };
}
