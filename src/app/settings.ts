import { homedir } from 'node:os';
import { z } from 'zod';
import { PACINGS } from '../domain/channel.js';
import { UsageError } from '../domain/errors.js';
import type { Price } from '../ports/model.js';

function oneOf<const Values extends readonly [string, ...string[]]>(values: Values) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(values, `must be one of ${values.join(', ')}`));
}

function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER) {
  const expected = `must be a whole number from ${min}${max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : ''}, in digits alone`;
  return z.string().regex(/^\d+$/, expected).transform(Number).pipe(z.number().min(min, expected).max(max, expected));
}

function wholeNumberOrNone(min: number) {
  const isValid = (value: string): boolean => value === 'none' || wholeNumber(min).safeParse(value).success;
  return z
    .string()
    .toLowerCase()
    .refine(isValid, `must be a whole number from ${min}, in digits alone, or none`)
    .transform((value) => (value === 'none' ? null : Number(value)));
}

const share = z
  .string()
  .transform(Number)
  .refine((value) => value > 0 && value <= 1, 'must be a number above 0 and up to 1, such as 0.25');

function address(schemes: string, example: string) {
  return z.string().regex(new RegExp(`^(${schemes})://\\S+$`), `must be an address such as ${example}`);
}

const webAddress = (example: string) => address('https?', example).refine(URL.canParse, 'is not a valid address');
const onOrOff = oneOf(['on', 'off']).transform((value) => value === 'on');
const list = z
  .string()
  .transform((value) => value.split(/[\s,;]+/).filter(Boolean))
  .refine((items) => items.length > 0, 'must list at least one id');
/** No shell has seen a value in .env, and a folder that is really named `~` is a dangerous thing to delete. */
const folder = z.string().transform((value) => value.replace(/^~(?=[/\\]|$)/, homedir));

const DOLLARS = String.raw`\s*\$?(\d+(?:\.\d+)?|\.\d+)\s*`;
const PRICE = new RegExp(String.raw`^\s*([^\s=]+)\s*=${DOLLARS}/${DOLLARS}(?:/${DOLLARS})?$`);
const prices = z
  .string()
  .transform((value) => value.split(/[,;]/).filter((entry) => entry.trim()))
  .refine(
    (entries) => entries.every((entry) => PRICE.test(entry)),
    'must give dollars for a million tokens as MODEL=IN/OUT or MODEL=IN/OUT/CACHED, such as my-model=0.25/2, with commas between models',
  )
  .transform((entries): Map<string, Price> => {
    const priced = entries.map((entry) => {
      const [, model = '', prompt, answer, cached] = PRICE.exec(entry) ?? [];
      const price = { prompt: Number(prompt) / 1e6, answer: Number(answer) / 1e6 };
      return [model, { ...price, cached: cached ? Number(cached) / 1e6 : undefined }] as const;
    });
    return new Map(priced);
  });

export const DEFAULT_DAILY_TOKENS = 5_000_000;

const Environment = z.object({
  OPENAI_BASE_URL: webAddress('http://localhost:11434/v1').optional(),
  OPENAI_API_KEY: z.string().optional(),
  COTERIE_MODEL: z.string().optional(),
  COTERIE_ROUTER_MODEL: z.string().optional(),
  COTERIE_MODELS: list.optional(),
  COTERIE_EMBEDDINGS: z
    .string()
    .transform((value) => (/^(local|off)$/i.test(value) ? value.toLowerCase() : value))
    .default('local'),
  COTERIE_CONTEXT_TOKENS: wholeNumber(1024).optional(),
  COTERIE_VISION: onOrOff.optional(),
  COTERIE_PRICES: prices.optional(),
  COTERIE_MODEL_CONCURRENCY: wholeNumber(1, 1000).default(16),
  COTERIE_MODEL_TIMEOUT: wholeNumber(1, 3600).default(60),
  COTERIE_TRANSCRIPTION_MODEL: z.string().optional(),
  COTERIE_SPEECH_MODEL: z.string().optional(),
  COTERIE_AUDIO_URL: webAddress('http://localhost:8000/v1').optional(),
  COTERIE_AUDIO_KEY: z.string().optional(),
  COTERIE_BUILT_IN_MODEL: z.string().optional(),
  COTERIE_MODELS_DIR: folder.optional(),

  COTERIE_DATA_DIR: folder.default('./data'),
  COTERIE_ENCRYPTION_KEY: z
    .string()
    .min(32, 'is too short to be the key. Copy all of it, or leave it empty and run "coterie encrypt" to make one')
    .optional(),
  MONGODB_URI: address('mongodb|mongodb\\+srv', 'mongodb://localhost:27017/coterie').optional(),
  REDIS_URL: address('rediss?', 'redis://localhost:6379').optional(),

  COTERIE_CAST: folder.default('friends'),
  COTERIE_CASTS_DIR: folder.optional(),
  COTERIE_MCP_CONFIG: folder.optional(),
  COTERIE_ALLOWED_HOSTS: list.default([]),
  COTERIE_TOOL_TIMEOUT: wholeNumber(1, 600).default(20),
  COTERIE_PACING: oneOf(PACINGS).default('natural'),
  COTERIE_LEARNING: onOrOff.default(true),
  COTERIE_DAILY_TOKENS: wholeNumberOrNone(0).default(DEFAULT_DAILY_TOKENS),
  COTERIE_PERSON_SHARE: share.default(0.25),
  COTERIE_MAX_RETENTION_DAYS: wholeNumberOrNone(1).default(null),
  COTERIE_TURNS_PER_MINUTE: wholeNumber(1).default(20),
  COTERIE_SPACES: list.optional(),
  COTERIE_DMS: onOrOff.default(true),
  COTERIE_CATCH_UP_MINUTES: wholeNumber(0, 1440).default(30),

  DISCORD_TOKEN: z.string().optional(),
  DISCORD_API_URL: webAddress('https://discord.com/api').optional(),
  DISCORD_SHARDS: z
    .string()
    .regex(/^\d+(,\d+)*\/\d+$/, 'must be the shards of this process and the total, such as 0,1/4')
    .optional(),
  SLACK_BOT_TOKEN: z.string().optional(),
  SLACK_APP_TOKEN: z.string().optional(),
  SLACK_SIGNING_SECRET: z.string().optional(),
  SLACK_API_URL: webAddress('https://slack.com/api/').optional(),

  HOST: z.string().default('127.0.0.1'),
  PORT: wholeNumber(0, 65_535).default(3000),
  COTERIE_PUBLIC_URL: webAddress('https://coterie.example.com')
    .refine((url) => !/[?#]/.test(url), 'may end with a path, but not with ? or #')
    .optional(),
  COTERIE_CONTACT: z.string().max(500, 'must be at most 500 characters').optional(),
  COTERIE_LOG_LEVEL: oneOf(['debug', 'info', 'warn', 'error', 'silent']).optional(),
  COTERIE_ALERT_CHANNEL: z
    .string()
    .regex(/^(discord|slack):\w+$/, 'must be discord:CHANNEL_ID or slack:CHANNEL_ID')
    .optional(),
  COTERIE_ALERT_WEBHOOK: webAddress('https://hooks.example.com/coterie').optional(),
  COTERIE_ALERT_EMAIL: z.email('must be an email address').optional(),
  COTERIE_SMTP_URL: address('smtps?', 'smtps://user:password@mail.example.com').optional(),
});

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
