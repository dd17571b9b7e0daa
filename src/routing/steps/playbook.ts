import { LIMITS } from '../../domain/limits.js';
import { byRole, type Choice, inOrder, names, type Reading } from '../choice.js';

/** Someone who is talking with one persona by name is not handed on. Just after distress, one safe voice answers. */
export function playbook({ guidance, hearing, tender, bids }: Reading): Choice | undefined {
  if (!guidance?.playbook || hearing.audience !== 'cast' || hearing.address.everyone) return undefined;
  const { name, step, roles } = guidance.playbook;
  const personas = byRole(bids, roles).slice(0, tender ? 1 : LIMITS.speakers);
  if (personas.length === 0) return undefined;
  const which = guidance.arm === 'trial' ? 'a trial of the playbook' : 'the playbook';
  return {
    source: 'playbook',
    reason: `Step ${step} of ${which} "${name}" called for ${names(personas)}.`,
    speakers: inOrder(personas),
  };
}
