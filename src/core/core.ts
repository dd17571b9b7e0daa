import type { Cast } from '../domain/cast.js';
import type { Channel } from '../domain/channel.js';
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
import type { Toolbox } from './tool.js';

/** The casts on offer. An id that is null, or no longer on offer, stands for the default, which comes first. */
export interface Casts {
  all(): readonly Cast[];
  /** One of the operator's, as its files have it. */
  original(id: string | null): Cast;
  /** The operator's, and then the space's own. */
  idsIn(space: Space): string[];
  idOf(space: Space, id: string | null): string;
  /** The space's own cast of that name, or else the operator's with the space's edits. */
  of(space: Space, id: string | null): Promise<Cast>;
  /** As a turn has it: only those who are in the channel, and always someone who can answer a crisis. */
  forTurn(space: Space, channel: Channel, parent: Channel | undefined): Promise<Cast>;
  /** The models that an admin may give that persona. */
  modelsFor(cast: string, persona: string): string[];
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
  tools: Toolbox;
  platforms: readonly Platform[];
  platform(name: string): Platform;
  /** Undefined for one that this process is not set up for. */
  findPlatform(name: string): Platform | undefined;
  random: Random;
}
