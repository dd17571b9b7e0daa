import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../src/app/bot.js';
import { SECOND } from '../../src/domain/time.js';
import { startFakeModel } from '../../test/fakes/model.js';
import { type BackendName, scratchFolder, startServers } from '../support/backends.js';
import { type Defer, withCleanup } from '../support/cleanup.js';
import type { Env } from '../support/processes.js';
import { type Dice, seeded } from '../support/random.js';
import { type Blow, httpFault, type Kill, processBlows, serverBlows } from './chaos.js';
import { check, type Verdict } from './check.js';
import { type Chat, PLATFORMS, type PlatformName } from './platforms.js';
import { answerTo, askedIn, type Question, textOf, writeQuestions } from './questions.js';
import { supervise } from './supervisor.js';

export interface Scenario {
  platform: PlatformName;
  backend: BackendName;
  seed: number;
  questions: number;
  channels: number;
  /** The questions and the blows are spread over this time. */
  seconds: number;
  /** Settings for the bot, over the run's own. */
  env?: Env;
  log?(line: string): void;
}

export interface Report extends Pick<Verdict, 'lost' | 'doubled' | 'outOfOrder'> {
  /** How often each fault happened. */
  hits: Record<string, number>;
  /** For each turn that a kill -9 cut off, the time until its answer was posted. */
  recoveriesMs: number[];
  /** Posts that grew by edits, and streamed answers that a kill -9 cut off. */
  grown: number;
  streamsCut: number;
  /** The last words of each process that had started, and ended unasked. */
  crashes: string[];
}

const MODEL_MS = 200;
const PARAGRAPH_MS = SECOND;
const BROKEN_STREAMS = 0.05;
/** With no new answer for this long, the rest are lost. It covers Slack's second redelivery. */
const SILENCE = 70 * SECOND;
/** Long enough for a dead process's lease to run out, so that a late double is seen. */
const AFTERMATH = 15 * SECOND;
/** Each kind of blow is dealt about once in this time. */
const ROUND = { embedded: 15 * SECOND, servers: 30 * SECOND };
const ROLES: Record<BackendName, Role[]> = { embedded: ['all'], servers: ['gateway', 'worker', 'worker'] };

async function* slowly(paragraphs: string[], breaksAt?: number): AsyncGenerator<string> {
  for (const [index, paragraph] of paragraphs.entries()) {
    if (index > 0) await sleep(PARAGRAPH_MS);
    if (index === breaksAt) throw new Error('The connection is dropped.');
    yield paragraph;
  }
}

/** `callers` records which processes have asked the model about each question. */
async function startModel(questions: Question[], seed: number, hit: (name: string) => void, defer: Defer) {
  const dice = seeded(seed, 'model');
  const callers = questions.map(() => new Set<string>());
  const model = await startFakeModel({
    async reply(body) {
      const question = questions[askedIn(body) ?? -1];
      if (question) callers[question.number]!.add(model.headers.authorization!.replace('Bearer ', ''));
      const fault = httpFault(dice, false);
      if (fault) {
        hit(`model ${fault.status}`);
        return { status: fault.status, raw: { error: { message: 'Injected failure' } } };
      }
      await sleep(MODEL_MS);
      if (!question?.streamed) return question ? answerTo(question).join('') : 'Nothing to add.';
      const breaksAt = dice.next() < BROKEN_STREAMS ? question.parts - 1 : undefined;
      if (breaksAt) hit('model stream broken off');
      return { chunks: slowly(answerTo(question), breaksAt) };
    },
  });
  defer(model.close);
  return { url: model.url, callers };
}

function failRequests(chat: Chat, seed: number, hit: (name: string) => void): void {
  const dice = seeded(seed, 'platform');
  chat.failWhen((isPost) => {
    const fault = httpFault(dice, isPost);
    if (fault) hit(`platform ${fault.status}${fault.afterCommit ? ' after the post or edit landed' : ''}`);
    return fault;
  });
}

/**
 * Asks the questions at a steady rate, and deals each blow once among them. A blow waits only for its own target to be
 * up, so faults overlap, and on a slow machine the run takes longer.
 */
