// Every setting. `npm run docs` writes docs/settings.md and .env.example from this file.

import { z } from 'zod';
import { PACINGS } from '../domain/channel.js';
import {
  address,
  folder,
  list,
  oneOf,
  onOrOff,
  prices,
  share,
  webAddress,
  wholeNumber,
  wholeNumberOrNone,
} from './setting-types.js';

export const DEFAULT_DAILY_TOKENS = 5_000_000;

const text = z.string().optional();

const MODEL = {
  OPENAI_BASE_URL: webAddress('http://localhost:11434/v1')
    .optional()
    .describe('Any OpenAI-compatible endpoint. With neither this nor a key, the built-in model runs on this machine'),
  OPENAI_API_KEY: text.describe('Its key, if it needs one. Alone, it selects OpenAI'),
  COTERIE_MODEL: text.describe('The model that writes replies'),
  COTERIE_ROUTER_MODEL: text.describe('For what the rules are unsure of, summaries and analysis. Unset: COTERIE_MODEL'),
  COTERIE_MODELS: list.optional().describe('Other models that admins may give a persona, separated by commas'),
  COTERIE_EMBEDDINGS: z
    .string()
    .transform((value) => (/^(local|off)$/i.test(value) ? value.toLowerCase() : value))
    .default('local')
    .describe('local, off, or an embedding model at the endpoint'),
  COTERIE_CONTEXT_TOKENS: wholeNumber(1024)
    .optional()
    .describe('The window that prompts must fit in. Unset: what the endpoint reports'),
  COTERIE_VISION: onOrOff
    .optional()
    .describe('Whether the model takes images: on or off. Unset: what the endpoint reports'),
  COTERIE_PRICES: prices
    .optional()
    .describe('Dollars for a million tokens, as MODEL=IN/OUT or MODEL=IN/OUT/CACHED, with commas between models'),
  COTERIE_MODEL_CONCURRENCY: wholeNumber(1, 1000).default(16).describe('Model calls at once, in each process'),
  COTERIE_MODEL_TIMEOUT: wholeNumber(1, 3600).default(60).describe('Seconds of silence after which a model has failed'),
  COTERIE_BUILT_IN_MODEL: text.describe(
    '1.7B, 360M, 135M, the path of a GGUF file, or hf:OWNER/REPO:QUANT. Unset: 1.7B',
  ),
  COTERIE_MODELS_DIR: folder
    .optional()
    .describe(
      'Where downloads from huggingface.co, or the mirror in HF_ENDPOINT, are kept. Unset: coterie/models in your cache folder',
    ),
};

const VOICE = {
  COTERIE_TRANSCRIPTION_MODEL: text.describe('A model for /audio/transcriptions, to hear voice messages'),
  COTERIE_SPEECH_MODEL: text.describe('A model for /audio/speech, to answer aloud'),
  COTERIE_AUDIO_URL: webAddress('http://localhost:8000/v1')
    .optional()
    .describe('Where those two are served. Unset: OPENAI_BASE_URL'),
  COTERIE_AUDIO_KEY: text.describe('The key for that address'),
};

const TOOLS = {
  COTERIE_MCP_CONFIG: folder.optional().describe('A JSON file of MCP servers'),
  COTERIE_ALLOWED_HOSTS: list
    .default([])
    .describe('Hosts that read_link may reach although they are not public, separated by commas'),
  COTERIE_TOOL_TIMEOUT: wholeNumber(1, 600).default(20).describe('Seconds that one call of a tool may take'),
};

const DISCORD = {
  DISCORD_TOKEN: text.describe("The bot's token"),
  DISCORD_API_URL: webAddress('https://discord.com/api').optional().describe('For a proxy or a test server'),
  DISCORD_SHARDS: z
    .string()
    .regex(/^\d+(,\d+)*\/\d+$/, 'must be the shards of this process and the total, such as 0,1/4')
    .optional()
    .describe("This process's shards and the total, such as 0,1/4. Unset: all that Discord recommends"),
};

const SLACK = {
  SLACK_BOT_TOKEN: text.describe('The bot token, xoxb-…'),
  SLACK_APP_TOKEN: text.describe('The app-level token, xapp-…, which selects Socket Mode'),
  SLACK_SIGNING_SECRET: text.describe('For events over HTTP, without an app token'),
  SLACK_API_URL: webAddress('https://slack.com/api/').optional().describe('For a proxy or a test server'),
};

const CAST = {
  COTERIE_CAST: folder.default('friends').describe("A built-in cast's name, or a folder"),
  COTERIE_CASTS_DIR: folder.optional().describe('A folder of cast folders, which admins may choose among'),
  COTERIE_PACING: oneOf(PACINGS)
    .default('natural')
    .describe('natural, or instant: no burst window, pauses, stage actions or chime-ins'),
  COTERIE_LEARNING: onOrOff.default(true).describe('Whether the cast learns from conversations: on or off'),
};

