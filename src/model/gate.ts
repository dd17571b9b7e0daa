import { ModelError, messageOf } from '../domain/errors.js';
import type { AudioModels, Speech, SpeechRequest, Transcription, TranscriptionRequest } from '../ports/audio.js';
import type { Completion, Model, ModelRequest } from '../ports/model.js';
import { claimOnce } from '../store/bookkeeping.js';
import { loadSpace } from '../store/spaces.js';
import type { Services } from '../store/store.js';
import { accountsFor, allowancesOf, LimitError } from './limits.js';
import { createSlots } from './slots.js';
import { type Charge, spendingOf } from './spending.js';
import { ALL_SPACES, countTokens, nextReset, tokensOn, whenReset } from './usage.js';

const ALERT_AT = 0.8;
/** Set aside for a recording until its length is known: about a minute's worth. */
const TRANSCRIPTION_TOKENS = 1000;

/** Whom a call is made for, and so who pays. */
export interface Payer {
  space: string;
  person: string;
  turn?: string;
  /** The id of the persona whose reply it is. */
  persona?: string;
}

/** The only way to the models. Each call waits for a slot, must fit the budgets, and is charged and logged. */
export interface Gate {
  /** Throws a `ModelError`, whose fault is `limit` if a budget has no room. */
  ask(payer: Payer, request: ModelRequest): Promise<Completion>;
  /** For an answer that is only worth having soon. Undefined if the call is refused, fails or is late. */
  askWithin(ms: number, payer: Payer, request: ModelRequest): Promise<Completion | undefined>;
  /** These two are there if their model is set, and fail as `ask` does. */
  transcribe?(payer: Payer, request: TranscriptionRequest): Promise<Transcription>;
  speak?(payer: Payer, request: SpeechRequest): Promise<Speech>;
  /** Waits until what has been spent is in the store. */
  flush(): Promise<void>;
}

type Purpose = ModelRequest['purpose'] | 'transcription' | 'speech';

/** A call as the budgets see it. */
interface Expense {
  purpose: Purpose;
  /** In tokens. */
  most: number;
  metered: boolean;
}

const AWAITED: Purpose[] = ['reply', 'route', 'transcription'];

function promptTokens({ messages }: ModelRequest): number {
  return Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / 4);
}

/** A provider bills for a prompt that it has begun on, whether or not the answer is used. */
function wasBilled(error: unknown): boolean {
  return !(error instanceof ModelError) || error.fault === 'timeout' || error.fault === 'empty';
}