async function askUnderFire(
  chat: Chat,
  questions: Question[],
  { blows, ms, dice, hit }: { blows: Blow[]; ms: number; dice: Dice; hit: (name: string) => void },
): Promise<void> {
  const share = questions.length / blows.length;
  const due = dice.shuffle(blows).map((blow, index) => ({ blow, after: (index + 0.25 + dice.next() / 2) * share }));
  const struck: Promise<unknown>[] = [];
  for (const question of questions) {
    await sleep(ms / questions.length);
    chat.say(question.channel, question.user, textOf(question));
    for (const { blow } of due.filter(({ after }) => Math.floor(after) === question.number)) {
      await blow.up();
      hit(blow.name);
      struck.push(blow.strike());
    }
  }
  await Promise.all(struck);
}

async function awaitAnswers(chat: Chat, questions: Question[]): Promise<Verdict> {
  let waiting = questions.length;
  for (let end = Date.now() + SILENCE; waiting > 0 && Date.now() < end; await sleep(SECOND / 2)) {
    const { lost } = check(questions, chat.posts());
    if (lost.length < waiting) end = Date.now() + SILENCE;
    waiting = lost.length;
  }
  await sleep(AFTERMATH);
  return check(questions, chat.posts());
}

/** The questions that a killed process was answering, and the time from the kill to their answer. */
function cutOff(kills: Kill[], callers: Set<string>[], { answeredAt }: Verdict): { number: number; ms: number }[] {
  return kills.flatMap(({ id, at }) =>
    [...answeredAt]
      .filter(([number, time]) => time > at && callers[number]!.has(id))
      .map(([number, time]) => ({ number, ms: time - at })),
  );
}

/** Asks the built bot questions while everything under it fails, and judges by what the platform then holds. */
export function runFaults(scenario: Scenario): Promise<Report> {
  const { backend, seed, log = () => {} } = scenario;
  const hits: Report['hits'] = {};
  const hit = (name: string): void => {
    hits[name] = (hits[name] ?? 0) + 1;
    log(`fault ${new Date().toISOString()} ${name}`);
  };

  return withCleanup(async (defer) => {
    const chat = await PLATFORMS[scenario.platform](defer);
    const channels = Array.from({ length: scenario.channels }, (_, index) => chat.addChannel(`room-${index}`));
    const questions = writeQuestions(scenario.questions, channels, seeded(seed, 'questions'));
    const model = await startModel(questions, seed, hit, defer);
    const servers = await startServers(backend, defer);
    const cwd = scratchFolder(defer);
    const env = {
      ...chat.env,
      ...servers?.freshEnv(),
      OPENAI_BASE_URL: model.url,
      COTERIE_MODEL: 'fake',
      COTERIE_EMBEDDINGS: 'off',
      COTERIE_PACING: 'instant',
      COTERIE_TURNS_PER_MINUTE: '1000000',
      ...scenario.env,
    };

    const crashes: string[] = [];
    const onExit = (hadStarted: boolean, lastWords: string): void =>
      hadStarted ? void crashes.push(lastWords) : hit('a start that failed, and was tried again');
    const processes = ROLES[backend].map((role, n) => supervise(role, { name: `${role}${n}`, cwd, env, log, onExit }));
    defer(() => Promise.all(processes.map((each) => each.stop())));
    await Promise.all(processes.map((each) => each.up()));

    const ms = scenario.seconds * SECOND;
    const kills: Kill[] = [];
    const kinds = [...processBlows(processes, (kill) => kills.push(kill)), ...(servers ? serverBlows(servers) : [])];
    const blows = Array.from({ length: Math.ceil(ms / ROUND[backend]) }, () => kinds).flat();
    failRequests(chat, seed, hit);
    await askUnderFire(chat, questions, { blows, ms, dice: seeded(seed, 'blows'), hit });

    const verdict = await awaitAnswers(chat, questions);
    const { lost, doubled, outOfOrder } = verdict;
    for (const number of [...lost, ...doubled, ...outOfOrder]) log(`wrong ${JSON.stringify(questions[number])}`);
    const cut = cutOff(kills, model.callers, verdict);
    return {
      lost,
      doubled,
      outOfOrder,
      hits,
      crashes,
      recoveriesMs: cut.map(({ ms }) => ms),
      grown: chat.posts().filter(({ edits }) => edits).length,
      streamsCut: cut.filter(({ number }) => questions[number]!.streamed).length,
    };
  });
}
