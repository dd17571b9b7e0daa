import { existsSync } from 'node:fs';
import { loadCast } from '../cast/load.js';
import type { Cast } from '../domain/cast.js';
import { messageOf } from '../domain/errors.js';
import { LOCAL_SPACE } from '../domain/place.js';
import { MINUTE } from '../domain/time.js';
import { VOICES } from '../features/speech.js';
import type { Progress } from '../ports/model.js';
import type { Check, Monitor } from '../ports/monitor.js';
import { servesSpace } from '../store/channels.js';
import type { Store } from '../store/store.js';
import { counted } from '../text/format.js';
import { createAdapters } from './adapters.js';
import { alertSinks } from './alerts.js';
import { embeddedFile, openRedisJobs, openStoreAlone } from './backend.js';
import { loadCastRegistry } from './casts.js';
import { createAudio, createEmbedder, createModel } from './models.js';
import type { Settings } from './settings.js';
import { checkTools } from './tools.js';

const SHOWN = 10;

interface Examination {
  settings: Settings;
  monitor: Monitor;
  progress: Progress;
  sendAlert: boolean;
}

function ok(name: string, detail: string): Check {
  return { name, status: 'ok', detail };
}

/** One thing that is wrong does not hide the next. */
async function attempt(
  name: string,
  check: () => Promise<Check[]>,
  status: Check['status'] = 'fail',
): Promise<Check[]> {
  return check().catch((error) => [{ name, status, detail: messageOf(error) }]);
}

async function checkJobs({ failures }: Store): Promise<Check> {
  const total = await failures.count({ setAside: true });
  if (total === 0) return ok('Jobs', 'none set aside');
  const lines = (await failures.find({ setAside: true }, { limit: SHOWN })).map(
    ({ queue, key, attempts, error }) => `\n${queue} ${key}, after ${attempts} attempts: ${error}`,
  );
  const detail = `${total} set aside. Fix the cause, then run "coterie jobs retry".${lines.join('')}`;
  return { name: 'Jobs', status: 'fail', detail };
}

async function checkBacklog({ messages }: Store): Promise<Check[]> {
  const old = { state: 'pending', storedAt: { lt: Date.now() - MINUTE } } as const;
  // What was left in the terminal or the web chat waits for that person to come back.
  const waiting = (await messages.count(old)) - (await messages.count({ ...old, space: LOCAL_SPACE }));
  const detail = `waiting for over a minute: ${counted(waiting, 'message')}. Check that the bot, or a worker, is running.`;
  return waiting > 0 ? [{ name: 'Messages', status: 'warn', detail }] : [];
}

function checkEncryption({ COTERIE_ENCRYPTION_KEY: key, DISCORD_TOKEN }: Settings, { database }: Store): Check {
  const name = 'Encryption';
  if (database.encrypted) return ok(name, 'the store and its backups are encrypted');
  if (database.encrypted === undefined && key)
    return ok(name, "backups are encrypted. MongoDB's files are for you to encrypt.");
  const detail = `${database.encrypted === false ? 'the store is' : 'backups are'} not encrypted. Stop the bot, and run "coterie encrypt".`;
  // Discord's terms ask for it.
  return { name, status: DISCORD_TOKEN || key ? 'warn' : 'ok', detail };
}

async function checkStore({ settings }: Examination): Promise<Check[]> {
  const store = await openStoreAlone(settings);
  const { database } = store;
  try {
    await database.verify?.();
    await database.ping();
    const file = embeddedFile(settings);
    const leftBehind = settings.MONGODB_URI && existsSync(file) && (await store.channels.count({}, 1)) === 0;
    const detail = `${database.label} is empty. To bring over ${file}, run "coterie migrate" before the first start.`;
    return [
      leftBehind ? { name: 'Store', status: 'warn', detail } : ok('Store', database.label),
      checkEncryption(settings, store),
      await checkJobs(store),
      ...(await checkBacklog(store)),
    ];
  } finally {
    await database.close();
  }
}

async function checkQueue({ settings: { REDIS_URL }, monitor }: Examination): Promise<Check[]> {
  if (!REDIS_URL) return [ok('Queue', 'embedded')];
  const jobs = await openRedisJobs(REDIS_URL, monitor);
  await jobs.ping().finally(() => jobs.close());
  return [ok('Queue', 'BullMQ on Redis')];
}

async function checkModel({ settings, progress }: Examination, casts: readonly Cast[]): Promise<Check[]> {
  const model = await createModel(settings, progress);
  const chosen = casts.flatMap(({ personas }) => personas.flatMap((persona) => persona.model ?? []));
  return model.check([...chosen, ...(settings.COTERIE_MODELS ?? [])]).finally(() => model.close());
}

