import type { IncomingMessage, ServerResponse } from 'node:http';
import { HTTPModuleFunctions as bolt, defaultBodyLimit, isRawBodyError } from '@slack/bolt';
import type { Listener } from '../../../src/ports/adapter.js';
import type { Context } from '../context.js';
import { report } from '../logger.js';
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
