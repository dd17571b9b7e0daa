import { UsageError } from '../../src/domain/errors.js';
import type { Adapter, Listener } from '../../src/ports/adapter.js';
import type { Inbox } from '../../src/ports/inbox.js';
import type { Monitor } from '../../src/ports/monitor.js';
import { createLanes } from '../../src/util/async.js';
import { createApi } from './api.js';
import { type Credentials, checkCredentials, NO_WAY_IN, verifyAppToken, verifyBotToken } from './credentials.js';
import { createDirectory } from './directory.js';
import { createDispatcher } from './in/dispatch.js';
import { listenOnSocket } from './in/receivers.js';
import { describeMissing, missingScopes } from './manifest.js';
import { createPlatform } from './out/platform.js';
import { createTyping } from './out/typing.js';
import { createScrollback } from './scrollback.js';

export interface SlackOptions extends Credentials {
  apiUrl?: string;
  monitor: Monitor;
}

/** Makes no network call. Its `platform` uses the Web API alone, so a worker needs only the bot token. */
export function createSlackAdapter(options: SlackOptions): Adapter {
  const { botToken, appToken, signingSecret = '', apiUrl, publicUrl, monitor } = options;
  const api = createApi(botToken, apiUrl, monitor);
  const directory = createDirectory(api, monitor);
  const typing = createTyping(api, monitor);
  let listener: Listener | undefined;

  return {
    platform: {
      ...createPlatform({ api, directory, typing, botToken, publicUrl, monitor }),
      ...createScrollback(api, directory),
    },
    check: () => checkCredentials(api, options),
    locate: (channelId) => directory.locate(channelId),

    async listen(inbox: Inbox): Promise<Listener> {
      if (!appToken && !signingSecret) throw new UsageError(NO_WAY_IN);
      const { userId, scopes } = await verifyBotToken(api, botToken);
      if (appToken) await verifyAppToken(api, appToken);
      for (const scope of missingScopes(scopes)) {
        if (scope.essential) monitor.alert(`slack-scope-${scope.name}`, describeMissing(scope));
      }

      const context = { api, directory, inbox, lanes: createLanes(), botId: userId, monitor };
      const dispatcher = createDispatcher(context);
      listener = appToken
        ? await listenOnSocket(appToken, context, dispatcher)
        : // Bolt brings a web framework with it, and is only needed for this.
          (await import('./in/receivers.js')).listenOnHttp(signingSecret, context, dispatcher);
      monitor.event('platformConnected', { platform: 'slack', mode: appToken ? 'socket' : 'http' });
      return listener;
    },

    async close(): Promise<void> {
      api.close();
      await listener?.close();
      await typing.settled();
    },
  };
}
