import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../src/domain/time.js';
import { packagePath } from '../../src/util/package.js';
import type { FakeDiscord } from '../../test/fakes/discord/index.js';
import { startFakeModel } from '../../test/fakes/model.js';
import { startServers } from '../support/backends.js';
import { withCleanup } from '../support/cleanup.js';
import { startNode } from '../support/processes.js';
import { coterie, deploy, type Launcher } from './deployment.js';
import { type Figure, median } from './figures.js';
import { PEOPLE, question, sentence } from './talk.js';

const FIRST_TOKEN_MS = 0.4 * SECOND;
const SHORT = { ms: 1.5 * SECOND, sentences: 2 };
const LONG = { ms: 10 * SECOND, sentences: 20 };
const LAST_WORD = 'Enough.';
const ROUNDS = 3;
/** The bots are asked one after another, and wait for the model side by side. */
const STAGGER_MS = 330;

const AVERAGED: Record<string, (n: number) => string> = {
  'a greeting': (n) => ['Kofi, hello', 'thanks ben!', 'morning maya'][n % 3]!,
  'a statement': (n) => `Lena, ${sentence(n)}`,
  'a fragment': (n) => ['Ben, so about the flat and', 'kofi i was thinking', 'Maya, one more thing'][n % 3]!,
  'a question': question,
};
const KINDS: typeof AVERAGED = {
  ...AVERAGED,
  'a bare name': (n) => ['Kofi', 'ben?', 'Maya,'][n % 3]!,
  'a 10 s reply': (n) => `Kofi, what are the steps to open shop ${n}?`,
};

async function* written({ ms, sentences }: typeof SHORT): AsyncGenerator<string> {
  const start = performance.now();
  const text = Array.from({ length: sentences }, (_, n) => `Step ${n} is to count what the week will cost you.`);
  const words = [...text, LAST_WORD].join(' ').split(/(?= )/);
  for (const [index, word] of words.entries()) {
    const due = FIRST_TOKEN_MS + ((ms - FIRST_TOKEN_MS) * index) / (words.length - 1);
    await sleep(Math.max(0, start + due - performance.now()));
    yield word;
  }
}

/** Says something, waits for the whole reply, and returns the time to its first words. */
async function timeToFirstWords(
  discord: FakeDiscord,
  channelId: string,
  user: string,
  content: string,
): Promise<number> {
  const [posts, edits] = [discord.posts.length, discord.edits.length];
  const { timestamp } = discord.say({ channelId, user, content });
  const since = () => [...discord.posts.slice(posts), ...discord.edits.slice(edits)];
  await discord.waitFor(() => since().some((post) => post.content.endsWith(LAST_WORD)));
  return since().find((post) => post.content.startsWith('Step'))!.time - Date.parse(timestamp);
}

/** From a message to the first words of its reply, on default settings, beside a plain and a streaming relay. */
export function firstWords(): Promise<Figure[]> {
  return withCleanup(async (defer) => {
    let length = SHORT;
    const model = await startFakeModel({ reply: () => ({ chunks: written(length) }) });
    defer(model.close);
    const servers = (await startServers('servers', defer))!;
    const relay =
      (...flags: string[]): Launcher =>
      (launch) => [startNode([packagePath('bench/speed/relay.js'), ...flags], launch)];
    const launchers = [
      relay(),
      relay('--stream'),
      coterie(['all'], {}),
      coterie(['gateway', 'worker'], servers.freshEnv()),
    ];
    const env = { OPENAI_BASE_URL: model.url, COTERIE_MODEL: 'fake' };
    const bots = await Promise.all(launchers.map((launcher) => deploy(launcher, env, defer)));
    const askAll = (user: string, content: string): Promise<number[]> =>
      Promise.all(
        bots.map(async (discord, index) => {
          await sleep((index + 1) * STAGGER_MS);
          return timeToFirstWords(discord, discord.channels.general, user, content);
        }),
      );

    await askAll('alice', question(0));
    const times = new Map<string, number[]>();
    for (const [kind, text] of Object.entries(KINDS)) {
      length = kind.includes('10 s') ? LONG : SHORT;
      const rounds: number[][] = [];
      for (let round = 1; round <= ROUNDS; round++)
        rounds.push(await askAll(PEOPLE[round % PEOPLE.length]!, text(round)));
      times.set(
        kind,
        bots.map((_, bot) => median(rounds.map((round) => round[bot]!))),
      );
    }

    const averaged = Object.keys(AVERAGED).map((kind) => times.get(kind)!);
    const mean = bots.map((_, bot) => averaged.reduce((sum, each) => sum + each[bot]!, 0) / averaged.length);
    const rows = (what: string, [plain, streaming, ...ours]: number[], atMost?: number): Figure[] => {
      const row = (who: string, value: number, baseline: number): Figure => ({
        measure: `First words, ${what}: ${who}`,
        value,
        baseline,
        unit: 'ms',
      });
      const target = atMost ? { atMost } : undefined;
      return [
        { ...row('embedded', ours[0]!, plain!), target },
        { ...row('servers', ours[1]!, plain!), target },
        ...(target ? [row('embedded, against the streaming relay', ours[0]!, streaming!)] : []),
      ];
    };
    return [
      ...rows('mean of the next four', mean, 1.2),
      ...[...times].flatMap(([kind, each]) => rows(kind, each, kind.includes('10 s') ? 0.25 : undefined)),
    ];
  });
}
