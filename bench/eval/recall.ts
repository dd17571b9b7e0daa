import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stemmer } from 'stemmer';
import { z } from 'zod';
import { terminalPerson, terminalPlace } from '../../adapters/terminal/platform.js';
import { readSettings, type Settings } from '../../src/app/settings.js';
import { withCore } from '../../src/cli/shared/headless.js';
import { newChannel } from '../../src/domain/channel.js';
import { UsageError } from '../../src/domain/errors.js';
import { channelKey, messageKey } from '../../src/domain/place.js';
import { eraseMemory } from '../../src/features/memory/erase.js';
import { importMessages } from '../../src/features/memory/import.js';
import { recall, type Search } from '../../src/features/memory/recall.js';
import { audienceOf } from '../../src/privacy/audience.js';
import { type Finding, readRows } from './data.js';

const Said = z.object({ id: z.string(), author: z.string(), text: z.string(), at: z.iso.datetime() });
const Question = z.object({ question: z.string(), evidence: z.array(z.string()).min(1) });
type Said = z.infer<typeof Said>;

/** The conversations that the ranking's weights were fitted on. */
const TUNED_ON = ['locomo-26', 'locomo-44', 'locomo-47'];
const TOP = 10;
/** As many as a prompt quotes. The replies that it quotes beside the best two are not counted. */
const IN_A_PROMPT = 5;
const BATCH = 200;

/** The share of a question's evidence that each method had in its top ten. */
interface Scored {
  conversation: string;
  question: string;
  both: number;
  words: number;
  bm25: number;
  /** The same, of what enters a prompt, and of as many by BM25. */
  prompt: number;
  bm25Prompt: number;
}

/** The baseline: BM25 with Porter's stems, over "author: text". */
function bm25(messages: Said[]): (question: string) => string[] {
  const words = (text: string): string[] =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => stemmer(word));
  const documents = messages.map(({ author, text }) => words(`${author}: ${text}`));
  const usual = documents.flat().length / documents.length;
  return (question) => {
    const scores = documents.map(() => 0);
    for (const word of words(question)) {
      const counts = documents.map((document) => document.filter((other) => other === word).length);
      const holders = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
      counts.forEach((count, n) => {
        scores[n] += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * documents[n].length) / usual));
      });
    }
    const ranked = messages.map(({ id }, n) => ({ id, score: scores[n] })).sort((a, b) => b.score - a.score);
    return ranked.slice(0, TOP).map(({ id }) => id);
  };
}

async function score(settings: Settings, directory: string, conversations: string[]): Promise<Scored[]> {
  const scored: Scored[] = [];
  await withCore(settings, async (core) => {
    for (const conversation of conversations) {
      const messages = await readRows(join(directory, `${conversation}.messages.jsonl`), Said);
      const place = terminalPlace(`evaluation of ${conversation}`);
      const imported = messages.map(({ author, at, ...said }) => ({
        ...said,
        author: terminalPerson(author),
        at: Date.parse(at),
      }));
      while (imported.length > 0) await importMessages(core, place, imported.splice(0, BATCH));

      const channel = channelKey(place);
      const baseline = bm25(messages);
      for (const { question, evidence } of await readRows(
        join(directory, `${conversation}.questions.jsonl`),
        Question,
      )) {
        const wanted = [...new Set(evidence)].map((id) => messageKey(channel, id));
        const share = (ids: string[]): number => wanted.filter((id) => ids.includes(id)).length / wanted.length;
        const search = {
          audience: await audienceOf(core, newChannel(place), place),
          cast: core.casts.original(null),
          text: question,
          at: Date.now(),
          limit: TOP,
        };
        const recalled = async (how: Partial<Search>): Promise<number> =>
          share((await recall(core, { ...search, patience: 60_000, ...how })).map(({ memory }) => memory.id));
        const plain = baseline(question).map((id) => messageKey(channel, id));
        scored.push({
          conversation,
          question,
          both: await recalled({}),
          words: await recalled({ patience: 0 }),
          bm25: share(plain),
          prompt: await recalled({ limit: IN_A_PROMPT, relatedOnly: true }),
          bm25Prompt: share(plain.slice(0, IN_A_PROMPT)),
        });
      }
      await eraseMemory(core.store, { scope: channel });
    }
  });
  return scored;
}

/** Uses a scratch database, or the MongoDB that the environment names, in channels of its own that it empties again. */
export async function evaluateRecall(directory: string): Promise<Finding[]> {
  const files = await readdir(directory).catch(() => []);
  const conversations = files.flatMap((file) => /^(locomo-\d+)\.messages\.jsonl$/.exec(file)?.[1] ?? []);
  if (conversations.length === 0) throw new UsageError(`There is no locomo-N.messages.jsonl in ${directory}.`);
  const scratch = await mkdtemp(join(tmpdir(), 'coterie-recall-'));
  const settings = readSettings({ ...process.env, COTERIE_DATA_DIR: scratch });
  const scored = await score(settings, directory, conversations).finally(() => rm(scratch, { recursive: true }));

  const groups = {
    'tuned on': scored.filter(({ conversation }) => TUNED_ON.includes(conversation)),
    'held out': scored.filter(({ conversation }) => !TUNED_ON.includes(conversation)),
    all: scored,
  };
  return Object.entries(groups)
    .filter(([, rows]) => rows.length > 0)
    .flatMap(([name, rows]) => {
      const mean = (method: Exclude<keyof Scored, 'conversation' | 'question'>): string =>
        (rows.reduce((sum, row) => sum + row[method], 0) / rows.length).toFixed(3);
      return [
        {
          measure: `Recall, evidence among the ${IN_A_PROMPT} that a prompt quotes, ${name}`,
          result: mean('prompt'),
          baseline: `${mean('bm25Prompt')} (BM25)`,
          target: '',
          misses: [],
        },
        {
          measure: `Recall, evidence in the top ${TOP}, ${name} (${rows.length} questions)`,
          result: `${mean('both')} (${mean('words')} by words alone)`,
          baseline: `${mean('bm25')} (BM25)`,
          target: name === 'held out' ? '0.75' : '0.73',
          misses: name === 'tuned on' ? rows.filter(({ both }) => both === 0).map(({ question }) => question) : [],
        },
      ];
    });
}
