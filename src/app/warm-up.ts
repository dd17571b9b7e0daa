import type { Cast } from '../domain/cast.js';
import { allFlagsBut } from '../domain/channel.js';
import { FEATURES } from '../features/list.js';
import type { SignalReader } from '../routing/signals/reader.js';
import { dryRun } from '../turn/dry-run.js';

/** V8 compiles a pattern on its first use and again on its second, and separately for text beyond Latin-1. */
const REHEARSAL = ['Where do I begin?', 'What comes after that?', 'Where do I begin? 🙂', 'What comes after that? 🙂'];

/** Loads what routing needs and runs it, so that the first person to write does not wait for its patterns to compile. */
export async function warmUp(signals: SignalReader, cast: Cast): Promise<void> {
  await signals.prepare(cast);
  const settings = { mode: 'dedicated', pacing: 'instant', flags: allFlagsBut(['meaning']) } as const;
  const decide = dryRun({ features: FEATURES, cast, settings, signals, hasRouter: false, random: Math.random });
  for (const text of REHEARSAL) await decide({ author: { id: 'someone', name: 'Someone' }, text, at: 0 });
}
