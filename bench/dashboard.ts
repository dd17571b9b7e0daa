/** How long each page's request takes at 10,000 conversations against 1,000. Usage: dashboard.ts [embedded|servers] */

import { createApp } from '../src/app/app.js';
import { loadCastRegistry } from '../src/app/casts.js';
import { dashboardOf } from '../src/app/dashboard.js';
import { readSettings } from '../src/app/settings.js';
import type { Core } from '../src/core/core.js';
import { newChannel } from '../src/domain/channel.js';
import { Conversation } from '../src/domain/conversation.js';
import type { Decision } from '../src/domain/decision.js';
import { Message } from '../src/domain/message.js';
import type { Place } from '../src/domain/place.js';
import { DAY, dayOf } from '../src/domain/time.js';
import { Turn } from '../src/domain/turn.js';
import { Insight, knowledgeId, LearningDay } from '../src/features/learning/schemas.js';
import { FEATURES } from '../src/features/list.js';
import { startHttpServer } from '../src/infra/http-server.js';
import { createMonitor } from '../src/infra/monitor/monitor.js';
import { placeholderModel } from '../src/simulation/stand-ins.js';
import { countTurn } from '../src/store/activity.js';
import { settingsOf } from '../src/store/channels.js';
import { issueLink } from '../src/store/dashboard-tokens.js';
import { dryRun } from '../src/turn/dry-run.js';
import { BACKENDS, type BackendName, scratchFolder, startServers } from './support/backends.js';
import { type Defer, withCleanup } from './support/cleanup.js';
import { markdownTable } from './support/table.js';

const SIZES = [1000, 10_000];
const PAGES = ['overview', 'playbooks', 'playbook', 'knowledge', 'personas', 'channels', 'decisions'];
const TURNS_EACH = 3;
const DAYS = 30;
const ROUNDS = { warmUp: 10, timed: 41 };
const MOST_RATIO = 2;
const TEXT = 'My budget and my savings do not add up for the business';
const scope = { space: 'bench:server', cast: 'friends' };
const { space } = scope;

/** Each conversation has a place of its own: half are DMs, one in ten a channel, and the rest threads. */
function placeOf(n: number): Place {
  const place: Place = { platform: 'bench', space, id: `c${n}`, kind: n % 2 ? 'dm' : 'public' };
  return n % 2 || n % 10 === 0 ? place : { ...place, thread: { parent: `c${n - (n % 10)}` } };
}

function rowsOf(n: number, at: number, decision: Decision) {
  const place = placeOf(n);
  const channel = { ...newChannel(place), seenUntil: at };
  const common = { space, channel: channel.id, storedAt: at, at, person: `p${n % 200}` };
  const times = { startedAt: at, lastAt: at, number: 1, course: { stage: decision.stage } };
  const conversation = Conversation.parse({ ...common, ...times, id: `${channel.id}@1`, state: 'ended' });
  const said = { ...common, conversation: conversation.id, platform: 'bench', state: 'done', authorName: 'Someone' };
  const decided = { ...common, conversation: conversation.id, decision, answered: true, after: null };
  const ids = Array.from({ length: TURNS_EACH }, (_, turn) => `${channel.id}#${turn + 1}`);
  const lesson = { ...scope, key: `i${n}`, topic: `t${n}`, type: 'pattern', source: 'statistics', text: TEXT };
  return {
    channel,
    conversation,
    messages: ids.map((id, turn) => Message.parse({ ...said, id, text: TEXT, turn: turn + 1, arrival: turn })),
    turns: ids.map((id, turn) =>
      Turn.parse({ ...decided, id, number: turn + 1, messages: [id], public: place.kind === 'public' }),
    ),
    insight: Insight.parse({
      ...lesson,
      id: knowledgeId(scope, lesson.key),
      confidence: (n % 97) / 97,
      createdAt: at,
      updatedAt: at,
    }),
  };
}

