// One request, from its first attempt to its answer.

import type OpenAI from 'openai';
import { ModelError } from '../../domain/errors.js';
import type { Completion, ModelRequest, Price, Usage } from '../../ports/model.js';
import { adapt, afterReasoning, isBadGeneration, mayBeTheImages } from './dialect.js';
import { OutOfTokensError } from './endpoint.js';
import { promptSize } from './fit.js';
import type { Profile } from './profile.js';
import { requestBody, withoutImages } from './request.js';
import { type ModelResponse, readResponse, wordsSoFar } from './response.js';
import { readBody } from './stream.js';

/** What a cached token of a prompt costs beside another, where no price tells. Providers charge from a tenth to a half. */
const CACHED_SHARE = 0.25;

/** What lasts from one attempt to the next. */
interface Exchange {
  profile: Profile;
  request: ModelRequest;
  attempts: number;
  /** Of every answer, the ones that were not used included. */
  spent: Usage[];
}

interface Attempt {
  client: OpenAI;
  signal: AbortSignal;
  heard(): void;
}

function cachedShare(price: Price | undefined): number {
  return price?.prompt && price.cached !== undefined ? Math.min(1, price.cached / price.prompt) : CACHED_SHARE;
}

export function billOf(spent: Usage[], price: Price | undefined): Pick<Completion, 'usage' | 'tokens'> {
  const sum = (of: (usage: Usage) => number): number => spent.reduce((total, usage) => total + of(usage), 0);
  const input = ({ prompt, cached }: Usage): number => prompt - cached * (1 - cachedShare(price));
  const cost = sum(
    (each) => each.cost ?? (price ? input(each) * price.prompt + each.answer * price.answer : Number.NaN),
  );
  const usage: Usage = {
    prompt: sum(({ prompt }) => prompt),
    cached: sum(({ cached }) => cached),
    answer: sum(({ answer }) => answer),
    cost: Number.isNaN(cost) ? undefined : cost,
  };
  return { usage, tokens: Math.round(sum(input) + usage.answer) };
}

/** Adapts the request to each refusal. It ends, since each round drops a feature, shrinks the window or, once, adds room for reasoning. */
async function negotiate(exchange: Exchange, { client, signal, heard }: Attempt): Promise<ModelResponse> {
  const { profile } = exchange;
  let { dialect } = profile;
  let shown = '';
  for (;;) {
    const { request } = exchange;
    const window = Math.min(profile.abilities.contextTokens, dialect.window ?? Infinity);
    const body = requestBody(profile.name, request, dialect, window);
    try {
      const response = await client.chat.completions.create(body, { signal }).asResponse();
      const whole = await readBody(response, (content) => {
        heard();
        const words = wordsSoFar(content, request, dialect.beginsInThought);
        if (words !== shown) request.onText?.(words);
        shown = words;
      });
      const answer = readResponse(whole, request);
      exchange.spent.push(answer.usage);
      const reasoned = answer.reasoned || (answer.cutOff && !answer.text);
      const spentOnReasoning = !dialect.reasons && answer.cutOff && reasoned;
      if (reasoned) dialect = afterReasoning(dialect, profile.endpoint.hosted);
      dialect = { ...dialect, beginsInThought: answer.beganInThought || (dialect.beginsInThought && answer.cutOff) };
      // Kept only once it has worked, so that a misread error cannot switch a feature off for good.
      profile.learn(dialect);
      if (!spentOnReasoning) return answer;
    } catch (error) {
      const botched = isBadGeneration(body, error);
      const next = botched ? undefined : adapt(dialect, body, error, promptSize(request) + request.maxTokens);
      if (next) dialect = next;
      else if (botched) exchange.request = { ...request, tools: undefined, json: false };
      else if (mayBeTheImages(body, error, exchange.attempts === 1)) exchange.request = withoutImages(request);
      else throw error;
    }
  }
}

function failureOf({ name, endpoint }: Profile, { refused, cutOff }: ModelResponse): ModelError {
  const who = `"${name}" at ${endpoint.host}`;
  if (refused) return new ModelError('request', `${who} declined to answer. If it often does, choose another model.`);
  if (cutOff) {
    return new OutOfTokensError(
      'empty',
      `${who} spent all of its tokens on reasoning. Give it a larger window, or choose a model that reasons less.`,
    );
  }
  return new ModelError(
    'empty',
    `${who} gave an empty answer. Check that it is a chat model, and that OPENAI_BASE_URL is an OpenAI-compatible API.`,
  );
}

export function exchangeWith(profile: Profile, request: ModelRequest): Promise<Completion> {
  const exchange: Exchange = { profile, request, attempts: 0, spent: [] };
  const attempt = async (client: OpenAI, signal: AbortSignal, heard: () => void): Promise<Completion> => {
    exchange.attempts++;
    const answer = await negotiate(exchange, { client, signal, heard });
    const { text, toolCalls, cutOff } = answer;
    if (!text && toolCalls.length === 0) throw failureOf(profile, answer);
    return { text, toolCalls, cutOff, ...billOf(exchange.spent, profile.abilities.price) };
  };
  return profile.endpoint.call(profile.name, attempt, request.signal);
}