const LIMITS = {
  COTERIE_DAILY_TOKENS: wholeNumberOrNone(0)
    .default(DEFAULT_DAILY_TOKENS)
    .describe('Tokens a day, over all spaces, or none. The built-in model is not counted'),
  COTERIE_PERSON_SHARE: share.default(0.25).describe('The part of that which one person may use'),
  COTERIE_MAX_RETENTION_DAYS: wholeNumberOrNone(1)
    .default(null)
    .describe('The longest that any space may keep what is said, in days'),
  COTERIE_TURNS_PER_MINUTE: wholeNumber(1).default(20).describe('Answers to one person in a minute'),
  COTERIE_SPACES: list
    .optional()
    .describe(
      'The server and workspace ids served, separated by commas. Only their members are answered in DMs. Unset: all',
    ),
  COTERIE_DMS: onOrOff.default(true).describe('Whether direct messages are answered: on or off'),
};

const STORAGE = {
  COTERIE_DATA_DIR: folder.default('./data').describe('The folder of the embedded store'),
  COTERIE_ENCRYPTION_KEY: z
    .string()
    .min(32, 'is too short to be the key. Copy all of it, or leave it empty and run "coterie encrypt" to make one')
    .optional()
    .describe('Encrypts the embedded store and backups. "coterie init" or "coterie encrypt" makes one. Keep a copy'),
  MONGODB_URI: address('mongodb|mongodb\\+srv', 'mongodb://localhost:27017/coterie')
    .optional()
    .describe('Selects MongoDB, together with REDIS_URL'),
  REDIS_URL: address('rediss?', 'redis://localhost:6379')
    .optional()
    .describe('Selects BullMQ, together with MONGODB_URI'),
  COTERIE_CATCH_UP_MINUTES: wholeNumber(0, 1440)
    .default(30)
    .describe('How old a message sent during an outage may be and still get an answer'),
};

const HTTP = {
  HOST: z
    .string()
    .default('127.0.0.1')
    .describe("Where to listen for the dashboard, health checks, metrics, avatars and Slack's events"),
  PORT: wholeNumber(0, 65_535).default(3000).describe('The port there'),
  COTERIE_PUBLIC_URL: webAddress('https://coterie.example.com')
    .refine((url) => !/[?#]/.test(url), 'may end with a path, but not with ? or #')
    .optional()
    .describe('Where that server is reached from the internet, if it is'),
  COTERIE_CONTACT: z
    .string()
    .max(500, 'must be at most 500 characters')
    .optional()
    .describe('How people reach you, for the page at /privacy'),
};

const ALERTS = {
  COTERIE_LOG_LEVEL: oneOf(['debug', 'info', 'warn', 'error', 'silent'])
    .optional()
    .describe('debug, info, warn, error or silent. Unset: info for the bot, less for the other commands'),
  COTERIE_ALERT_CHANNEL: z
    .string()
    .regex(/^(discord|slack):\w+$/, 'must be discord:CHANNEL_ID or slack:CHANNEL_ID')
    .optional()
    .describe('discord:CHANNEL_ID or slack:CHANNEL_ID'),
  COTERIE_ALERT_WEBHOOK: webAddress('https://hooks.example.com/coterie')
    .optional()
    .describe('An address that alerts are posted to'),
  COTERIE_ALERT_EMAIL: z.email('must be an email address').optional().describe('An address that alerts are mailed to'),
  COTERIE_SMTP_URL: address('smtps?', 'smtps://user:password@mail.example.com')
    .optional()
    .describe('The mail server for that, such as smtps://user:password@mail.example.com'),
};

export const Environment = z.object({
  ...MODEL,
  ...VOICE,
  ...TOOLS,
  ...DISCORD,
  ...SLACK,
  ...CAST,
  ...LIMITS,
  ...STORAGE,
  ...HTTP,
  ...ALERTS,
});

/** `page` is the one in docs/ that says more. */
export const SETTING_GROUPS: readonly { title: string; page: string; settings: Record<string, z.ZodType> }[] = [
  { title: 'Model', page: 'models.md', settings: MODEL },
  { title: 'Voice', page: 'files.md', settings: VOICE },
  { title: 'Tools', page: 'tools.md', settings: TOOLS },
  { title: 'Discord', page: 'discord.md', settings: DISCORD },
  { title: 'Slack', page: 'slack.md', settings: SLACK },
  { title: 'The cast', page: 'casts.md', settings: CAST },
  { title: 'Limits that no admin can lift', page: 'operating.md', settings: LIMITS },
  { title: 'Storage', page: 'operating.md', settings: STORAGE },
  { title: 'HTTP', page: 'dashboard.md', settings: HTTP },
  { title: 'Logs and alerts', page: 'operating.md', settings: ALERTS },
];
