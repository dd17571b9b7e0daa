import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type AppParts, createApp } from '../../src/app/app.js';
import { loadCastRegistry } from '../../src/app/casts.js';
import { readSettings } from '../../src/app/settings.js';
import { type Actor, channelKey, type Place } from '../../src/domain/place.js';
import type { Incoming } from '../../src/ports/inbox.js';
import type { Platform } from '../../src/ports/platform.js';
import { takePendingTurns } from '../../src/turn/worker.js';
import { type ChatBody, startFakeModel } from '../fakes/model.js';
import { recordingPlatform } from '../fakes/platform.js';

/** A shared channel, so in `named` mode. */
export const GENERAL: Place = { platform: 'test', space: 'test:server', id: 'general', kind: 'public' };
/** In `dedicated` mode. */
export const DM: Place = { platform: 'test', space: 'test:server', id: 'dm-dana', kind: 'dm' };

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'coterie-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Anyone called Admin manages the space. */
export function actor(name: string): Actor {
  return { id: name.toLowerCase(), name, managesSpace: name === 'Admin', roles: [] };
}

export function promptText(request: ChatBody | undefined) {
  return request!.messages
    .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content)))
    .join('\n');
}

/** The first name of the persona that a request is for. */
export function speakerOf(request: ChatBody) {
  return /^You are (\S+?),? /.exec(request.messages[0]!.content)?.[1];
}

/** Time passes only when someone sleeps or a test moves it, so pacing is tested without waiting. */
export function virtualClock(start = Date.now()) {
  const clock = {
    time: start,
    now: () => clock.time,
    async sleep(ms: number) {
      clock.time += ms;
      await new Promise(setImmediate);
    },
  };
  return clock;
}

interface StageOptions extends Partial<Pick<AppParts, 'registry' | 'policy' | 'clock' | 'random' | 'tools'>> {
  env?: Record<string, string>;
  platform?: Partial<Platform>;
}

type Said = Partial<Omit<Incoming, 'author' | 'text'>> & { by?: string };

let sequence = 0;

/** The `defaults` project runs the scenarios again as users have them: with the local embedder and natural pacing. */
const ON_DEFAULTS = Boolean(process.env.SHIPPED_DEFAULTS);

/** The real app on SQLite, with a loopback model and a platform that records. It is closed when the test ends. */
export async function setStage({ env, platform: traits, ...parts }: StageOptions = {}) {
  if (ON_DEFAULTS) parts.clock ??= virtualClock();
  const model = await startFakeModel();
  const folder = env?.COTERIE_DATA_DIR ?? scratchFolder();
  const settings = readSettings({
    OPENAI_BASE_URL: model.url,
    COTERIE_MODEL: 'fake',
    ...(!ON_DEFAULTS && { COTERIE_EMBEDDINGS: 'off', COTERIE_PACING: 'instant' }),
    COTERIE_TURNS_PER_MINUTE: '10000',
    COTERIE_DATA_DIR: folder,
    ...env,
  });
  const now = () => parts.clock?.now() ?? Date.now();
  const chat = recordingPlatform(now, traits);
  const events: { name: string; [field: string]: unknown }[] = [];
  const alerts: { cause: string; text: string }[] = [];
  const app = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [chat.platform],
    monitor: {
      event: (name, fields) => void events.push({ name, ...fields }),
      alert: (cause, text) => void alerts.push({ cause, text }),
    },
    random: () => 0.99,
    ...parts,
  });
  if (ON_DEFAULTS) await app.core.signals.prepare(app.core.casts.original(null));
  let closing: Promise<unknown> | undefined;
  const close = () => (closing ??= app.close().then(model.close));
  onTestFinished(async () => void (await close()));

  /** Takes the channel's turns, and returns the posts that they made. */
  async function answer(place = GENERAL) {
    const before = chat.posts.length;
    await takePendingTurns(app.core, channelKey(place), { waitForBursts: true });
    return chat.posts.slice(before);
  }

  /** Saves a message without taking its turn, and returns its id. */
  async function send(text: string, { by = 'Dana', place = GENERAL, id = `m${++sequence}`, ...rest }: Said = {}) {
    await app.inbox.receive({ place, id, author: { id: by.toLowerCase(), name: by }, text, at: now(), ...rest });
    return id;
  }

  return {
    app,
    core: app.core,
    store: app.core.store,
    inbox: app.inbox,
    folder,
    model,
    chat,
    events,
    alerts,
    close,
    send,
    answer,
    /** Sends a message and returns the posts that answer it. */
    async say(text: string, said: Said = {}) {
      await send(text, said);
      return answer(said.place);
    },
    /** Runs a command line, such as `export json`, and any turn that it asks for. */
    async run(line: string, { by = 'Dana', place = GENERAL }: { by?: string | Actor; place?: Place } = {}) {
      const caller = typeof by === 'string' ? actor(by) : by;
      const result = await app.inbox.run({
        id: `c${++sequence}`,
        place,
        actor: caller,
        at: now(),
        invocation: { line },
      });
      await answer(place);
      return result;
    },
    async lastTurn(place = GENERAL) {
      const query = { orderBy: ['number'], descending: true, limit: 1 } as const;
      return (await app.core.store.turns.find({ channel: channelKey(place) }, query))[0]!;
    },
    lastPrompt: () => promptText(model.requests.at(-1)),
  };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;
