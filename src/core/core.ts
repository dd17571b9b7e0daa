import type { Cast, ToolName } from '../domain/cast.js';
import type { Space } from '../domain/space.js';
import type { SharedEmbedder } from '../model/embedder.js';
import type { Gate } from '../model/gate.js';
import type { Random } from '../ports/clock.js';
import type { Jobs } from '../ports/jobs.js';
import type { Model } from '../ports/model.js';
import type { Platform } from '../ports/platform.js';
import type { SignalReader } from '../routing/signals/reader.js';
import type { Services } from '../store/store.js';
import type { Feature } from './feature.js';
import type { Tool } from './tool.js';

/** The casts on offer. An id that is null, or no longer on offer, stands for the default, which comes first. */
export interface Casts {
  all(): readonly Cast[];
  /** As its files have it. */
  original(id: string | null): Cast;
  /** As that space has edited it. */
  of(space: Space, id: string | null): Promise<Cast>;
}

/** What turns, commands and features work with. `src/app` puts it together. */
export interface Core extends Services {
  jobs: Jobs;
  /** What the model can do. Only the gate calls it. */
  model: Omit<Model, 'complete'>;
  gate: Gate;
  embedder: SharedEmbedder | undefined;
  signals: SignalReader;
  casts: Casts;
  features: readonly Feature[];
  tools: Readonly<Record<ToolName, Tool>>;
  platform(name: string): Platform;
  /** Undefined for one that this process is not set up for. */
  findPlatform(name: string): Platform | undefined;
  random: Random;
}
