import type { Cast } from '../domain/cast.js';
import type { Adapter } from '../ports/adapter.js';
import type { Monitor } from '../ports/monitor.js';
import type { Settings } from './settings.js';

export function hasPlatform(settings: Settings): boolean {
  return Boolean(settings.DISCORD_TOKEN ?? settings.SLACK_BOT_TOKEN);
}

/** One adapter for each platform that has a token. No other SDK is loaded. */
export async function createAdapters(settings: Settings, cast: Cast, monitor: Monitor): Promise<Adapter[]> {
  const adapters: Adapter[] = [];
  const publicUrl = settings.COTERIE_PUBLIC_URL;
  if (settings.DISCORD_TOKEN) {
    const { createDiscordAdapter } = await import('../../adapters/discord/adapter.js');
    const { DISCORD_TOKEN: token, DISCORD_API_URL: apiUrl, DISCORD_SHARDS: shards } = settings;
    adapters.push(createDiscordAdapter({ token, apiUrl, shards, publicUrl, personas: cast.personas, monitor }));
  }
  if (settings.SLACK_BOT_TOKEN) {
    const { createSlackAdapter } = await import('../../adapters/slack/adapter.js');
    const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_API_URL: apiUrl } = settings;
    const signingSecret = settings.SLACK_SIGNING_SECRET;
    adapters.push(createSlackAdapter({ botToken, appToken, signingSecret, apiUrl, publicUrl, monitor }));
  }
  return adapters;
}
