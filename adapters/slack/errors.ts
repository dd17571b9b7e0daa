import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } from '@slack/web-api';
import { messageOf, PlatformError } from '../../src/domain/errors.js';
import { SECOND } from '../../src/domain/time.js';

/** Slack says that a call which ends in one of these may have partly succeeded. */
const INTERNAL = new Set(['internal_error', 'fatal_error', 'service_unavailable', 'request_timeout']);
const RATE_LIMITED = new Set(['ratelimited', 'rate_limited']);

const REMEDIES: Record<string, string> = {
  not_in_channel: 'Invite the app to the channel with /invite @Coterie.',
  channel_not_found: 'Check the channel id, and invite the app with /invite @Coterie.',
  is_archived: 'The channel is archived.',
  missing_scope: '"coterie doctor" names the scope to add.',
};

export class SlackFailure extends PlatformError {
  constructor(
    outcome: PlatformError['outcome'],
    /** Slack's own code, or `unreachable`. */
    readonly code: string,
    message: string,
    /** Set when the call was turned away by a rate limit. */
    readonly retryAfterMs?: number,
  ) {
    super(outcome, message);
  }
}

export function failedWith(error: unknown, ...codes: string[]): boolean {
  return error instanceof SlackFailure && codes.includes(error.code);
}

export function isRefusal(error: unknown): boolean {
  return error instanceof PlatformError && error.outcome === 'refused';
}

export function httpFailure(status: number): SlackFailure {
  const unsure = status >= 500 || status === 408 || status === 429;
  return new SlackFailure(unsure ? 'unsure' : 'refused', `http_${status}`, `Slack answered with HTTP ${status}.`);
}

function rateLimited(ms: number): SlackFailure {
  return new SlackFailure('unsure', 'ratelimited', 'Slack is limiting the rate of these calls.', ms);
}

function apiFailure(code: string): SlackFailure {
  if (RATE_LIMITED.has(code)) return rateLimited(SECOND);
  // The SDK reports a body that is not JSON, such as a proxy's page, as the error code.
  if (!/^\w+$/.test(code)) return new SlackFailure('unsure', 'unreadable', "The answer was not from Slack's API.");
  if (INTERNAL.has(code)) return new SlackFailure('unsure', code, `Slack failed (${code}).`);
  return new SlackFailure('refused', code, `Slack refused (${code}). ${REMEDIES[code] ?? ''}`.trim());
}

/** The SDK's errors hold whole responses, so none is kept as a cause. */
export function toFailure(error: unknown): SlackFailure {
  if (error instanceof SlackFailure) return error;
  if (error instanceof WebAPIRateLimitedError) return rateLimited(error.retryAfter * SECOND);
  if (error instanceof WebAPIPlatformError) return apiFailure(error.data.error ?? '');
  if (error instanceof WebAPIHTTPError) return httpFailure(error.statusCode);
  const original = error instanceof WebAPIRequestError ? error.original : error;
  const reason = messageOf((original instanceof Error && original.cause) || original);
  return new SlackFailure('unsure', 'unreachable', `Slack could not be reached (${reason}).`);
}
