import type { Core } from '../../core.js';
import type { Decision } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import { SECOND } from '../../domain/time.js';
import { precedentsFor } from '../../learning/insights/advise.js';
import { readCurrent } from '../../privacy/reconcile.js';
import { routerPrompt } from '../../prompts/router.js';
import { openAt } from '../../records/conversations.js';
import type { Reading } from '../../routing/choice.js';
import { withFallback, withVerdict } from '../../routing/verdict.js';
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
  const read = async (): Promise<Message[]> => (conversation ? latestIn(core.store, conversation, LINES_SHOWN) : []);
  const { value, isCurrent } = await readCurrent(core, scene.gap, read, (messages) => messages);
  const recent = value.filter(isCurrent);
  const request = {
    purpose: 'route',
    messages: routerPrompt(reading, recent, await precedentsFor(core.store, scene.space.id, reading)),
    maxTokens: 60,
    json: true,
    signal,
  } as const;
  const answer = await core.gate.askWithin(
    DEADLINE,
    { space: scene.space.id, person: scene.member.person, turn },
    request,
  );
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
