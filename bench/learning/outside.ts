// Other simulated people than the simulator's, who know the cast only through `coterie chat --json`. Build first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { MINUTE } from '../../src/domain/time.js';
import { pick, seeded } from '../../src/learning/chance.js';
import { mean } from '../../src/learning/numbers.js';
import { packagePath } from '../../src/package.js';
import { startFakeModel } from '../../test/fakes/model.js';

const { values: flags } = parseArgs({
  options: { conversations: { type: 'string', default: '300' }, 'one-author': { type: 'boolean', default: false } },
});

const MATTERS = ['changing teams', 'buying a van', 'the evening course', 'renting out the spare room'];
const KINDS = [
  {
    likes: 'kofi',
    dislikes: 'ben',
    openings: ['ok so', 'right so', 'ugh', 'like honestly'],
    endings: ['is doing my head in mate', 'is a whole thing innit', 'keeps coming up mate', 'again, classic'],
  },
  {
    likes: 'aris',
    dislikes: 'maya',
    openings: ['With regard to', 'Further to my note on', 'Concerning', 'As regards'],
    endings: ['I remain undecided.', 'your view would be welcome.', 'the position is unchanged.', 'kindly comment.'],
  },
  {
    likes: 'maya',
    dislikes: 'lena',
    openings: ['Quick one on', 'Random thought about', 'Hear me out on', 'Big news about'],
    endings: ['and it could be huge!', 'and I love where it leads!', 'so many angles!', 'what a ride!'],
  },
];

async function ratingsWith(learning: 'on' | 'off', conversations: number): Promise<number[]> {
  const model = await startFakeModel();
  const cwd = mkdtempSync(join(tmpdir(), 'coterie-bench-'));
  const settings = { OPENAI_BASE_URL: model.url, COTERIE_MODEL: 'fake', COTERIE_EMBEDDINGS: 'off' };
  const child = spawn(process.execPath, [packagePath('dist/src/cli/main.js'), 'chat', '--json'], {
    cwd,
    env: { ...settings, COTERIE_PACING: 'instant', COTERIE_LEARNING: learning, COTERIE_LOG_LEVEL: 'silent' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let time = Date.parse('2026-01-05T09:00:00Z');
  async function send(author: string, text: string): Promise<string[]> {
    time += MINUTE;
    child.stdin.write(`${JSON.stringify({ author, text, at: new Date(time).toISOString() })}\n`);
    const personas: string[] = [];
    for (;;) {
      const line = JSON.parse((await lines.next()).value);
      if (line.type === 'done') return personas;
      if (line.type === 'reply') personas.push(line.persona);
    }
  }

  const random = seeded(1);
  const ratings: number[] = [];
  for (let number = 0; number < conversations; number++) {
    const [kind, matter] = [pick(KINDS, random)!, pick(MATTERS, random)];
    const author = flags['one-author'] ? 'sam' : `guest${number}`;
    const heard: string[] = [];
    for (let left = 4 + Math.floor(5 * random()); left > 0; left--) {
      heard.push(...(await send(author, `${pick(kind.openings, random)} ${matter} ${pick(kind.endings, random)}`)));
    }
    const liking = mean(heard.map((persona) => Number(persona === kind.likes) - Number(persona === kind.dislikes)));
    ratings.push(Math.max(1, Math.min(5, Math.round(3 + 2 * liking + 1.5 * (random() - 0.5)))));
    await send(author, `/rate ${ratings.at(-1)}`);
    await send(author, '/new');
    model.requests.length = 0;
  }
  child.stdin.end();
  await Promise.all([once(child, 'close'), model.close()]);
  rmSync(cwd, { recursive: true, force: true });
  return ratings;
}

/** Hearing only their favourite, one in six still rates 4. */
const IDEAL = 5 - 1 / 6;
const count = Number(flags.conversations);
const last = Math.floor(count / 3);
const on = mean((await ratingsWith('on', count)).slice(-last));
const off = mean(await ratingsWith('off', last));
const share = Math.round((100 * (on - off)) / (IDEAL - off));
console.log(`Simulated, last ${last} of ${count}: ${on.toFixed(2)} against ${off.toFixed(2)} with learning off.`);
console.log(`That is ${share}% of the possible gain.`);
