import type { Core } from '../core.js';
import { type Briefing, consultMemory } from '../memory/briefing.js';
import { openAt } from '../records/conversations.js';
import { type History, readHistory } from './history.js';
import type { Scene } from './scene.js';

/** What the speakers of a turn know of the past. */
export interface Background {
  history: History;
  memory: Briefing;
}

async function readBackground(core: Core, scene: Scene): Promise<Background> {
  const history = await readHistory(core, scene, openAt(scene.last, scene.burst[0].at));
  return { history, memory: await consultMemory(core, scene, history.messages) };
}

/** A message to a persona is nearly sure to be answered, so its background is read while the turn is being planned. */
export function backgroundOf(core: Core, scene: Scene): () => Promise<Background> {
  const early = scene.hearing.audience === 'personas' ? readBackground(core, scene) : undefined;
  // A turn that stays quiet never looks at it.
  early?.catch(() => undefined);
  return () => early ?? readBackground(core, scene);
}
