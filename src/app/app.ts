import type { CastRegistry } from '../cast/registry.js';
import type { Core } from '../core/core.js';
import type { JobKind } from '../core/feature.js';
import type { Tool } from '../core/tool.js';
import { CoterieError } from '../domain/errors.js';
import type { Policy } from '../domain/policy.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Learner } from '../features/learning/jobs.js';
import { learnerOf } from '../features/learning/jobs.js';
import { FEATURES } from '../features/list.js';
import { runJobs } from '../jobs/runner.js';
import { createGate } from '../model/gate.js';
import { type Clock, type Random, systemClock } from '../ports/clock.js';
import type { Inbox } from '../ports/inbox.js';
import type { Model, Progress } from '../ports/model.js';
import type { Monitor } from '../ports/monitor.js';
import type { Platform } from '../ports/platform.js';
import { summaryJobs } from '../turn/summary.js';
import { turnJobs } from '../turn/worker.js';
import type { Repeating } from '../util/async.js';
import { openBackend } from './backend.js';
import { createCasts } from './casts.js';
import { runHousekeeping } from './housekeeping.js';
import { createInbox } from './inbox.js';
import { createAudio, createModel } from './models.js';
import { dashboardUrl, type Settings } from './settings.js';
import { openSignals } from './signals.js';
import { openToolbox } from './tools.js';

/** Turns spend part of their time pausing and posting, so more of them run at once than model calls do. */
const TURNS_PER_MODEL_CALL = 2;

export interface AppParts {
  settings: Settings;
  registry: CastRegistry;
  platforms: Platform[];
  monitor: Monitor;
  progress?: Progress;
  policy?: Partial<Policy>;
  /** In place of the one that the settings name. */
  model?: Model;
  /** Those of a program that embeds Coterie. */
  tools?: Tool[];
  clock?: Clock;
  random?: Random;
}

export interface App {
  core: Core;
  inbox: Inbox;
  jobKinds: JobKind[];
  learner: Learner;
  /** Begins to run queued work in this process. */
  work(): void;
  /** Finishes the jobs that are running, and lets go of everything. */
  close(): Promise<void>;
}

export function policyOf(settings: Settings): Policy {
  return {
    pacing: settings.COTERIE_PACING,
    learning: settings.COTERIE_LEARNING,
    dailyTokens: settings.COTERIE_DAILY_TOKENS,
    personShare: settings.COTERIE_PERSON_SHARE,
    maxRetentionDays: settings.COTERIE_MAX_RETENTION_DAYS,
    turnsPerMinute: settings.COTERIE_TURNS_PER_MINUTE,
    spaces: settings.COTERIE_SPACES ?? null,
    dms: settings.COTERIE_DMS,
    catchUpMs: settings.COTERIE_CATCH_UP_MINUTES * MINUTE,
    allowedHosts: settings.COTERIE_ALLOWED_HOSTS,
    toolTimeoutMs: settings.COTERIE_TOOL_TIMEOUT * SECOND,
    mode: null,
    dashboardUrl: dashboardUrl(settings),
    privacyUrl: settings.COTERIE_PUBLIC_URL ? `${dashboardUrl(settings)}privacy` : null,
  };
}

/** Wires the core to a store, a queue, models and platforms. */
export async function createApp(parts: AppParts): Promise<App> {
  const { settings, platforms, monitor, progress = () => {} } = parts;
  const tools = await openToolbox(settings, monitor, parts.tools);
  const audio = await createAudio(settings);
  const model = parts.model ?? (await createModel(settings, progress));
  const signals = await openSignals(settings, monitor, progress);
  const backend = await openBackend(settings, monitor);
  const policy = { ...policyOf(settings), ...parts.policy };
  const { store } = backend;
  const clock = parts.clock ?? systemClock;
  const core: Core = {
    policy,
    store,
    jobs: backend.jobs,
    model,
    gate: createGate({ store, policy, clock, monitor, model, audio }, settings.COTERIE_MODEL_CONCURRENCY),
    signals: signals.reader,
    embedder: signals.embedder,
    features: FEATURES,
    tools,
    platforms,
    casts: createCasts(parts.registry, store, [settings.COTERIE_MODEL ?? [], settings.COTERIE_MODELS ?? []].flat()),
    findPlatform: (name) => platforms.find((candidate) => candidate.name === name),
    platform(name) {
      const platform = core.findPlatform(name);
      if (!platform) throw new CoterieError(`This process is not set up for ${name}. Give it that platform's token.`);
      return platform;
    },
    clock,
    random: parts.random ?? Math.random,
    monitor,
  };
  const turnsAtOnce = TURNS_PER_MODEL_CALL * settings.COTERIE_MODEL_CONCURRENCY;
  const queued = platforms.filter(({ inProcess }) => !inProcess);

  const jobKinds = [
    ...queued.map(({ name }) => turnJobs(core, name, turnsAtOnce)),
    summaryJobs(core),
    ...FEATURES.flatMap((feature) => feature.jobs?.(core) ?? []),
  ];
  const repeating: Repeating[] = [];

  return {
    core,
    inbox: createInbox(core),
    jobKinds,
    learner: learnerOf(core),
    work() {
      tools.start(core.casts.all());
      repeating.push(...jobKinds.map((kind) => runJobs(core, kind)), runHousekeeping(core));
    },
    async close() {
      await Promise.all(repeating.map((task) => task.stop()));
      if (repeating.length > 0) await Promise.all(FEATURES.map((feature) => feature.beforeShutdown?.(core)));
      await backend.close(core.gate.flush);
      await Promise.all([model.close(), signals.close(), tools.close()]);
    },
  };
}
