import type { Persona } from '../domain/cast.js';
import type { Speaker } from '../domain/decision.js';
import { isAtLeast } from '../domain/decision.js';
import { LIMITS } from '../domain/limits.js';
import { concernsCast } from './addressee.js';
import { excessShare } from './bids.js';
import { inTurns } from './debate.js';
import { saysYou, speaksOfSelf } from './english/phrases.js';
import type { Bid, Choice, RankedInput } from './input.js';
import { byRole, inOrder, isBrief, listNames, personasOf, silence, wasJustInCrisis } from './input.js';

/** Muting and "not you" give way here if they would leave nobody to answer. */
export function crisis({ cast, signals, addressee, bids }: RankedInput): Choice | undefined {
  if (!isAtLeast(signals.danger, 'likely') || !concernsCast(addressee)) return undefined;
  const willing = bids.map(({ persona }) => persona).filter(({ safe }) => safe);
  const candidates = willing.length > 0 ? willing : cast.personas.filter(({ safe }) => safe);
  const persona =
    candidates.find(({ id }) => addressee.address.addressed.includes(id)) ??
    cast.rules.crisis.flatMap((role) => candidates.filter((candidate) => candidate.role === role))[0] ??
    candidates[0];
  if (!persona) return undefined;
  return {
    source: 'crisis',
    reason: `Someone may be in danger, so ${persona.name} answered calmly, with places to get help.`,
    speakers: inOrder([persona]),
  };
}

const CHIME = { turnsApart: 4, fit: 0.55, chance: 0.5 };

/** Rarely, someone else knows the subject better than the persona who was asked. */
function whoChimesIn(input: RankedInput, asked: Persona): Persona | undefined {
  const { settings, room, signals, tender, bids, said, random, guidance } = input;
  const welcome = settings.flags.chimes && settings.pacing === 'natural' && !said.request;
  if (!welcome || tender || signals.confusion || room.sinceChime < CHIME.turnsApart) return undefined;
  const { roles = [], avoidRoles = [] } = guidance?.playbook ?? {};
  const mayChime = (role: string): boolean => (roles.length > 0 ? roles.includes(role) : !avoidRoles.includes(role));
  const best = bids.find(({ persona }) => persona !== asked && mayChime(persona.role));
  if (!best || best.fit < Math.max(CHIME.fit, signals.topics[asked.id] ?? 0)) return undefined;
  return random() < CHIME.chance * best.persona.talkativeness ? best.persona : undefined;
}

export function address(input: RankedInput): Choice | undefined {
  const { cast, addressee, said } = input;
  if (addressee.kind !== 'personas') return undefined;
  const source = said.request ? 'command' : 'address';
  const addressed = personasOf(cast, addressee.address.addressed);
  const asked = addressed.filter(({ muted }) => !muted).slice(0, LIMITS.speakers);
  const [first] = asked;
  if (!first) return silence(source, `An admin has muted or removed ${listNames(addressed) || 'that persona'}.`);

  const speakers: Speaker[] = asked.map(({ id }) => ({ persona: id, part: 'asked' }));
  const reason = `${listNames(asked)} ${asked.length > 1 ? 'were' : 'was'} ${said.request ? 'asked by a command' : 'spoken to'}.`;
  // They may be meant to talk to each other, in words that the rules do not know.
  if (asked.length > 1) return { source, reason, speakers, doubt: said.request ? undefined : 'address' };
  const extra = whoChimesIn(input, first);
  if (!extra) return { source, reason, speakers };
  return {
    source,
    reason: `${reason} ${extra.name} knows the subject, and chimed in.`,
    speakers: [...speakers, { persona: extra.id, part: 'chime' }],
  };
}

