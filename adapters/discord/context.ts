import type { APIApplication } from 'discord.js';
import { messageOf } from '../../src/domain/errors.js';
import type { Monitor } from '../../src/ports/monitor.js';
import type { Api } from './api.js';

export const PLATFORM = 'discord';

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
