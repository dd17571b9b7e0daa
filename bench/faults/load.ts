import { setTimeout as sleep } from 'node:timers/promises';
import { openStoreAlone } from '../../src/app/backend.js';
import { readSettings } from '../../src/app/settings.js';
import { DAY, MINUTE, SECOND } from '../../src/domain/time.js';
import { startFakeModel } from '../../test/fakes/model.js';
import { type BackendName, scratchFolder, startServers } from '../support/backends.js';
import { withCleanup } from '../support/cleanup.js';
import type { Env, Running } from '../support/processes.js';
import { startCoterie } from '../support/processes.js';
import type { Chat } from './platforms.js';
import { PLATFORMS, type PlatformName } from './platforms.js';
export const ACK_LIMIT = 3 * SECOND;
const BACKLOG = { messages: 3000, channels: 50 };
const ERASED = 50_000;
const COMMAND_EVERY = 100;
const PATIENCE = 3 * MINUTE;

/** How commands fared while the bot was busy. */
export interface Stall {
  commands: number;
  /** Not acknowledged within the platform's 3 s. */
  missed: number;
  slowestMs: number;
}

export interface LoadReport {
  backlog: Stall;
  download: Stall;
  erasure: Stall;
  alerts: string[];
}

async function until(what: string, isDone: () => boolean): Promise<void> {
  for (const end = Date.now() + PATIENCE; !isDone(); await sleep(20)) {
    if (Date.now() > end) throw new Error(`Gave up waiting for ${what}.`);
  }
}

/** Runs a command ten times a second until `isDone`. */
async function commandsDuring(chat: Chat, what: string, isDone: () => boolean): Promise<Stall> {
  const sent = [chat.command('bob', 'cast')];
  const timer = setInterval(() => sent.push(chat.command('bob', 'cast')), COMMAND_EVERY);
  await until(what, isDone).finally(() => clearInterval(timer));
  const end = Date.now() + ACK_LIMIT;
  await until('the last commands', () => Date.now() > end || sent.every((state) => state().answered));
  const times = sent.map((state) => state().ackMs ?? Infinity);
  return { commands: sent.length, missed: times.filter((ms) => ms > ACK_LIMIT).length, slowestMs: Math.max(...times) };
}

/** Copies one real exchange until its author has that many messages, in conversations of 50. */
async function multiply(env: Env): Promise<void> {
  const store = await openStoreAlone(readSettings(env));
  const [message] = await store.messages.find({ persona: null, conversation: { gt: '' } });
  const [memory] = await store.memories.find({ id: message!.id });
  const [turn] = await store.turns.find({ conversation: message!.conversation });
  for (let first = 0; first < ERASED; first += 1000) {
    const rows = Array.from({ length: 1000 }, (_, index) => {
      const n = first + index;
      const at = message!.at - DAY - n * SECOND;
      const channel = `${message!.space}/old`;
      return {
        id: `${channel}/${n}`,
        channel,
        conversation: `${channel}@${Math.floor(n / 50)}`,
        at,
        storedAt: at,
        text: `Kofi, here is thought number ${n} about the move to the coast, and what it would cost.`,
      };
    });
    await store.messages.put(...rows.map((row, index) => ({ ...message!, ...row, turn: first + index })));
    await store.memories.put(...rows.map((row, index) => ({ ...memory!, ...row, order: first + index, noted: true })));
    await store.turns.put(
      ...rows.filter((_, index) => index % 2).map((row, index) => ({ ...turn!, ...row, number: first + index })),
    );
  }
  await store.database.close();
}

/** Gives commands to the built bot while it catches up on a backlog, and while it exports and erases a long history. */
export function runLoad(platform: PlatformName, backend: BackendName, settings: Env = {}): Promise<LoadReport> {
  return withCleanup(async (defer) => {
    const chat = await PLATFORMS[platform](defer);
    const channels = Array.from({ length: BACKLOG.channels }, (_, index) => chat.addChannel(`room-${index}`));
    const model = await startFakeModel();
    defer(model.close);
    const cwd = scratchFolder(defer);
    const env = {
      ...chat.env,
      ...(await startServers(backend, defer))?.freshEnv(),
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_EMBEDDINGS: 'off',
      COTERIE_PACING: 'instant',
      COTERIE_LOG_LEVEL: 'debug',
      COTERIE_DATA_DIR: cwd,
      ...settings,
    };
    const alerts: string[] = [];
    let quietTurns = 0;
    function start(): Running {
      const onLine = (line: string): void => {
        if (line.includes('"event":"alert"')) alerts.push(JSON.parse(line).cause);
        if (line.includes('"event":"stayedQuiet"')) quietTurns++;
      };
      const bot = startCoterie('all', { cwd, env, onLine });
      defer(bot.stop);
      return bot;
    }

    const first = start();
    await first.ready;
    chat.say(channels[0]!, 'alice', 'Kofi, should I move to the coast?');
    for (const channel of channels) chat.say(channel, 'bob', '@sam morning');
    await until('the first turns', () => quietTurns === channels.length);
    await first.stop('SIGTERM');
    await multiply(env);

    for (let n = 0; n < BACKLOG.messages; n++)
      chat.say(channels[n % channels.length]!, n % 3 ? 'bob' : 'admin', `@sam chatter, line ${n}`);
    quietTurns = 0;
    await start().ready;
    // Slack's catching up reads only the latest channels, and a new message brings in each of the others.
    for (const channel of channels) chat.say(channel, 'bob', '@sam anyone?');
    const backlog = await commandsDuring(chat, 'the backlog', () => quietTurns >= BACKLOG.messages + channels.length);

    const downloading = chat.command('alice', 'privacy', ['action', 'download']);
    const download = await commandsDuring(chat, 'the download', () => downloading().answered);
    const forgetting = chat.command('alice', 'forget', ['confirm', 'confirm']);
    const erasure = await commandsDuring(chat, 'the erasure', () => forgetting().answered);
    return { backlog, download, erasure, alerts };
  });
}
