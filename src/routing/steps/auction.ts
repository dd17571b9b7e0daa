import { LIMITS } from '../../domain/limits.js';
import type { Bid } from '../bids.js';
import { type Choice, inOrder, names, type Reading, silence } from '../choice.js';
import { isBrief } from '../cues.js';

/** A lead smaller than this is a close call. */
const CLEAR_LEAD = 0.03;
/** A runner-up speaks too when the subject is theirs as well. */
const SECOND = { fit: 0.55, behindBy: 0.15 };
const CLEARLY_THEIRS = 0.4;

function panel({ hearing, course, tender, said, bids }: Reading, best: Bid): Bid[] {
  if (tender) return [best];
  if (hearing.address.everyone) return bids.slice(0, LIMITS.speakers);
  if (isBrief(said.text) || course.style === 'guided-discovery') return [best];
  if (course.style === 'brainstorm') return bids.slice(0, 2);
  return bids
    .slice(0, 2)
    .filter((bid) => bid === best || (bid.fit >= SECOND.fit && best.score - bid.score <= SECOND.behindBy));
}

export function auction(reading: Reading): Choice {
  const { bids, signals, conduct, hasRouter } = reading;
  const [best, runnerUp] = bids;
  if (!best) return silence('bid', 'Everyone who could have answered is muted, or was asked not to.');

  const personas = panel(reading, best).map(({ persona }) => persona);
  // Either persona can listen to a story. It is worth a model call only when the person wants an answer.
  const wantsAnswer = signals.question || signals.seeksAdvice;
  const close = personas.length === 1 && runnerUp !== undefined && best.score - runnerUp.score < CLEAR_LEAD;
  const why = best.fit >= CLEARLY_THEIRS ? 'fit the subject best' : 'suited this point in the conversation best';
  return {
    source: 'bid',
    reason: `${names(personas)} ${why}.`,
    speakers: inOrder(personas),
    needsModel: close && wantsAnswer && hasRouter && conduct.flags.router,
  };
}
