import type { APIApplication } from 'discord.js';
import { messageOf } from '../../src/domain/errors.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Api } from './api.js';

export const PLATFORM = 'discord';

/** The longest message. */
export const MAX_CONTENT = 2000;

/** Goes with everything that is sent or edited, so that no text can notify anyone. */
export const NO_PINGS = { allowed_mentions: { parse: [] } };

/** What every part of the adapter works with. */
export interface Context {
  api: Api;
  monitor: Monitor;
  /** Fetched on first use. */
  application(): Promise<APIApplication>;
}

export function reportProblem(monitor: Monitor, during: string, error: unknown): void {
  monitor.event('platformProblem', { platform: PLATFORM, during, cause: messageOf(error) });
}

/** Discord's limits on names and labels count code points. */
export function clip(text: string, limit: number): string {
  const points = [...text];
  return points.length > limit ? `${points.slice(0, limit - 1).join('')}…` : text;
}
