import { excessShare } from '../bids.js';
import { type Choice, inOrder, type Reading } from '../choice.js';
import { isBrief } from '../cues.js';

const NEW_SUBJECT_FIT = 0.45;

/** Where the cast answers everything, only a message that leans on the last reply stays with its persona. */
function leansOnLastReply({ said, signals, bids, room, conduct }: Reading, partner: string): boolean {
  if (bids.some(({ persona, fit }) => persona.id !== partner && fit >= NEW_SUBJECT_FIT)) return false;
  if (signals.pushback || (isBrief(said.text) && signals.question)) return true;
  return isBrief(said.text) && !(conduct.flags.balance && excessShare(room.recentSpeakers, partner) > 0);
}

export function followUp(reading: Reading): Choice | undefined {
  const { hearing, bids } = reading;
  const partner = hearing.partners.flatMap((id) => bids.filter(({ persona }) => persona.id === id))[0]?.persona;
  if (!partner || hearing.address.everyone) return undefined;
  if (hearing.audience !== 'follow-up' && !leansOnLastReply(reading, partner.id)) return undefined;
  return {
    source: 'follow-up',
    reason: `That followed on from what ${partner.name} had just said.`,
    speakers: inOrder([partner]),
  };
}
