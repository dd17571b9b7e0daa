import { readFile } from 'node:fs/promises';
import { autocomplete, confirm, intro, isCancel, log, outro, password, select, text } from '@clack/prompts';
import { slackManifest } from '../../adapters/slack/manifest.js';
import { DEFAULT_DAILY_TOKENS } from '../app/setting-schema.js';
import { readSettings, type Settings } from '../app/settings.js';
import { builtInCasts, DEFAULT_CAST, loadCast } from '../cast/load.js';
import { CoterieError, ModelError } from '../domain/errors.js';
import { dayOf, SECOND } from '../domain/time.js';
import { DEFAULT_SIZE } from '../infra/local-model/choice.js';
import { listModels } from '../infra/openai/discovery.js';
import { createEndpoint } from '../infra/openai/endpoint.js';
import { packagePath } from '../util/package.js';
import { doctor } from './doctor.js';
import { sayHello } from './hello.js';
import { ENV_FILE, newEncryptionKey, parseEnvFile, readEnvFile, saveEnvFile, withAnswers } from './shared/env-file.js';

/** An empty value unsets a setting. */
type Answers = Partial<Record<keyof Settings, string>>;

const PROVIDERS = [
  { label: 'OpenAI', url: 'https://api.openai.com/v1' },
  { label: 'OpenRouter', url: 'https://openrouter.ai/api/v1' },
  { label: 'Ollama, on this machine', url: 'http://localhost:11434/v1' },
  { label: 'Another OpenAI-compatible endpoint', url: '' },
];

async function answered<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await question;
  if (isCancel(answer)) throw new CoterieError('Cancelled. Nothing was written.');
  return answer as Exclude<Value, symbol>;
}

async function askText(
  message: string,
  initialValue: string | undefined,
  form: RegExp,
  remedy: string,
): Promise<string> {
  const validate = (value = ''): string | undefined => (form.test(value.trim()) ? undefined : remedy);
  return ((await answered(text({ message, initialValue, validate }))) ?? '').trim();
}

async function askSecret(message: string, current = ''): Promise<string> {
  const given = await answered(password({ message: current ? `${message} (Enter keeps the one you have)` : message }));
  return given?.trim() || current;
}

/** Offers the provider's own list. No model's name is built in, because providers retire their models. */
async function askWhichModel(baseUrl: string, apiKey: string): Promise<string> {
  const typed = (): Promise<string> => askText('The model', undefined, /^\S+$/, "Give the model's name.");
  const endpoint = createEndpoint({ baseUrl, apiKey: apiKey || undefined, timeoutMs: 10 * SECOND });
  const models = await listModels(endpoint).catch((error) => {
    log.warn(
      `Its models could not be listed. ${error instanceof ModelError ? error.message : 'Check that it is running.'}`,
    );
    return [];
  });
  if (models.length === 0) return typed();
  const leavingLast = models.toSorted((a, b) => Number(Boolean(a.endsAt)) - Number(Boolean(b.endsAt)));
  const options = leavingLast.map(({ id, endsAt }) => ({
    value: id,
    label: endsAt ? `${id} (shuts down on ${dayOf(endsAt)})` : id,
  }));
  const other = { value: ' ', label: 'Another, by name' };
  const chosen = await answered(
    autocomplete({ message: 'Which chat model? Type to search.', options: [...options, other], maxItems: 10 }),
  );
  return chosen?.trim() || typed();
}

async function askForModel(current: Answers): Promise<Answers> {
  const provider = await answered(
    select<(typeof PROVIDERS)[number] | 'keep' | 'built-in'>({
      message: 'Which model should the cast use?',
      options: [
        ...(current.COTERIE_MODEL ? [{ value: 'keep' as const, label: `Keep ${current.COTERIE_MODEL}` }] : []),
        ...PROVIDERS.map((value) => ({ value, label: value.label })),
        {
          value: 'built-in',
          label: 'The built-in model',
          hint: 'no account needed; small and slow; downloads up to 3.4 GB',
        },
      ],
    }),
  );
  if (provider === 'keep') return {};
  if (provider === 'built-in') {
    const chosen = current.COTERIE_BUILT_IN_MODEL || DEFAULT_SIZE;
    return { OPENAI_BASE_URL: '', OPENAI_API_KEY: '', COTERIE_MODEL: '', COTERIE_BUILT_IN_MODEL: chosen };
  }
  const url =
    provider.url ||
    (await askText(
      'Its address',
      current.OPENAI_BASE_URL,
      /^https?:\/\/\S+$/,
      'Give an address such as http://localhost:8080/v1.',
    ));
  // One provider's key is never offered to another.
  const kept = url === current.OPENAI_BASE_URL ? current.OPENAI_API_KEY : '';
  const key = await askSecret('Its API key, if it needs one', kept);
  return { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, COTERIE_MODEL: await askWhichModel(url, key) };
}

async function askForCast({ COTERIE_CAST }: Answers): Promise<Answers> {
  const current = COTERIE_CAST?.trim() || DEFAULT_CAST;
  const casts = await Promise.all((await builtInCasts()).map((name) => loadCast(name)));
  const builtIn = casts.map(({ id, purpose }) => ({ value: id, label: id, hint: purpose }));
  const own = casts.some(({ id }) => id === current) ? [] : [{ value: current, label: `Keep ${current}` }];
  const message = 'Which cast should channels start with? Admins can change it in each.';
  return { COTERIE_CAST: await answered(select({ message, options: [...own, ...builtIn], initialValue: current })) };
}

