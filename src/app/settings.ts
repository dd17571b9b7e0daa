import type { z } from 'zod';
import { UsageError } from '../domain/errors.js';
import { Environment } from './setting-schema.js';

export type Settings = z.infer<typeof Environment>;
export const SETTING_NAMES = Object.keys(Environment.shape) as (keyof Settings)[];

export function hasEndpoint(settings: Settings): boolean {
  return Boolean(settings.OPENAI_BASE_URL ?? settings.OPENAI_API_KEY);
}

/** The public address, or else where this machine reaches its own server. */
export function dashboardUrl({ COTERIE_PUBLIC_URL, HOST, PORT }: Settings): string {
  const host = ['0.0.0.0', '::'].includes(HOST) ? '127.0.0.1' : HOST.replace(/^.*:.*$/, '[$&]');
  return (COTERIE_PUBLIC_URL ?? `http://${host}:${PORT}`).replace(/\/?$/, '/');
}

/** Settings that are each well formed, and do not work together. */
function conflicts(settings: Settings): string[] {
  const has = (name: keyof Settings): boolean => settings[name] !== undefined;
  const endpoint = hasEndpoint(settings);
  const rules: [broken: boolean, message: string][] = [
    [
      has('MONGODB_URI') !== has('REDIS_URL'),
      `${has('REDIS_URL') ? 'REDIS_URL is set but MONGODB_URI' : 'MONGODB_URI is set but REDIS_URL'} is not. Set both for MongoDB and BullMQ, or neither for the embedded store.`,
    ],
    [
      endpoint && !has('COTERIE_MODEL'),
      `${has('OPENAI_BASE_URL') ? 'OPENAI_BASE_URL' : 'OPENAI_API_KEY'} is set but COTERIE_MODEL is not. Set it to a model that the endpoint serves, or run "coterie init".`,
    ],
    [
      !endpoint && has('COTERIE_MODEL'),
      'COTERIE_MODEL is set but there is no endpoint. Set OPENAI_BASE_URL, or OPENAI_API_KEY for OpenAI itself.',
    ],
    [
      !endpoint && !['local', 'off'].includes(settings.COTERIE_EMBEDDINGS),
      'COTERIE_EMBEDDINGS names a model but there is no endpoint. Set OPENAI_BASE_URL, or use "local" or "off".',
    ],
    [
      !endpoint && !has('COTERIE_AUDIO_URL') && (has('COTERIE_TRANSCRIPTION_MODEL') || has('COTERIE_SPEECH_MODEL')),
      'A model for transcription or speech is set but there is no endpoint. Set COTERIE_AUDIO_URL to a server that has it.',
    ],
    [
      !has('SLACK_BOT_TOKEN') && (has('SLACK_APP_TOKEN') || has('SLACK_SIGNING_SECRET')),
      'SLACK_BOT_TOKEN is not set. Copy it (xoxb-…) from the OAuth & Permissions page of your Slack app.',
    ],
    [
      has('COTERIE_ALERT_EMAIL') !== has('COTERIE_SMTP_URL'),
      'Alerts by email need both COTERIE_ALERT_EMAIL and COTERIE_SMTP_URL.',
    ],
  ];
  return rules.filter(([broken]) => broken).map(([, message]) => message);
}

/** An empty value means unset. Values are never quoted back, because some are secrets. */
export function readSettings(environment: Record<string, string | undefined>): Settings {
  const given = SETTING_NAMES.map((name) => [name, environment[name]?.trim() || undefined]);
  const parsed = Environment.safeParse(Object.fromEntries(given));
  const problems = parsed.success
    ? conflicts(parsed.data)
    : parsed.error.issues.map((issue) => `${issue.path.join('.')} ${issue.message}.`);
  if (!parsed.success || problems.length > 0) throw new UsageError(problems.join('\n'));
  return parsed.data;
}