/** "Shut up, Ben" wants no answer from anyone, unless it goes on to ask something. */
export function hush({ cast, addressee, said, signals }: RankedInput): Choice | undefined {
  const hushed = personasOf(cast, addressee.address.hushed);
  if (hushed.length === 0 || !isBrief(said.text) || signals.question || signals.seeksAdvice) return undefined;
  return silence('mode', `${listNames(hushed)} ${hushed.length > 1 ? 'were' : 'was'} told to be quiet.`);
}

function byRule(why: string, personas: Persona[]): Choice | undefined {
  if (personas.length === 0) return undefined;
  return { source: 'rule', reason: `${why}, so ${listNames(personas)} answered.`, speakers: inOrder(personas) };
}

export function rules({ cast, course, said, signals, addressee, bids }: RankedInput): Choice | undefined {
  const partner = bids.find(({ persona }) => persona.id === addressee.partners[0])?.persona;
  const oneOf = (roles: string[]): Persona[] =>
    bids
      .map(({ persona }) => persona)
      .filter(({ role }) => roles.includes(role))
      .slice(0, 1);
  const best = bids.slice(0, 1).map(({ persona }) => persona);

  if (partner && wasJustInCrisis(course, said.author.id)) {
    return byRule('Someone spoke of danger a moment ago, and the same voice stays with them', [partner]);
  }
  if (signals.distress || signals.crisis) {
    // Someone who opens up is not handed to a stranger, where they have been talking to one persona by name.
    const staying = partner && (addressee.kind === 'follow-up' || cast.rules.distress.includes(partner.role));
    const chosen = staying ? [partner] : oneOf(cast.rules.distress);
    return byRule('That sounded hard, and called for a gentle voice', chosen.length > 0 ? chosen : best);
  }
  if (signals.confusion) {
    const explainers = [...byRole(bids, cast.rules.confusion), ...(partner ? [partner] : best)];
    return byRule('That sounded confused, and one voice is clearer', explainers.slice(0, 1));
  }
  if (signals.commitment) return byRule('That was a commitment', byRole(bids, cast.rules.commitment).slice(0, 2));
  if (signals.celebration && !signals.seeksAdvice && addressee.kind === 'cast') {
    return byRule('That was good news', oneOf(cast.rules.celebration));
  }
  return undefined;
}

const PREFERRED = {
  favourite: (name: string): string => `${name} is this person's favourite.`,
  leaning: (name: string): string => `This person has seemed to like hearing from ${name}.`,
  change: (name: string): string => `The last answer did not go down well, so ${name} had a turn.`,
};

/** A person's own preference outweighs balance, and any playbook. */
export function preference({ guidance, addressee, bids }: RankedInput): Choice | undefined {
  const wanted = guidance?.personal?.speaker;
  const persona = bids.find((bid) => bid.persona.id === wanted?.persona)?.persona;
  if (!wanted || !persona || addressee.kind !== 'cast' || addressee.address.everyone) return undefined;
  return { source: 'preference', reason: PREFERRED[wanted.because](persona.name), speakers: inOrder([persona]) };
}

/** Someone who is talking with one persona by name is not handed on. Just after distress, one safe voice answers. */
export function playbook({ guidance, addressee, tender, bids }: RankedInput): Choice | undefined {
  if (!guidance?.playbook || addressee.kind !== 'cast' || addressee.address.everyone) return undefined;
  const { name, step, roles } = guidance.playbook;
  const personas = byRole(bids, roles).slice(0, tender ? 1 : LIMITS.speakers);
  if (personas.length === 0) return undefined;
  const which = guidance.arm === 'trial' ? 'a trial of the playbook' : 'the playbook';
  return {
    source: 'playbook',
    reason: `Step ${step} of ${which} "${name}" called for ${listNames(personas)}.`,
    speakers: inOrder(personas),
  };
}

const NEW_SUBJECT_FIT = 0.45;
/** "ur such a buzzkill": a remark this short that says "you" is for whoever has just spoken. */
const LONGEST_RETORT = 60;

