import { messageOf, PlatformError, UsageError } from '../../src/domain/errors.js';
import type { Check } from '../../src/ports/monitor.js';
import { type Api, type Identity, SlackFailure, TIMEOUT_MS } from './api.js';
import { describeMissing, eventsUrl, missingScopes } from './manifest.js';
import { workspaceSpace } from './places.js';

const BOT_TOKEN_REMEDY = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page.";
const APP_TOKEN_REMEDY =
  "Make an app-level token (xapp-…) with the scope connections:write on the app's Basic Information page.";
export const NO_WAY_IN =
  'Slack has no way to reach Coterie. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.';

export interface Credentials {
  botToken: string;
  /** Selects Socket Mode. */
  appToken?: string;
  signingSecret?: string;
  publicUrl?: string;
}

function explain(error: unknown, setting: string, remedy: string): Error {
  if (error instanceof SlackFailure && error.outcome === 'refused' && !error.code.startsWith('http_')) {
    return new UsageError(`Slack refused ${setting} (${error.code}). ${remedy}`);
  }
  const cause = error instanceof SlackFailure ? error.message : "The answer was not from Slack's API.";
  return new PlatformError('unsure', `${cause} Check the network, and SLACK_API_URL if it is set.`);
}

/** A token that no header can hold would be quoted in the error. */
function requirePlain(token: string, setting: string, remedy: string): void {
  if (!/^[!-~]+$/.test(token)) throw new UsageError(`${setting} holds a space or an unusual character. ${remedy}`);
}

export async function verifyBotToken(api: Api, token: string): Promise<Identity> {
  requirePlain(token, 'SLACK_BOT_TOKEN', BOT_TOKEN_REMEDY);
  const identity = await api.identity().catch((error: unknown) => {
    throw explain(error, 'SLACK_BOT_TOKEN', BOT_TOKEN_REMEDY);
  });
  if (!identity.isBot) throw new UsageError(`SLACK_BOT_TOKEN is a person's token, not the bot's. ${BOT_TOKEN_REMEDY}`);
  return identity;
}

/** Asks for a socket's address and leaves it unused, so it takes no events from a running bot. */
export async function verifyAppToken(api: Api, token: string): Promise<void> {
  requirePlain(token, 'SLACK_APP_TOKEN', APP_TOKEN_REMEDY);
  await api
    .call((slack) => slack.apps.connections.open({ token }), { patienceMs: TIMEOUT_MS })
    .catch((error: unknown) => {
      throw explain(error, 'SLACK_APP_TOKEN', APP_TOKEN_REMEDY);
    });
}

async function checkBot(api: Api, token: string): Promise<Check[]> {
  const { workspace, teamId, scopes } = await verifyBotToken(api, token);
  const missing = missingScopes(scopes).map(
    (scope): Check => ({
      name: 'Slack scopes',
      status: scope.essential ? 'fail' : 'warn',
      detail: describeMissing(scope),
    }),
  );
  const complete: Check = scopes
    ? { name: 'Slack scopes', status: 'ok', detail: 'All are granted.' }
    : { name: 'Slack scopes', status: 'warn', detail: 'Slack did not list them. Compare the app with the manifest.' };
  const detail = `Installed in ${workspace} (${teamId}).`;
  const installed: Check = { name: 'Slack', status: 'ok', detail, spaces: [workspaceSpace(teamId)] };
  return [installed, ...(missing.length > 0 ? missing : [complete])];
}

async function checkEvents(api: Api, { appToken, signingSecret, publicUrl }: Credentials): Promise<Check[]> {
  const name = 'Slack events';
  if (appToken) {
    await verifyAppToken(api, appToken);
    return [{ name, status: 'ok', detail: 'Socket Mode, with a working app token.' }];
  }
  if (!signingSecret) throw new UsageError(NO_WAY_IN);
  const address = eventsUrl(publicUrl ?? 'https://<your public address>');
  const detail = `Slack must be able to reach ${address}. Only its first request can test the signing secret.`;
  return [{ name, status: publicUrl ? 'ok' : 'warn', detail }];
}

export async function checkCredentials(api: Api, credentials: Credentials): Promise<Check[]> {
  const failing =
    (name: string) =>
    (error: unknown): Check[] => [{ name, status: 'fail', detail: messageOf(error) }];
  const checks = await Promise.all([
    checkBot(api, credentials.botToken).catch(failing('Slack')),
    checkEvents(api, credentials).catch(failing('Slack events')),
  ]);
  return checks.flat();
}
