import { RESTJSONErrorCodes as Code, DiscordAPIError, HTTPError, RateLimitError } from 'discord.js';
import { PlatformError } from '../../src/domain/errors.js';

/** The codes for a permission that the bot lacks. */
export const DENIED = [Code.MissingAccess, Code.MissingPermissions];

/** Discord said no. */
export class Refusal extends PlatformError {
  constructor(
    readonly status: number,
    readonly code: number | string,
    reason: string,
  ) {
    super('refused', `Discord refused the request: ${reason} (${code || status}).`);
  }
}

/** The SDK's error is left behind, because it holds the request's text and any token in its address. */
export function platformError(error: unknown): PlatformError {
  if (error instanceof DiscordAPIError)
    return new Refusal(error.status, error.code, error.message.replace(/\n/g, '; '));
  if (error instanceof RateLimitError) return new Refusal(429, 0, 'too many requests');
  if (error instanceof HTTPError) return new PlatformError('unsure', `Discord answered with status ${error.status}.`);
  const { name, code, cause } = error as Error & { code?: string; cause?: { code?: string } };
  const reason =
    name === 'AbortError' ? 'no answer in time' : (cause?.code ?? (typeof code === 'string' ? code : name));
  return new PlatformError('unsure', `The connection to Discord failed (${reason}).`);
}

export function isUnsure(error: unknown): boolean {
  return error instanceof PlatformError && error.outcome === 'unsure';
}

export function refusedWith(error: unknown, ...codes: (number | string)[]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.code);
}