/** Where the cast answers everything, only a message that responds to the last reply stays with its persona. */
function continuesLastReply({ said, signals, bids, room, settings }: RankedInput, partner: string): boolean {
  if (bids.some(({ persona, fit }) => persona.id !== partner && fit >= NEW_SUBJECT_FIT)) return false;
  if (signals.pushback || (isBrief(said.text) && signals.question)) return true;
  return isBrief(said.text) && !(settings.flags.balance && excessShare(room.recentSpeakers, partner) > 0);
}

export function followUp(input: RankedInput): Choice | undefined {
  const { addressee, said, bids } = input;
  const partner = addressee.partners.flatMap((id) => bids.filter(({ persona }) => persona.id === id))[0]?.persona;
  if (!partner || addressee.address.everyone) return undefined;
  const continues = addressee.kind === 'follow-up' || continuesLastReply(input, partner.id);
  if (!continues && !(said.text.length <= LONGEST_RETORT && saysYou(said.text))) return undefined;
  return {
    source: 'follow-up',
    reason: `That followed on from what ${partner.name} had just said.`,
    speakers: inOrder([partner]),
    doubt: continues ? undefined : 'address',
  };
}

/** A lead smaller than this is a close call. */
const CLEAR_LEAD = 0.03;
/** A runner-up speaks too when the subject is theirs as well. */
const SECOND = { fit: 0.55, behindBy: 0.15 };
/** From this fit, `/why` says that the subject decided. */
const TOPICAL_FIT = 0.4;

function panel({ addressee, course, tender, said, bids }: RankedInput, best: Bid): Bid[] {
  if (tender) return [best];
  if (addressee.address.everyone) return bids.slice(0, LIMITS.speakers);
  if (isBrief(said.text) || course.style === 'guided-discovery') return [best];
  if (course.style === 'brainstorm') return bids.slice(0, 2);
  return bids
    .slice(0, 2)
    .filter((bid) => bid === best || (bid.fit >= SECOND.fit && best.score - bid.score <= SECOND.behindBy));
}

const DEPTH = { middle: 3, deep: 7 };

/** Of bids that are too close to call, how well the cast knows the person picks one. */
function breakTie({ cast, bond }: RankedInput, tied: Bid[]): Persona | undefined {
  const depth = bond.depth >= DEPTH.deep ? 'deep' : bond.depth >= DEPTH.middle ? 'middle' : 'shallow';
  return byRole(tied, cast.rules.fallback[depth])[0];
}

export function auction(input: RankedInput): Choice {
  const { bids, signals, addressee, said, tender } = input;
  const [best] = bids;
  if (!best) return silence('bid', 'Everyone who could have answered is muted, or was asked not to.');
  if (addressee.address.each && !tender) {
    const everyone = inTurns(
      'each',
      bids.map(({ persona }) => persona),
    );
    return { source: 'bid', reason: 'Each of them was asked.', doubt: 'address', ...everyone };
  }

  const chosen = panel(input, best).map(({ persona }) => persona);
  const tied = bids.filter(({ score }) => best.score - score < CLEAR_LEAD);
  // Either persona can listen to a story. It is worth a model call only when the person wants an answer.
  const close = chosen.length === 1 && tied.length > 1 && (signals.question || signals.seeksAdvice);
  const personas = close ? [breakTie(input, tied) ?? best.persona] : chosen;
  // Bids mean little in another language, or for a few words that may answer the last reply.
  const blind = signals.unreadable || (addressee.partners.length > 0 && isBrief(said.text));
  const mayWound = personas.some(({ safe }) => !safe) && speaksOfSelf(said.text);
  const why = best.fit >= TOPICAL_FIT ? 'fit the subject best' : 'suited this point in the conversation best';
  return {
    source: 'bid',
    reason: `${listNames(personas)} ${why}.`,
    speakers: inOrder(personas),
    doubt: close || blind || mayWound || addressee.address.everyone ? 'choice' : undefined,
  };
}
