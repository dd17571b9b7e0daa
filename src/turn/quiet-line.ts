import type { PlannedTurn } from '../core/turn.js';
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
