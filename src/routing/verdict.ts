import { z } from 'zod';
import { type Persona, TONES, type Tone } from '../domain/cast.js';
import type { Decision } from '../domain/decision.js';
import { LIMITS } from '../domain/limits.js';
import { jsonIn } from '../text/json.js';
import { byRole, inOrder, names, type Reading } from './choice.js';

const DEPTH = { middle: 3, deep: 7 };
const LONGEST_ANSWER = 4000;

const Answer = z.object({
  speakers: z.array(z.string()).or(z.string().transform((one) => [one])),
  tone: z.enum(TONES).optional().catch(undefined),
});

function words(text: string): string {
  return ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
}

/** The one persona that a piece of text names, by id or by name, however it is dressed. */
function soleNamed(text: string, personas: readonly Persona[]): Persona[] {
  const haystack = words(text);
  const named = personas.filter(({ id, name }) => haystack.includes(words(id)) || haystack.includes(words(name)));
  return named.length === 1 ? named : [];
}

/**
 * The router's answer as a decision. JSON is used wherever it stands in the text; anything else, such as prose or
 * cut-off JSON, only if it names exactly one persona.
 */
export function withVerdict(decision: Decision, reading: Reading, answer: string): Decision | undefined {
  const text = answer.slice(0, LONGEST_ANSWER);
  const parsed = Answer.safeParse(jsonIn(text)).data;
  const named = (parsed?.speakers ?? [text]).flatMap((piece) => soleNamed(piece, reading.cast.personas));
  const allowed = [...new Set(named)].filter((persona) => reading.bids.some((bid) => bid.persona === persona));
  const personas = allowed.slice(0, reading.tender ? 1 : LIMITS.speakers - 1);
  if (personas.length === 0) return undefined;
  const isSet = decision.tone === 'gentle' || decision.guidance?.playbook?.tone;
  const tone: Tone = isSet ? decision.tone : (parsed?.tone ?? decision.tone);
  const reason = `It was a close call, and the router model chose ${names(personas)}.`;
  return { ...decision, source: 'model', reason, speakers: inOrder(personas), tone };
}

/** When the router fails, how well the cast knows the person decides. */
export function withFallback(decision: Decision, { cast, bond, bids }: Reading): Decision {
  const depth = bond.depth >= DEPTH.deep ? 'deep' : bond.depth >= DEPTH.middle ? 'middle' : 'shallow';
  const personas = [...byRole(bids, cast.rules.fallback[depth]), ...bids.map(({ persona }) => persona)].slice(0, 1);
  const reason = `It was a close call and the router model gave no answer, so ${names(personas)} answered, going by how well the cast knows this person.`;
  return { ...decision, source: 'fallback', reason, speakers: inOrder(personas) };
}
