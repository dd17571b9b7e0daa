import type { PlannedTurn } from '../core/turn.js';
import { claimOnce } from '../store/bookkeeping.js';
import { inBackground } from '../util/async.js';
import type { Draft, GeneratedTurn } from './generate.js';

/** Where danger was possible and nobody could be asked, the first reply ends with one line of help. */
export function withQuietLine(generated: PlannedTurn | GeneratedTurn): PlannedTurn | GeneratedTurn {
  if (!('replies' in generated) || !generated.turn.decision.quietLine) return generated;
  const [first, ...others] = generated.replies;
  if (!first?.draft) return generated;
  const { cast, space } = generated;
  const resources = space.resources ?? cast.crisis.resources;
  const append = (draft: Draft): Draft => {
    if (!draft.failure) return { ...draft, text: `${draft.text}\n\n_${generated.t('crisis.quietLine')}_` };
    if (generated.turn.decision.signals.danger !== 'doubtful') return draft;
    const text = `${cast.crisis.reply}\n\n${resources}\n\n_This is a prepared message._`;
    return { ...draft, text, prepared: true, failure: undefined };
  };
  return { ...generated, replies: [{ ...first, draft: inBackground(first.draft.then(append)) }, ...others] };
}

/** The same line where there is no reply for it to end: after a failure, or once while a limit lasts. */
export async function quietLineAlone({ core, turn, limit, t }: PlannedTurn): Promise<string | undefined> {
  if (!turn.decision.quietLine) return undefined;
  const isNews = !limit || (await claimOnce(core, `quiet-line/${limit.id}/${turn.person}`, limit.liftsAt));
  return isNews ? t('crisis.quietLine') : undefined;
}
