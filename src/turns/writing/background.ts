import type { Core } from '../../core.js';
import { type Briefing, consultMemory } from '../../memory/briefing.js';
import { gistOf } from '../../memory/gist.js';
import { openAt } from '../../records/conversations.js';
import { MAX_CHARACTERS } from '../../routing/signals/meaning.js';
import type { Scene } from '../planning/scene.js';
import type { Opened } from './attachments.js';
import { openAttachments } from './attachments.js';
import { type History, readHistory } from './history.js';

/** What the speakers of a turn have before them, whoever they turn out to be. */
export interface Background {
  history: History;
  memory: Briefing;
  opened: Opened;
}

type Past = Omit<Background, 'opened'>;

async function readPast(core: Core, scene: Scene): Promise<Past> {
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

/** A message to a persona is nearly sure to be answered, so the past is read while the turn is being planned. */
function readAhead(core: Core, scene: Scene): Promise<Past> | undefined {
  if (scene.hearing.audience !== 'personas') return undefined;
  embedAhead(core, scene);
  const past = readPast(core, scene);
  // A turn that stays quiet never looks at it.
  past.catch(() => undefined);
  return past;
}

/** Gathered at the first call, so a turn that stays quiet fetches no file, and one that is planned again none twice. */
export function backgroundOf(core: Core, scene: Scene): () => Promise<Background> {
  const ahead = readAhead(core, scene);
  let background: Promise<Background> | undefined;
  return () => {
    background ??= Promise.all([
      ahead ?? readPast(core, scene),
      openAttachments(core, core.platform(scene.channel.platform), scene.burst),
    ]).then(([past, opened]) => ({ ...past, opened }));
    return background;
  };
}
