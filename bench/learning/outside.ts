// Other simulated people than the simulator's, who know the cast only through `coterie chat --json`. Build first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { MINUTE } from '../../src/domain/time.js';
import { mean, seeded } from '../../src/features/learning/math.js';
import { percent } from '../../src/text/format.js';
import { packagePath } from '../../src/util/package.js';
import { startFakeModel } from '../../test/fakes/model.js';
import { markdownTable } from '../support/table.js';
import { AUTHORS, CRITERIA, type Person, peopleWho } from './outside-people.js';

const { values: flags, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { conversations: { type: 'string', default: '300' }, seed: { type: 'string', default: '1' } },
});
const USUAL = ['share/newcomers', 'share/one', 'first/regulars', 'any/newcomers', 'order/regulars'];

type Author = Person & { author: string };
type Rated = ReturnType<Person['rate']>;

async function chat(learning: 'on' | 'off', guests: Author[]): Promise<Rated[]> {
  const model = await startFakeModel();
  const cwd = mkdtempSync(join(tmpdir(), 'coterie-bench-'));
  const settings = { OPENAI_BASE_URL: model.url, COTERIE_MODEL: 'fake', COTERIE_EMBEDDINGS: 'off' };
  const child = spawn(process.execPath, [packagePath('dist/src/cli/main.js'), 'chat', '--json'], {
    cwd,
    env: { ...settings, COTERIE_PACING: 'instant', COTERIE_LEARNING: learning, COTERIE_LOG_LEVEL: 'silent' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const output = createInterface(child.stdout)[Symbol.asyncIterator]();
  let time = Date.parse('2026-01-05T09:00:00Z');
  async function send(author: string, text: string): Promise<string[]> {
    time += MINUTE;
    child.stdin.write(`${JSON.stringify({ author, text, at: new Date(time).toISOString() })}\n`);
    const personas: string[] = [];
    for (;;) {
      const line = JSON.parse((await output.next()).value);
      if (line.type === 'done') return personas;
      if (line.type === 'reply') personas.push(line.persona);
    }
  }

  const ratings: Rated[] = [];
  for (const { author, lines, rate } of guests) {
    const turns: string[][] = [];
    for (const line of lines) turns.push(await send(author, line));
    ratings.push(rate(turns));
    await send(author, `/rate ${ratings.at(-1)!.rating}`);
    await send(author, '/new');
    model.requests.length = 0;
  }
  child.stdin.end();
  await Promise.all([once(child, 'close'), model.close()]);
  rmSync(cwd, { recursive: true, force: true });
  return ratings;
}

const count = Number(flags.conversations);
const last = Math.floor(count / 3);
const rows = [['Simulated: minds/authors', `Rating in the last ${last}`, 'Learning off', 'Share of the possible gain']];
for (const name of wanted.length > 0 ? wanted : USUAL) {
  const [criterion, authors] = name.split('/') as [keyof typeof CRITERIA, keyof typeof AUTHORS];
  if (!CRITERIA[criterion] || !AUTHORS[authors])
    throw new Error(`Name one of ${USUAL.join(', ')}, or another such pair.`);
  console.error(`Simulating ${name}`);
  const people = Array.from({ length: count }, peopleWho(CRITERIA[criterion], seeded(Number(flags.seed))));
  const guests = people.map((one, number) => ({ ...one, author: AUTHORS[authors](number, one.kind) }));
  const learned = (await chat('on', guests)).slice(-last);
  const off = mean((await chat('off', guests.slice(-last))).map(({ rating }) => rating));
  const [on, ideal] = [mean(learned.map(({ rating }) => rating)), mean(learned.map((one) => one.ideal))];
  rows.push([name, on.toFixed(2), off.toFixed(2), percent((on - off) / (ideal - off))]);
}
console.log(markdownTable(rows));
