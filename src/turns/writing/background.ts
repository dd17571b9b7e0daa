import type { Core } from '../../core.js';
import { type Briefing, consultMemory } from '../../memory/briefing.js';
import { gistOf } from '../../memory/gist.js';
import { openAt } from '../../records/conversations.js';
import { MAX_CHARACTERS } from '../../routing/signals/meaning.js';
import type { Scene } from '../planning/scene.js';
import { type History, readHistory } from './history.js';

/** What the speakers of a turn know of the past. */
export interface Background {
  history: History;
  memory: Briefing;
}

async function readBackground(core: Core, scene: Scene): Promise<Background> {
  const reading = readHistory(core, scene, openAt(scene.last, scene.burst[0].at));
  const [history, memory] = await Promise.all([reading, consultMemory(core, scene, reading)]);
  return { history, memory };
}

/** The slowest step of recall can run while the store is being read. */
function embedAhead({ memory }: Core, { situation }: Scene): void {
  const { said, cast, conduct } = situation;
  if (!conduct.flags.meaning || said.text.length > MAX_CHARACTERS) return;
  const gist = gistOf(said.text, cast);
  if (gist) memory.embedder?.embed([gist]).catch(() => undefined);
}

/** A message to a persona is nearly sure to be answered, so its background is read while the turn is being planned. */
export function backgroundOf(core: Core, scene: Scene): () => Promise<Background> {
  if (scene.hearing.audience !== 'personas') return () => readBackground(core, scene);
  embedAhead(core, scene);
  const early = readBackground(core, scene);
  // A turn that stays quiet never looks at it.
  early.catch(() => undefined);
  return () => early;
}
