import { z } from 'zod';
import { Script } from '../../domain/cast.js';
import { allFlagsBut } from '../../domain/channel.js';
import type { Decision } from '../../domain/decision.js';
import { UsageError } from '../../domain/errors.js';
import { MINUTE } from '../../domain/time.js';
import { checkScript } from '../../features/learning/admin/input.js';
import { learning } from '../../features/learning/feature.js';
import { guideOffline, knowledgeOf } from '../../features/learning/guide.js';
import { Playbook } from '../../features/learning/schemas.js';
import { FEATURES } from '../../features/list.js';
import { dryRun } from '../../turn/dry-run.js';
import { castOf, endpoint, InCast } from '../endpoint.js';

const MOST = { turns: 10, characters: 4000 };
/** Too long for a message to count as a follow-up to the last reply, and too short to end the conversation. */
const BETWEEN_TURNS = 5 * MINUTE;

export interface Previewed {
  text: string;
  decision: Decision;
}

/** Runs the code of a live turn, for someone to whom the script applies. It stores nothing, and calls no chat model. */
export const preview = endpoint(InCast.extend({ script: Script, text: z.string() }), async (visit, input) => {
  const { core, space, actor } = visit;
  const lines = input.text.split('\n').flatMap((line) => line.trim() || []);
  if (lines.length > MOST.turns || input.text.length > MOST.characters) {
    throw new UsageError(`A preview takes at most ${MOST.turns} lines, and ${MOST.characters} characters in all.`);
  }
  const cast = await castOf(visit, input);
  const forAnyone = { name: input.script.name.trim() || 'Draft', archetype: null, category: null, stage: null };
  const script = checkScript({ ...input.script, ...forAnyone }, cast, []);
  const row = { id: '', space: space.id, cast: cast.id, key: 'draft', version: 0, createdAt: 0, updatedAt: 0 };
  const playbook = Playbook.parse({ ...script, ...row, origin: 'admin', pinned: true });

  await core.signals.prepare(cast);
  const run = dryRun({
    cast,
    // A chime-in is a matter of chance, so it is left out.
    settings: { mode: 'dedicated', pacing: core.policy.pacing, flags: allFlagsBut(['chimes']) },
    signals: core.signals,
    features: FEATURES.map((feature) =>
      feature === learning ? { beforeDecision: () => guideOffline(knowledgeOf(cast, [], [playbook])) } : feature,
    ),
    hasRouter: !core.model.small,
    random: core.random,
  });
  const turns: Previewed[] = [];
  for (const [index, text] of lines.entries()) {
    turns.push({ text, decision: await run({ author: actor, text, at: index * BETWEEN_TURNS }) });
  }
  return { turns };
});
