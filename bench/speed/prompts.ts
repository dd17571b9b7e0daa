// What a long conversation costs: how much of each prompt a provider's cache would have, and what is charged for it.

import { createApp } from '../../src/app/app.js';
import { loadCastRegistry } from '../../src/app/casts.js';
import { readSettings } from '../../src/app/settings.js';
import { channelKey, type Place } from '../../src/domain/place.js';
import { SECOND } from '../../src/domain/time.js';
import { createMonitor } from '../../src/infra/monitor/monitor.js';
import { tokensOn } from '../../src/model/usage.js';
import { takePendingTurns } from '../../src/turn/worker.js';
import { type ChatBody, type FakeReply, startFakeModel } from '../../test/fakes/model.js';
import { recordingPlatform } from '../../test/fakes/platform.js';
import { scratchFolder } from '../support/backends.js';
import { withCleanup } from '../support/cleanup.js';
import type { Figure } from './figures.js';
import { FLAT_OUT, PEOPLE, question, sentence } from './talk.js';

const QUESTIONS = 120;
const PERSONAS = ['Kofi', 'Ben', 'Maya', 'Kofi', 'Lena', 'Ben', 'Aris'];
const START = Date.parse('2026-03-03T06:00:00Z');
const CHARACTERS_PER_TOKEN = 4;
/** As OpenAI caches: from 1,024 tokens on, in blocks of 128. */
const CACHE = { least: 1024, block: 128 };

interface Scene {
  name: string;
  kind: Place['kind'];
  contextTokens: number;
  /** Messages between people before each question. */
  asides: number;
}

const SCENES: Scene[] = [
  { name: 'a busy channel', kind: 'public', contextTokens: 128_000, asides: 3 },
  { name: 'a DM', kind: 'dm', contextTokens: 128_000, asides: 0 },
  { name: 'a channel, 8,192-token window', kind: 'public', contextTokens: 8192, asides: 3 },
];

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Compares each prompt with the last one that had the same system message, and so the same persona. */
function createProvider() {
  const latest = new Map<string, string>();
  const totals = { replyTokens: 0, sharedTokens: 0, billedTokens: 0 };

  function answer({ tools, messages }: ChatBody, content: string, isReply: boolean): FakeReply {
    // A provider puts the tools first.
    const prompt = JSON.stringify([tools, messages]);
    const prompt_tokens = Math.ceil(prompt.length / CHARACTERS_PER_TOKEN);
    const completion_tokens = Math.ceil(content.length / CHARACTERS_PER_TOKEN);
    const shared = sharedStart(prompt, latest.get(messages[0]!.content) ?? '') / CHARACTERS_PER_TOKEN;
    latest.set(messages[0]!.content, prompt);
    if (isReply) totals.replyTokens += prompt_tokens;
    if (isReply) totals.sharedTokens += shared;
    totals.billedTokens += prompt_tokens + completion_tokens;
    const cached_tokens = shared < CACHE.least ? 0 : shared - (shared % CACHE.block);
    return { content, usage: { prompt_tokens, completion_tokens, prompt_tokens_details: { cached_tokens } } };
  }
  return { totals, answer };
}

function play({ name, kind, contextTokens, asides }: Scene): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    const { totals, answer } = createProvider();
    const model = await startFakeModel({ models: [{ id: 'fake', context_length: contextTokens }] });
    defer(model.close);
    const { reply, route } = model;
    model.reply = async (body) => answer(body, `${await reply(body)} ${sentence(model.requests.length)}`, true);
    model.route = async (body) => answer(body, String(await route(body)), false);

    let now = START;
    const settings = readSettings({
      ...FLAT_OUT,
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_DATA_DIR: scratchFolder(defer),
    });
    const { platform, posts } = recordingPlatform(() => now, { history: async () => ({ messages: [], more: false }) });
    const app = await createApp({
      settings,
      registry: await loadCastRegistry(settings),
      platforms: [platform],
      monitor: createMonitor({ level: 'warn', format: 'plain' }),
      clock: {
        now: () => now,
        async sleep(ms) {
          now += ms;
        },
      },
    });
    defer(app.close);

    const place: Place = { platform: 'test', space: 'test:server', id: 'general', kind };
    let said = 0;
    async function say(text: string, mentionsPeople: boolean): Promise<void> {
      const person = PEOPLE[kind === 'dm' ? 0 : said % PEOPLE.length]!;
      now += 30 * SECOND;
      await app.inbox.receive({
        place,
        id: `m${said++}`,
        author: { id: person, name: person },
        text,
        at: now,
        mentionsPeople,
      });
      await takePendingTurns(app.core, channelKey(place), { waitForBursts: false });
    }
    for (let n = 0; n < QUESTIONS; n++) {
      for (let aside = 0; aside < asides; aside++) await say(`@carol ${sentence(said)}`, true);
      await say(question(n).replace('Kofi', PERSONAS[n % PERSONAS.length]!), false);
    }
    if (posts.length < QUESTIONS) throw new Error(`Only ${posts.length} of ${QUESTIONS} questions were answered.`);

    await app.core.gate.flush();
    const [charged = 0] = await tokensOn(app.core.store, place.space, [now]);
    const each = (value: number, baseline: number) => ({
      value: value / QUESTIONS,
      baseline: baseline / QUESTIONS,
      unit: 'tokens',
    });
    return [
      {
        measure: `Prompt that repeats the persona's last one: ${name}`,
        ...each(totals.sharedTokens, totals.replyTokens),
        target: { atLeast: 0.7 },
      },
      { measure: `Charged for an answer, against no cache: ${name}`, ...each(charged, totals.billedTokens) },
    ];
  });
}

export async function prompts(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const scene of SCENES) figures.push(...(await play(scene)));
  return figures;
}
