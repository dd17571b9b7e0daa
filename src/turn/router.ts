import { z } from 'zod';
import { findPersona } from '../cast/names.js';
import type { History, TurnContext } from '../core/turn.js';
import type { Cast } from '../domain/cast.js';
import type { Decision } from '../domain/decision.js';
import { FORMATS } from '../domain/decision.js';
import type { Message } from '../domain/message.js';
import { SECOND } from '../domain/time.js';
import type { ModelRequest } from '../ports/model.js';
import { withheldAmong } from '../privacy/withheld.js';
import type { RankedInput } from '../routing/input.js';
import type { Verdict } from '../routing/verdict.js';
import { jsonIn } from '../text/json.js';
import { routerPrompt } from './router-prompt.js';

export const ROUTER_DEADLINE = 4 * SECOND;
const ANSWER_TOKENS = 150;
const LONGEST_ANSWER = 4000;

function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

const Flag = optional(z.boolean().or(z.stringbool()));
const Names = optional(z.array(z.string()).or(z.string().transform((one) => [one])));

/** A key with a value that makes no sense counts as left out. */
const Answer = z.object({
  speakers: Names,
  danger: Flag,
  distress: Flag,
  fine: Flag,
  matter: Flag,
  format: optional(z.enum(FORMATS)),
  hushed: Names,
  language: optional(
    z
      .string()
      .regex(/^[a-z]{2,3}\b/i)
      .transform((tag) => tag.toLowerCase().replace(/[-_\s].*/s, '')),
  ),
});

/** Undefined if the answer settles neither who speaks nor danger. JSON is used wherever it stands in the text. */
export function readVerdict(text: string, cast: Cast): Verdict | undefined {
  const answer = Answer.safeParse(jsonIn(text.slice(0, LONGEST_ANSWER))).data;
  if (!answer) return undefined;
  const idsOf = (names: string[] | undefined): string[] | undefined => {
    const ids = names?.flatMap((name) => findPersona(cast, name)?.id ?? []);
    // A list of strangers is a mistake, and no call for silence.
    return ids?.length === 0 && names?.length !== 0 ? undefined : ids;
  };
  const verdict = { ...answer, speakers: idsOf(answer.speakers), hushed: idsOf(answer.hushed) };
  return verdict.speakers === undefined && verdict.danger === undefined ? undefined : verdict;
}

export function routerRequest(...parts: Parameters<typeof routerPrompt>): ModelRequest {
  return { purpose: 'route', messages: routerPrompt(...parts), maxTokens: ANSWER_TOKENS, json: true };
}

/** Whether to join in depends on whether someone else has answered meanwhile. */
async function saidSince(context: TurnContext): Promise<Message[]> {
  const { addressee, queued, gap } = context;
  const overheard = addressee.kind === 'overheard' ? queued.filter(({ storedAt }) => storedAt > gap) : [];
  const withheld = await withheldAmong(context, { overheard, current: [], earlier: [], fetched: [] });
  return overheard.filter(({ id }) => !withheld.has(id));
}

/** The one call that settles what the rules could not. Undefined if it fails or is late. */
export async function askRouter(
  context: TurnContext,
  { ranked, guess, turn }: { ranked: RankedInput; guess: Decision; turn: string },
  reading: Promise<History>,
): Promise<Verdict | undefined> {
  const { core, lease, space, member } = context;
  const choosing = guess.doubts.includes('choice');
  const [history, later, { contextTokens }, ...fromFeatures] = await Promise.all([
    reading,
    saidSince(context),
    core.model.abilities({ purpose: 'route' }),
    ...core.features.map((feature) => (choosing ? feature.routerPrompt?.(context, ranked) : undefined)),
  ]);
  const request = routerRequest(ranked, guess, { ...history, later, background: fromFeatures.join(''), contextTokens });
  const payer = { space: space.id, person: member.person, turn };
  const answer = await core.gate.askWithin(ROUTER_DEADLINE, payer, { ...request, signal: lease.signal });
  const verdict = answer && readVerdict(answer.text, ranked.cast);
  if (verdict) return verdict;

  const cause = answer ? 'gave no usable answer' : `failed, or took over ${ROUTER_DEADLINE / SECOND} s`;
  core.monitor.event('routerFailed', { turn, cause });
  core.monitor.alert('router', `The router model ${cause}, so the rules' guesses stand. Check COTERIE_ROUTER_MODEL.`);
  return undefined;
}
