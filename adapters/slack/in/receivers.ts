import type { IncomingMessage, ServerResponse } from 'node:http';
import { HTTPModuleFunctions as bolt, defaultBodyLimit, isRawBodyError } from '@slack/bolt';
import { SocketModeClient } from '@slack/socket-mode';
import type { AppsConnectionsOpenResponse } from '@slack/web-api';
import { PlatformError } from '../../../src/domain/errors.js';
import { SECOND } from '../../../src/domain/time.js';
import type { Listener } from '../../../src/ports/adapter.js';
import type { Backoff } from '../../../src/util/async.js';
import { retry } from '../../../src/util/async.js';
import { isRefusal, report, sdkLogger, TIMEOUT_MS, toFailure } from '../api.js';
import type { Context } from '../context.js';
import { EVENTS_PATH } from '../manifest.js';
import type { Dispatcher } from './dispatch.js';

export function listenOnHttp(signingSecret: string, { monitor }: Context, dispatcher: Dispatcher): Listener {
  let open = true;

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const verified = await bolt.parseAndVerifyHTTPRequest({ signingSecret, bodyLimit: defaultBodyLimit }, request);
      const body = bolt.parseHTTPRequestBody(verified);
      if (body.type === 'url_verification') return bolt.buildUrlVerificationResponse(response, body);
      await dispatcher.dispatch(body, async () => bolt.buildNoBodyResponse(response, 200));
      if (!response.headersSent) bolt.buildNoBodyResponse(response, 503);
    } catch (error) {
      // The error could quote a body that anyone can send.
      const [status, cause] = isRawBodyError(error)
        ? [error.statusCode, 'The body was too large or cut short.']
        : [
            401,
            "It was not signed by Slack. If it should have been, check SLACK_SIGNING_SECRET and this machine's clock.",
          ];
      report(monitor, 'reading a request', cause);
      bolt.buildNoBodyResponse(response, status);
    }
  }

  dispatcher.catchUp();
  return {
    connected: () => open,
    http(request: IncomingMessage, response: ServerResponse, next: () => void): void {
      if (request.method === 'POST' && request.url?.split('?')[0] === EVENTS_PATH) void serve(request, response);
      else next();
    },
    close(): Promise<void> {
      open = false;
      return dispatcher.close();
    },
  };
}

const MAX_RETRY_MS = 30 * SECOND;

/**
 * The SDK reconnects by calling `start`, and if the network is down just then, it gives up with an unhandled
 * rejection. This one keeps trying until it is disconnected, and never rejects.
 */
class PersistentClient extends SocketModeClient {
  private readonly stopping = new AbortController();

  override async start(): Promise<AppsConnectionsOpenResponse> {
    const { signal } = this.stopping;
    const backoff: Backoff = (error, attempt) => {
      if (signal.aborted) return undefined;
      this.emit('failed', error);
      return Math.min(SECOND * 2 ** (attempt - 1), MAX_RETRY_MS);
    };
    return signal.aborted
      ? { ok: false }
      : retry(() => super.start(), backoff, { signal }).catch(() => ({ ok: false }));
  }

  override disconnect(): Promise<void> {
    this.stopping.abort();
    return super.disconnect();
  }
}

export async function listenOnSocket(appToken: string, context: Context, dispatcher: Dispatcher): Promise<Listener> {
  const { api, monitor } = context;
  const client = new PersistentClient({ appToken, logger: sdkLogger(monitor), clientOptions: api.clientOptions() });
  const connected = (): boolean => client.websocket?.isActive() ?? false;
  let gap = true;

  client.on('slack_event', ({ body, ack }) => dispatcher.dispatch(body, ack));
  // On a planned refresh the old connection outlasts the opening of the new one, and nothing is missed.
  client.on('close', () => {
    gap ||= !connected();
  });
  client.on('connected', () => {
    if (gap) dispatcher.catchUp();
    gap = false;
  });
  client.on('failed', (error: unknown) => {
    const failure = toFailure(error);
    report(monitor, 'connecting', failure);
    if (isRefusal(failure))
      monitor.alert('slack-socket', `Cannot reconnect. ${failure.message} Check SLACK_APP_TOKEN.`);
  });

  const deadline = setTimeout(() => client.disconnect(), 2 * TIMEOUT_MS);
  await client.start();
  clearTimeout(deadline);
  if (!connected()) {
    await client.disconnect();
    throw new PlatformError(
      'unsure',
      "Slack's socket did not open. Check that WebSocket connections may leave this network.",
    );
  }

  return {
    connected,
    async close(): Promise<void> {
      // The socket stays open for the acknowledgements of what is in hand.
      await dispatcher.close();
      await client.disconnect();
    },
  };
}
