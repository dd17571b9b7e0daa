import type { Persona } from '../../domain/cast.js';
import type { Speaker } from '../../domain/decision.js';
import { LIMITS } from '../../domain/limits.js';
import { type Choice, names, type Reading, silence } from '../choice.js';

const CHIME = { turnsApart: 4, fit: 0.55, chance: 0.5 };

/** Rarely, someone else knows the subject better than the persona who was asked. */
function chimer(reading: Reading, asked: Persona): Persona | undefined {
  const { conduct, room, signals, tender, bids, said, random, guidance } = reading;
  const welcome = conduct.flags.chimes && conduct.pacing === 'natural' && !said.request;
  if (!welcome || tender || signals.confusion || room.sinceChime < CHIME.turnsApart) return undefined;
  const { roles = [], avoidRoles = [] } = guidance?.playbook ?? {};
  const mayChime = (role: string): boolean => (roles.length > 0 ? roles.includes(role) : !avoidRoles.includes(role));
  const best = bids.find(({ persona }) => persona !== asked && mayChime(persona.role));
  if (!best || best.fit < Math.max(CHIME.fit, signals.topics[asked.id] ?? 0)) return undefined;
  return random() < CHIME.chance * best.persona.talkativeness ? best.persona : undefined;
}

export function address(reading: Reading): Choice | undefined {
  const { cast, hearing, said } = reading;
  if (hearing.audience !== 'personas') return undefined;
  const source = said.request ? 'command' : 'address';
  const addressed = hearing.address.addressed.flatMap((id) => cast.personas.filter((persona) => persona.id === id));
  const asked = addressed.filter(({ muted }) => !muted).slice(0, LIMITS.speakers);
  const [first] = asked;
  if (!first) return silence(source, `An admin has muted or removed ${names(addressed) || 'that persona'}.`);

  const speakers: Speaker[] = asked.map(({ id }) => ({ persona: id, part: 'asked' }));
  const reason = `${names(asked)} ${asked.length > 1 ? 'were' : 'was'} ${said.request ? 'asked by a command' : 'spoken to'}.`;
  const extra = asked.length === 1 ? chimer(reading, first) : undefined;
  if (!extra) return { source, reason, speakers };
  return {
    source,
    reason: `${reason} ${extra.name} knows the subject, and chimed in.`,
    speakers: [...speakers, { persona: extra.id, part: 'chime' }],
  };
}
