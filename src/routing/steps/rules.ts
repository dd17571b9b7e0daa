import type { Persona } from '../../domain/cast.js';
import { byRole, type Choice, inOrder, names, type Reading } from '../choice.js';
import { wasJustInCrisis } from '../situation.js';

function ruled(why: string, personas: Persona[]): Choice | undefined {
  if (personas.length === 0) return undefined;
  return { source: 'rule', reason: `${why}, so ${names(personas)} answered.`, speakers: inOrder(personas) };
}

export function rules({ cast, course, said, signals, hearing, bids }: Reading): Choice | undefined {
  const partner = bids.find(({ persona }) => persona.id === hearing.partners[0])?.persona;
  const oneOf = (roles: string[]): Persona[] =>
    bids
      .map(({ persona }) => persona)
      .filter(({ role }) => roles.includes(role))
      .slice(0, 1);
  const best = bids.slice(0, 1).map(({ persona }) => persona);

  if (partner && wasJustInCrisis(course, said.author.id)) {
    return ruled('Someone spoke of danger a moment ago, and the same voice stays with them', [partner]);
  }
  if (signals.distress) {
    // Someone who opens up is not handed to a stranger, where they have been talking to one persona by name.
    const staying = partner && (hearing.audience === 'follow-up' || cast.rules.distress.includes(partner.role));
    const chosen = staying ? [partner] : oneOf(cast.rules.distress);
    return ruled('That sounded hard, and called for a gentle voice', chosen.length > 0 ? chosen : best);
  }
  if (signals.confusion) {
    const explainers = [...byRole(bids, cast.rules.confusion), ...(partner ? [partner] : best)];
    return ruled('That sounded confused, and one voice is clearer', explainers.slice(0, 1));
  }
  if (signals.commitment) return ruled('That was a commitment', byRole(bids, cast.rules.commitment).slice(0, 2));
  if (signals.celebration && !signals.seeksAdvice && hearing.audience === 'cast') {
    return ruled('That was good news', oneOf(cast.rules.celebration));
  }
  return undefined;
}