/** Rows are written directly, a day at a time, because taking 30,000 real turns would be most of the run. */
async function fill(core: Core, conversations: number): Promise<void> {
  const { store, signals, policy } = core;
  const cast = core.casts.original(null);
  const settings = { ...settingsOf(policy, newChannel(placeOf(0))), mode: 'dedicated' as const };
  const run = dryRun({ features: FEATURES, cast, settings, signals, hasRouter: false, random: Math.random });
  const decision = await run({ author: { id: 'p', name: 'P' }, text: TEXT, at: 0 });
  const count = Math.ceil(conversations / DAYS);
  for (let first = 0; first < conversations; first += count) {
    const dawn = Date.now() - (DAYS - 0.5 - first / count) * DAY;
    const length = Math.min(count, conversations - first);
    const rows = Array.from({ length }, (_, n) => rowsOf(first + n, dawn + n, decision));
    await store.channels.put(...rows.map(({ channel }) => channel));
    await store.conversations.put(...rows.map(({ conversation }) => conversation));
    await store.messages.put(...rows.flatMap(({ messages }) => messages));
    await store.turns.put(...rows.flatMap(({ turns }) => turns));
    await store.insights.put(...rows.map(({ insight }) => insight));
    await countTurn({ ...core, clock: { ...core.clock, now: () => dawn } }, rows[0]!.turns[0]!, 900);
    const totals = { count, quality: 7 * count, qualitySquared: 50 * count, success: count / 2 };
    const playbooks = cast.starters.playbooks.map(({ key }) => ({ key, ...totals }));
    const arms = { control: totals, trial: totals, playbook: totals };
    const day = dayOf(dawn);
    await store.learningDays.put(LearningDay.parse({ ...scope, id: knowledgeId(scope, day), day, arms, playbooks }));
  }
}

/** With no workers, whose sweeps would be timed too. */
async function serve(env: Record<string, string>, defer: Defer): Promise<{ core: Core; origin: string }> {
  const settings = readSettings({ ...env, COTERIE_EMBEDDINGS: 'off' });
  const monitor = createMonitor({ level: 'error', format: 'plain' });
  const app = await createApp({
    settings,
    registry: await loadCastRegistry(settings),
    platforms: [],
    model: placeholderModel(),
    monitor,
  });
  defer(app.close);
  const server = await startHttpServer({
    host: '127.0.0.1',
    port: 0,
    middleware: [dashboardOf(app, settings, null).http],
  });
  defer(server.close);
  return { core: app.core, origin: `http://127.0.0.1:${server.port}` };
}

/** Returns what times one request for a page. */
async function signIn(core: Core, origin: string): Promise<(page: string) => Promise<number>> {
  const link = await issueLink(core, origin, space, { id: 'admin', name: 'Admin', managesSpace: true, roles: [] });
  const { headers } = await fetch(`${origin}/api/sign-in`, {
    method: 'POST',
    headers: { origin, 'content-type': 'application/json' },
    body: JSON.stringify({ token: link.split('/').at(-1) }),
  });
  const cookie = headers.get('set-cookie')!.split(';')[0]!;
  return async (page) => {
    const startedAt = performance.now();
    const response = await fetch(`${origin}/api/${page}?cast=friends&key=anxious-planner`, { headers: { cookie } });
    const body = await response.text();
    if (!response.ok) throw new Error(`${page}: ${body}`);
    return performance.now() - startedAt;
  };
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

function measure(backend: BackendName): Promise<{ page: string; small: number; large: number }[]> {
  return withCleanup(async (defer) => {
    const servers = await startServers(backend, defer);
    const timers = [];
    for (const size of SIZES) {
      const store = servers?.freshEnv() ?? { COTERIE_DATA_DIR: scratchFolder(defer) };
      const { core, origin } = await serve(store, defer);
      await fill(core, size);
      timers.push(await signIn(core, origin));
    }
    const results = [];
    for (const page of PAGES) {
      const times = SIZES.map((): number[] => []);
      // The sizes take turns, so that a busy moment falls on both.
      for (let round = 0; round < ROUNDS.warmUp + ROUNDS.timed; round++) {
        for (const [index, time] of timers.entries()) times[index]!.push(await time(page));
      }
      const [small = 0, large = 0] = times.map((all) => median(all.slice(ROUNDS.warmUp)));
      results.push({ page, small, large });
    }
    return results;
  });
}

for (const backend of BACKENDS.filter((name) => name === (process.argv[2] ?? name))) {
  const results = await measure(backend);
  const rows = results.map(({ page, small, large }) => [
    page,
    small.toFixed(1),
    large.toFixed(1),
    (large / small).toFixed(2),
  ]);
  console.log(`${markdownTable([[backend, '1,000 (ms)', '10,000 (ms)', 'Ratio'], ...rows])}\n`);
  if (results.some(({ small, large }) => large > MOST_RATIO * small)) process.exitCode = 1;
}
