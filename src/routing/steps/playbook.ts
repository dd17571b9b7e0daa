import { LIMITS } from '../../domain/limits.js';
import { byRole, type Choice, inOrder, names, type Reading } from '../choice.js';

/** Someone who was in distress a moment ago, or is talking with one persona by name, is not handed on by a playbook. */
export function playbook({ guidance, hearing, tender, bids }: Reading): Choice | undefined {
  if (!guidance?.playbook || tender || hearing.audience !== 'cast' || hearing.address.everyone) return undefined;
  const { name, step, roles } = guidance.playbook;
  const personas = byRole(bids, roles).slice(0, LIMITS.speakers);
  if (personas.length === 0) return undefined;
  const which = guidance.arm === 'trial' ? 'a trial of the playbook' : 'the playbook';
  return {
    source: 'playbook',
    reason: `Step ${step} of ${which} "${name}" called for ${names(personas)}.`,
    speakers: inOrder(personas),
  };
}