async function checkEmbeddings({ settings, progress }: Examination): Promise<Check[]> {
  const embedder = await createEmbedder(settings, progress);
  if (!embedder) return [ok('Embeddings', 'off, so messages are matched by their words')];
  await embedder.embed(['Hello']).finally(() => embedder.close());
  return [ok('Embeddings', embedder.id)];
}

/** A tenth of a second of silence, as 8 kHz WAV. */
const SILENCE = Buffer.concat([
  Buffer.from('524946466406000057415645666d74201000000001000100401f0000803e0000020010006461746140060000', 'hex'),
  Buffer.alloc(1600),
]);

async function checkAudio({ settings }: Examination): Promise<Check[]> {
  const { transcribe, speak } = await createAudio(settings);
  const signal = AbortSignal.timeout(MINUTE);
  const recording = { name: 'silence.wav', mediaType: 'audio/wav', data: SILENCE };
  const tries = [
    ['Transcription', settings.COTERIE_TRANSCRIPTION_MODEL, transcribe?.({ recording, names: [], signal })],
    ['Speech', settings.COTERIE_SPEECH_MODEL, speak?.({ text: 'Hello.', voice: VOICES[0], signal })],
  ] as const;
  const checks = tries.map(([name, model, answer]) =>
    attempt(name, async () => ((await answer) ? [ok(name, `${model} answers`)] : [])),
  );
  return (await Promise.all(checks)).flat();
}

/** A slip in `COTERIE_SPACES` silences the bot, and nothing else would say so. */
function checkSpaces({ COTERIE_SPACES: spaces }: Settings, platforms: Check[]): Check[] {
  const joined = platforms.flatMap((check) => check.spaces ?? []);
  if (!spaces || joined.length === 0) return [];
  const unserved = joined.filter((space) => !servesSpace({ spaces, dms: false }, space));
  if (unserved.length === 0) return [ok('Spaces', 'all that the bot is in are served')];
  const named = `${unserved.slice(0, SHOWN).join(', ')}${unserved.length > SHOWN ? ' and more' : ''}`;
  const detail = `The bot is in ${named}, and stays silent there because of COTERIE_SPACES.`;
  return [{ name: 'Spaces', status: unserved.length === joined.length ? 'warn' : 'ok', detail }];
}

async function checkPlatforms({ settings, monitor, sendAlert }: Examination, cast: Cast): Promise<Check[]> {
  const adapters = await createAdapters(settings, cast, monitor);
  const checkAlerts = async (): Promise<Check[]> => {
    const sinks = alertSinks(settings, adapters);
    if (sinks.length === 0) return [ok('Alerts', 'to the log only')];
    if (!sendAlert) return [ok('Alerts', 'set up, and not tried. "coterie doctor --alert" sends one.')];
    const results = await Promise.allSettled(sinks.map((sink) => sink('This is a test alert from "coterie doctor".')));
    const failures = results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
    if (failures.length === 0) return [ok('Alerts', 'a test alert was sent')];
    return failures.map((detail) => ({ name: 'Alerts', status: 'fail', detail }));
  };
  const none: Check = {
    name: 'Platforms',
    status: 'warn',
    detail: 'none, so only the terminal works. "coterie init" adds Discord or Slack.',
  };
  const checks = await Promise.all([...adapters.map((adapter) => adapter.check()), attempt('Alerts', checkAlerts)]);
  await Promise.all(adapters.map((adapter) => adapter.close()));
  return [...(adapters.length === 0 ? [none] : []), ...checks.flat(), ...checkSpaces(settings, checks.flat())];
}

/** Tries everything that the settings name, and gives each group's results as it has them. */
export async function* examine(examination: Examination): AsyncGenerator<Check[]> {
  const { settings, monitor } = examination;
  let casts: readonly Cast[] = [];
  yield attempt('Cast', async () => {
    const [cast, ...others] = (await loadCastRegistry(settings)).all();
    casts = [cast, ...others];
    const also = others.map(({ id }) => id).join(', ');
    return [ok('Cast', `${cast.id}: ${cast.personas.map(({ name }) => name).join(', ')}. Also on offer: ${also}`)];
  });
  yield attempt('Store', () => checkStore(examination));
  yield attempt('Queue', () => checkQueue(examination));
  yield attempt('Model', () => checkModel(examination, casts));
  // Coterie works without local embeddings; an endpoint's that fail are a wrong setting.
  yield attempt(
    'Embeddings',
    () => checkEmbeddings(examination),
    settings.COTERIE_EMBEDDINGS === 'local' ? 'warn' : 'fail',
  );
  yield checkAudio(examination);
  yield attempt('Tools', () => checkTools(settings, monitor, casts));
  yield attempt('Platforms', async () => checkPlatforms(examination, casts[0] ?? (await loadCast('friends'))));
}
