import { setImmediate as letQueriesLeave } from 'node:timers/promises';
import type { Core } from '../core.js';
import { ifWithin } from '../deadline.js';
import type { Signals } from '../domain/signals.js';
import type { Turn } from '../domain/turn.js';
import { signalsByWords } from '../routing/signals/words.js';
import { type Plan, plan, propose, resume, save } from './planning/plan.js';
import type { Scene } from './planning/scene.js';
import { sense } from './planning/sense.js';
import { backgroundOf } from './writing/background.js';
import { beginDrafts, type Drafts } from './writing/drafts.js';

/** Other work within this time would hold up the request to the model. */
const REQUEST_LEAVES_MS = 8;

/** A saved plan, with its replies under way. */
export interface Opening {
  plan: Plan;
  drafts: Drafts | undefined;
}

function isGraver(full: Signals, byWords: Signals): boolean {
  return (full.crisis && !byWords.crisis) || (full.distress && !byWords.distress);
}

/**
 * Who answers an addressed message is already known, so the model is set to work on a reading of its words alone. Its
 * meaning is read, and the plan saved, while the model writes. If that shows distress or a crisis, the turn begins again.
 */
async function openAtOnce(
  core: Core,
  scene: Scene,
  signal: AbortSignal,
  begin: (plan: Plan) => Promise<Opening>,
): Promise<Opening> {
  const { situation, hearing } = scene;
  const byWords = letQueriesLeave().then(() => signalsByWords(situation.said.text, situation.cast));
  const first = await begin(await propose(core, scene, byWords, signal));
  let saved: Plan | undefined;
  try {
    await ifWithin(REQUEST_LEAVES_MS, Promise.allSettled(first.drafts?.replies.map(({ begun }) => begun) ?? []));
    const full = sense(core.signals, situation, hearing);
    const misread = isGraver(await full, await byWords);
    saved = await save(core, misread ? await propose(core, scene, full, signal) : first.plan);
  } finally {
    if (saved !== first.plan) first.drafts?.close();
  }
  return saved === first.plan ? first : begin(saved);
}

/** Plans a turn, or takes up the plan of one that was cut off, and begins its replies. */
export async function openTurn(
  core: Core,
  scene: Scene,
  unfinished: Turn | undefined,
  signal: AbortSignal,
): Promise<Opening> {
  const background = backgroundOf(core, scene);
  const begin = async (planned: Plan): Promise<Opening> => ({
    plan: planned,
    drafts: await beginDrafts(core, planned, background, signal),
  });
  if (unfinished) return begin(resume(scene, unfinished));
  // A small model is too slow to waste a reply on.
  if (scene.hearing.audience === 'personas' && !core.model.small) return openAtOnce(core, scene, signal, begin);
  return begin(await plan(core, scene, signal));
}
