import type { Core } from '../../core.js';
import type { Decision } from '../../domain/decision.js';
import { SECOND } from '../../domain/time.js';
import { precedentsFor } from '../../learning/insights/advise.js';
import { routerPrompt } from '../../prompts/router.js';
import { openAt } from '../../records/conversations.js';
import type { Reading } from '../../routing/choice.js';
import { withFallback, withVerdict } from '../../routing/verdict.js';
import { askModelWithin } from '../ask-model.js';
import { latestIn } from '../writing/history.js';
import type { Scene } from './scene.js';

const DEADLINE = 3 * SECOND;
const LINES_SHOWN = 4;

interface CloseCall {
  scene: Scene;
  reading: Reading;
  decision: Decision;
  turn: string;
  signal: AbortSignal;
}

/** Settles a close call. Whatever the router does, someone answers. */
export async function askRouter(core: Core, { scene, reading, decision, turn, signal }: CloseCall): Promise<Decision> {
  const conversation = openAt(scene.last, reading.said.at);
  const recent = conversation ? await latestIn(core.store, conversation, LINES_SHOWN) : [];
  const request = {
    purpose: 'route',
    messages: routerPrompt(reading, recent, await precedentsFor(core.store, scene.space.id, reading)),
    maxTokens: 60,
    json: true,
    signal,
  } as const;
  const answer = await askModelWithin(DEADLINE, core, { space: scene.space.id, turn }, request);
  const verdict = answer && withVerdict(decision, reading, answer.text);
  if (verdict) return verdict;

  const cause = answer ? 'named no persona who could answer' : 'failed, or took over 3 s';
  core.monitor.event('routerFailed', { turn, cause });
  core.monitor.alert(
    'router',
    `The router model ${cause}, so close calls use the fallback. Check COTERIE_ROUTER_MODEL.`,
  );
  return withFallback(decision, reading);
}