export function createGate(parts: Services & { model: Model; audio?: AudioModels }, concurrency: number): Gate {
  const { store, policy, clock, monitor, model, audio: { transcribe, speak } = {} } = parts;
  const slots = createSlots(concurrency);
  /** What this process may be spending that the store does not show yet. */
  const reservations = new Set<{ accounts: string[]; tokens: number }>();
  const charges = new Set<Promise<void>>();

  /** Reserves room for a call, and returns what charges it. */
  async function admit({ space, person, persona }: Payer, expense: Expense): Promise<(spent: Charge) => void> {
    const { purpose, most } = expense;
    // A call that ends while the counts are being read may be in neither, so the earlier reservations count too.
    const earlier = [...reservations];
    const allowances = await allowancesOf({ ...parts, model: expense }, await loadSpace(store, space), person);
    const underWay = [...new Set([...earlier, ...reservations])];
    const reserved = (account: string): number =>
      underWay.reduce((sum, { accounts, tokens }) => sum + (accounts.includes(account) ? tokens : 0), 0);

    // Someone who is waiting gets what is left of a budget. Background work must fit in it whole.
    const needed = AWAITED.includes(purpose) ? 1 : most;
    const spent = allowances.find(({ account, used, cap }) => used + reserved(account) + needed > Math.ceil(cap));
    if (spent) throw new LimitError(spent.reason);

    const reservation = { accounts: accountsFor(expense, space, person), tokens: most };
    reservations.add(reservation);
    return (spent) => {
      reservation.tokens = spent.tokens;
      // Nobody waits for the bookkeeping.
      const charging = charge(reservation.accounts, spent.tokens, spendingOf(spent, purpose, persona))
        .catch((error) => monitor.event('dependencyDown', { cause: messageOf(error) }))
        .finally(() => charges.delete(charging));
      charges.add(charging);
      void charging.then(() => reservations.delete(reservation));
    };
  }

  async function charge(accounts: string[], tokens: number, spending: Record<string, number>): Promise<void> {
    if (tokens === 0) return;
    const now = clock.now();
    await countTokens(store, accounts, tokens, now, spending);
    const ceiling = policy.dailyTokens;
    if (ceiling === null || !accounts.includes(ALL_SPACES)) return;
    const [used = 0] = await tokensOn(store, ALL_SPACES, [now]);
    if (used < ALERT_AT * ceiling || !(await claimOnce(parts, `nearly-spent/${ceiling}`, nextReset(now)))) return;
    monitor.alert(
      'budget-nearly-spent',
      `Over 80% of COTERIE_DAILY_TOKENS is spent: ${used.toLocaleString('en')} of ${ceiling.toLocaleString('en')}. It resets ${whenReset(now)}.`,
    );
  }

  /** For a call that gave no usage, because it was stopped or failed. */
  async function estimate(request: ModelRequest, written: string): Promise<Charge> {
    const { price } = await model.abilities(request);
    const [prompt, answer] = [promptTokens(request), Math.ceil(written.length / 4)];
    return { tokens: prompt + answer, cost: price && prompt * price.prompt + answer * price.answer };
  }

  async function call(payer: Payer, request: ModelRequest): Promise<Completion> {
    const about = { turn: payer.turn, purpose: request.purpose };
    const most = promptTokens(request) + request.maxTokens;
    const settle = await admit(payer, { purpose: request.purpose, most, metered: model.metered });
    const startedAt = performance.now();
    let spent: Charge = { tokens: 0 };
    let sent = false;
    let written = '';
    const onText = (text: string): void => {
      written = text;
      request.onText?.(text);
    };
    try {
      request.signal?.throwIfAborted();
      sent = true;
      const completion = await model.complete(request.onText ? { ...request, onText } : request);
      const { tokens, usage } = completion;
      spent = { tokens, cost: usage.cost };
      monitor.event('modelCalled', { ...about, tokens, ms: Math.round(performance.now() - startedAt) });
      return completion;
    } catch (error) {
      if (written || (sent && wasBilled(error))) spent = await estimate(request, written);
      if (error instanceof ModelError) {
        monitor.event('modelFailed', { ...about, fault: error.fault });
        monitor.alert(`model-${error.fault}`, error.message);
      }
      throw error;
    } finally {
      settle(spent);
    }
  }

  /** Audio counts toward the ceiling even beside the built-in model. `call` returns what it spent, if it knows. */
  function callAudio<Result extends object>(
    payer: Payer,
    { purpose, most, signal }: Omit<Expense, 'metered'> & { signal: AbortSignal },
    call: () => Promise<Result & { tokens?: number }>,
  ): Promise<Result> {
    const about = { turn: payer.turn, purpose };
    return slots.run(payer.space, signal, async () => {
      const settle = await admit(payer, { purpose, most, metered: true });
      const startedAt = performance.now();
      let tokens = 0;
      try {
        const result = await call();
        tokens = result.tokens ?? most;
        monitor.event('modelCalled', { ...about, tokens, ms: Math.round(performance.now() - startedAt) });
        return result;
      } catch (error) {
        if (wasBilled(error)) tokens = most;
        if (error instanceof ModelError) {
          monitor.event('modelFailed', { ...about, fault: error.fault });
          monitor.alert(`${purpose}-${error.fault}`, error.message);
        }
        throw error;
      } finally {
        settle({ tokens });
      }
    });
  }

  const ask: Gate['ask'] = (payer, request) => slots.run(payer.space, request.signal, () => call(payer, request));

  return {
    ask,
    async askWithin(ms, payer, request) {
      const deadline = AbortSignal.timeout(ms);
      const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
      try {
        return await ask(payer, { ...request, signal });
      } catch (error) {
        if (error instanceof ModelError || deadline.aborted) return undefined;
        throw error;
      }
    },
    transcribe:
      transcribe &&
      ((payer, request) =>
        callAudio(payer, { ...request, purpose: 'transcription', most: TRANSCRIPTION_TOKENS }, () =>
          transcribe(request),
        )),
    // Providers charge about as much for a character of speech as for a token of a reply.
    speak:
      speak &&
      ((payer, request) =>
        callAudio(payer, { ...request, purpose: 'speech', most: request.text.length }, () => speak(request))),
    flush: async () => void (await Promise.all(charges)),
  };
}