async function askForDiscord(current: Answers): Promise<Answers> {
  if (!(await answered(confirm({ message: 'Use Discord?' })))) return {};
  log.info(
    'At https://discord.com/developers/applications choose New Application.\nOn its Bot page, switch on Message Content Intent, then choose Reset Token.',
  );
  return { DISCORD_TOKEN: await askSecret('The bot token', current.DISCORD_TOKEN) };
}

/** Where Slack is to send its events. Undefined for Socket Mode, which an app token selects. */
function slackPublicUrl({ COTERIE_PUBLIC_URL, SLACK_APP_TOKEN }: Answers): string | undefined {
  return (!SLACK_APP_TOKEN?.trim() && COTERIE_PUBLIC_URL?.trim()) || undefined;
}

async function askForSlack(current: Answers): Promise<Answers> {
  if (!(await answered(confirm({ message: 'Use Slack?', initialValue: Boolean(current.SLACK_BOT_TOKEN) })))) return {};
  log.info('At https://api.slack.com/apps choose Create New App, From a manifest, and paste this:');
  const publicUrl = slackPublicUrl(current);
  console.log(`\n${slackManifest({ publicUrl })}\n`);
  const next = publicUrl ? 'copy the signing secret' : 'generate an app-level token with connections:write';
  log.info(`Install the app to your workspace. Under Basic Information, ${next}.`);
  return {
    SLACK_BOT_TOKEN: await askSecret('The bot token (xoxb-…)', current.SLACK_BOT_TOKEN),
    ...(publicUrl
      ? { SLACK_SIGNING_SECRET: await askSecret('The signing secret', current.SLACK_SIGNING_SECRET) }
      : { SLACK_APP_TOKEN: await askSecret('The app-level token (xapp-…)', current.SLACK_APP_TOKEN) }),
  };
}

async function askForSettings(current: Answers): Promise<Answers> {
  const answers = {
    ...(await askForModel(current)),
    ...(await askForCast(current)),
    ...(await askForDiscord(current)),
    ...(await askForSlack(current)),
  };
  const ceiling = await askText(
    'A ceiling on tokens a day, over all servers, or "none"',
    current.COTERIE_DAILY_TOKENS || String(DEFAULT_DAILY_TOKENS),
    /^(\d+|none)$/i,
    'Give a whole number, in digits alone, or "none".',
  );
  return { ...answers, COTERIE_DAILY_TOKENS: ceiling };
}

const KEEP_THE_KEY = `COTERIE_ENCRYPTION_KEY in ${ENV_FILE} encrypts the store and its backups. Keep a copy elsewhere: nothing opens them without it.`;

/** A key that is set already, in the file or the environment, is never replaced. */
function withKey(file: string): string {
  const isSet = (process.env.COTERIE_ENCRYPTION_KEY ?? '') + (parseEnvFile(file).COTERIE_ENCRYPTION_KEY ?? '');
  return isSet.trim() ? file : withAnswers(file, { COTERIE_ENCRYPTION_KEY: newEncryptionKey() });
}

/** With no keyboard there is nobody to ask, so the file is left to be filled in. */
async function initUnattended(): Promise<void> {
  const existing = readEnvFile();
  const exists = existing !== undefined;
  const file = existing ?? (await exampleFile());
  if (!exists) await saveEnvFile(withKey(file));
  console.error(
    `${exists ? 'Kept' : 'Wrote'} ${ENV_FILE}. Fill it in, or run "coterie init" in a terminal to be guided.`,
  );
  if (!exists) console.error(KEEP_THE_KEY);
  console.error('"coterie doctor" checks it and prints the Discord invite link. The Slack manifest follows.');
  console.log(slackManifest({ publicUrl: slackPublicUrl({ ...parseEnvFile(file), ...process.env }) }));
}

async function exampleFile(): Promise<string> {
  return readFile(packagePath('.env.example'), 'utf8');
}

/** Asks, adds the answers to `.env`, and returns the settings that then hold. */
async function askAndSave(ask: (current: Answers) => Promise<Answers>): Promise<Settings> {
  const file = readEnvFile() ?? (await exampleFile());
  const { COTERIE_PUBLIC_URL } = process.env;
  const answers = await ask({ ...parseEnvFile(file), ...(COTERIE_PUBLIC_URL && { COTERIE_PUBLIC_URL }) });
  const updated = withAnswers(withKey(file), answers);
  await saveEnvFile(updated);
  log.info(KEEP_THE_KEY);
  const given = Object.entries(process.env).filter(([, value]) => value);
  return readSettings({ ...parseEnvFile(updated), ...Object.fromEntries(given) });
}

/** The first run's one question, asked before anything large is downloaded. */
export async function chooseModel(): Promise<Settings> {
  intro('Welcome to Coterie');
  const settings = await askAndSave(askForModel);
  outro(`Saved in ${ENV_FILE}. "coterie init" changes it, and adds Discord or Slack.`);
  return settings;
}

export async function init(): Promise<void> {
  if (!process.stdin.isTTY) return initUnattended();
  intro('Set up Coterie');
  const settings = await askAndSave(askForSettings);
  log.success(`Wrote ${ENV_FILE}. Checking it:`);
  await doctor(settings, {});
  if (!process.exitCode) await sayHello(settings);
  outro(process.exitCode ? 'Run "coterie init" again to change what failed.' : 'Ready. Run "npm start", or "coterie".');
}
