import type { Cast } from './domain/cast.js';
import type { Mode, Pacing } from './domain/channel.js';
import type { Space } from './domain/space.js';
import type { SharedEmbedder } from './memory/embedder.js';
import type { IndexOf } from './memory/search/indexes.js';
import type { Gate } from './model/gate.js';
import type { Clock, Random } from './ports/clock.js';
import type { Jobs } from './ports/jobs.js';
import type { Model } from './ports/model.js';
import type { Monitor } from './ports/monitor.js';
import type { Platform } from './ports/platform.js';
import type { Comparisons } from './privacy/reconcile.js';
import type { SignalReader } from './routing/signals/reader.js';
import type { Store } from './store/store.js';

/** The operator's choices. No admin can lift them. */
export interface Policy {
  pacing: Pacing;
  learning: boolean;
  /** Over all spaces. */
  dailyTokens: number | null;
  /** The part of that which one person may use. */
  personShare: number;
  /** No space keeps anything for longer. */
  maxRetentionDays: number | null;
  /** Null lifts the limit, as for piped input. */
  turnsPerMinute: number | null;
  /** The server and workspace ids served; null serves all. */
  spaces: string[] | null;
  dms: boolean;
  /** How old a missed message may be and still get an answer. */
  catchUpMs: number;
  /** Overrides the mode of every channel, as `--mode` does. */
  mode: Mode | null;
  /** Where people's browsers find the dashboard. It ends with a slash. Null where none is served. */
  dashboardUrl: string | null;
  /** Null unless it has a public address. */
  privacyUrl: string | null;
}

/** The casts on offer. An id that is null, or no longer on offer, stands for the default, which comes first. */
export interface Casts {
  all(): readonly Cast[];
  /** As its files have it. */
  original(id: string | null): Cast;
  /** As that space has edited it. */
  of(space: Space, id: string | null): Promise<Cast>;
}

/** What turns and commands work with. `src/app` puts it together. */
export interface Core {
  policy: Policy;
  store: Store;
  jobs: Jobs;
  /** What the model can do. Only the gate calls it. */
  model: Omit<Model, 'complete'>;
  gate: Gate;
  signals: SignalReader;
  /** What this process holds for recall. */
  memory: { indexOf: IndexOf; embedder: SharedEmbedder | undefined };
  casts: Casts;
  platform(name: string): Platform;
  /** Undefined for one that this process is not set up for. */
  findPlatform(name: string): Platform | undefined;
  comparisons: Comparisons;
  clock: Clock;
  random: Random;
  monitor: Monitor;
}
