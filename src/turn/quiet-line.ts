import type { PlannedTurn } from '../core/turn.js';
import { claimOnce } from '../store/bookkeeping.js';
import { inBackground } from '../util/async.js';
import { crisisTexts } from './crisis.js';
import type { Draft, GeneratedTurn } from './generate.js';

/** Where danger was possible and nobody could be asked, the first reply ends with one line of help. */
export function withQuietLine(generated: PlannedTurn | GeneratedTurn): PlannedTurn | GeneratedTurn {
  if (!('replies' in generated) || !generated.turn.decision.quietLine) return generated;
  const [first, ...others] = generated.replies;
  if (!first?.draft) return generated;
  const append = async (draft: Draft): Promise<Draft> => {
    const { quietLine, prepared } = await crisisTexts(generated);
    if (!draft.failure) return { ...draft, text: `${draft.text}\n\n${quietLine}` };
    const isDoubtful = generated.turn.decision.signals.danger === 'doubtful';
    return isDoubtful ? { ...draft, text: prepared, prepared: true, failure: undefined } : draft;
  };
  return { ...generated, replies: [{ ...first, draft: inBackground(first.draft.then(append)) }, ...others] };
}

/** The same line where there is no reply for it to end: after a failure, or once while a limit lasts. */
export async function quietLineAlone(context: PlannedTurn): Promise<string | undefined> {
  const { core, turn, limit } = context;
  if (!turn.decision.quietLine) return undefined;
  const isNews = !limit || (await claimOnce(core, `quiet-line/${limit.id}/${turn.person}`, limit.liftsAt));
  return isNews ? (await crisisTexts(context)).quietLine : undefined;
}
