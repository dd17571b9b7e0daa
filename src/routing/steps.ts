import type { Persona } from '../domain/cast.js';
import { QUIET_TURNS } from '../domain/channel.js';
import type { Speaker } from '../domain/decision.js';
import { LIMITS } from '../domain/limits.js';
import { excessShare } from './bids.js';
import type { Bid, Choice, RankedInput } from './input.js';
import { byRole, inOrder, isBrief, listNames, silence, wasJustInCrisis } from './input.js';

/** Muting and "not you" give way here if they would leave nobody to answer. */
export function crisis({ cast, signals, addressee, bids }: RankedInput): Choice | undefined {
  if (!signals.crisis) return undefined;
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

const ROUNDS = 2;

export function roundtable({ said, bids }: RankedInput): Choice | undefined {
  if (said.request?.kind !== 'roundtable' || bids.length < 2) return undefined;
  const panel = bids.slice(0, LIMITS.speakers).map(({ persona }) => persona);
  const speakers = Array.from({ length: ROUNDS }, () => panel)
    .flat()
    .map(({ id }, place): Speaker => ({ persona: id, part: place === 0 ? 'lead' : 'debate' }));
  return {
    source: 'command',
    reason: `A roundtable was called, and ${listNames(panel)} fit the topic best.`,
    speakers,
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
  const addressed = addressee.address.addressed.flatMap((id) => cast.personas.filter((persona) => persona.id === id));
  const asked = addressed.filter(({ muted }) => !muted).slice(0, LIMITS.speakers);
  const [first] = asked;
  if (!first) return silence(source, `An admin has muted or removed ${listNames(addressed) || 'that persona'}.`);

  const speakers: Speaker[] = asked.map(({ id }) => ({ persona: id, part: 'asked' }));
  const reason = `${listNames(asked)} ${asked.length > 1 ? 'were' : 'was'} ${said.request ? 'asked by a command' : 'spoken to'}.`;
  const extra = asked.length === 1 ? whoChimesIn(input, first) : undefined;
  if (!extra) return { source, reason, speakers };
  return {
    source,
    reason: `${reason} ${extra.name} knows the subject, and chimed in.`,
    speakers: [...speakers, { persona: extra.id, part: 'chime' }],
  };
}

/** The score that it takes to speak unasked, what is added to it while people talk, and what a message adds to a bid. */
const INTEREST = { toSpeak: 0.7, whilePeopleTalk: 0.2, question: 0.2, advice: 0.2, distress: 0.6 };
/** With less fit than this, advice is wanted on something that the cast knows little about. */
const EXPERT_FIT = 0.52;
const RECENT_AUTHORS = 4;

function volunteer(persona: Persona, reason: string): Choice {
  return { source: 'bid', reason, speakers: [{ persona: persona.id, part: 'volunteer' }] };
}

function reactionTo({ settings, signals, tender }: RankedInput): string | undefined {
  if (!settings.flags.reactions || tender) return undefined;
  if (signals.celebration) return '🎉';
  return signals.commitment ? '💪' : undefined;
}

/** "Why?", straight after a persona spoke up, from the person it spoke to. */
function volunteerAskedBack({ room, said, signals, bids }: RankedInput): Persona | undefined {
  const straightAfter = room.sinceUnasked === 0 && room.recentAuthors.at(-1) === said.author.id;
  if (!straightAfter || !signals.question || !isBrief(said.text)) return undefined;
  return bids.find(({ persona }) => persona.id === room.recentSpeakers.at(-1))?.persona;
}

/** In `open` mode: whether anyone has enough to add to speak unasked. */
export function overheard(input: RankedInput): Choice | undefined {
  const { addressee, room, said, signals, bids } = input;
  if (addressee.kind !== 'overheard') return undefined;
  const questioned = volunteerAskedBack(input);
  if (questioned) return volunteer(questioned, `That followed on from what ${questioned.name} had just said.`);

  const holdBack = (reason: string): Choice => ({ ...silence('bid', reason), reaction: reactionTo(input) });
  if (room.sinceUnasked < QUIET_TURNS)
    return holdBack('The cast spoke up a moment ago, and is leaving room for people.');

  const [best] = bids;
  const peopleTalking = room.recentAuthors.slice(-RECENT_AUTHORS).some((author) => author !== said.author.id);
  // "What do you think?" is put to whoever was speaking, and opens no subject.
  const asks = signals.seeksAdvice || (signals.question && !isBrief(said.text));
  const adviceOnTopic = signals.seeksAdvice && (signals.category !== null || (best?.fit ?? 0) >= EXPERT_FIT);
  const interest =
    (best?.score ?? 0) +
    INTEREST.question * Number(asks) +
    INTEREST.advice * Number(adviceOnTopic) +
    INTEREST.distress * Number(signals.distress);
  if (!best || interest < INTEREST.toSpeak) return holdBack('Nobody had enough to add.');
  if (peopleTalking && interest < INTEREST.toSpeak + INTEREST.whilePeopleTalk) {
    return holdBack('People are talking to each other, and nobody had enough to add to interrupt.');
  }
  return volunteer(best.persona, `${best.persona.name} had something to add.`);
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
  if (signals.distress) {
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

/** Where the cast answers everything, only a message that responds to the last reply stays with its persona. */
function continuesLastReply({ said, signals, bids, room, settings }: RankedInput, partner: string): boolean {
  if (bids.some(({ persona, fit }) => persona.id !== partner && fit >= NEW_SUBJECT_FIT)) return false;
  if (signals.pushback || (isBrief(said.text) && signals.question)) return true;
  return isBrief(said.text) && !(settings.flags.balance && excessShare(room.recentSpeakers, partner) > 0);
}

export function followUp(input: RankedInput): Choice | undefined {
  const { addressee, bids } = input;
  const partner = addressee.partners.flatMap((id) => bids.filter(({ persona }) => persona.id === id))[0]?.persona;
  if (!partner || addressee.address.everyone) return undefined;
  if (addressee.kind !== 'follow-up' && !continuesLastReply(input, partner.id)) return undefined;
  return {
    source: 'follow-up',
    reason: `That followed on from what ${partner.name} had just said.`,
    speakers: inOrder([partner]),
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

export function auction(input: RankedInput): Choice {
  const { bids, signals, settings, hasRouter } = input;
  const [best, runnerUp] = bids;
  if (!best) return silence('bid', 'Everyone who could have answered is muted, or was asked not to.');

  const personas = panel(input, best).map(({ persona }) => persona);
  // Either persona can listen to a story. It is worth a model call only when the person wants an answer.
  const wantsAnswer = signals.question || signals.seeksAdvice;
  const close = personas.length === 1 && runnerUp !== undefined && best.score - runnerUp.score < CLEAR_LEAD;
  const why = best.fit >= TOPICAL_FIT ? 'fit the subject best' : 'suited this point in the conversation best';
  return {
    source: 'bid',
    reason: `${listNames(personas)} ${why}.`,
    speakers: inOrder(personas),
    needsModel: close && wantsAnswer && hasRouter && settings.flags.router,
  };
}
