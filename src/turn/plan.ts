import type { Core } from '../core/core.js';
import type { History, PlannedTurn, TurnContext } from '../core/turn.js';
import type { Decision } from '../domain/decision.js';
import type { Turn } from '../domain/turn.js';
import { turnKey } from '../domain/turn.js';
import type { Limit } from '../model/limits.js';
import { claimCrisisReply, findLimit, reportLimit } from '../model/limits.js';
import { countTowardRate } from '../model/usage.js';
import { isOpenToRoles } from '../privacy/audience.js';
import type { Addressee } from '../routing/addressee.js';
import { concernsCast } from '../routing/addressee.js';
import { advance } from '../routing/advance.js';
import { rankPersonas } from '../routing/bids.js';
import { decide, readSignals } from '../routing/decide.js';
import type { RankedInput, RoutingInput } from '../routing/input.js';
import type { Verdict } from '../routing/verdict.js';
import { openAt } from '../store/conversations.js';
import { inEnglish } from '../text/messages.js';
import { learnRhythm } from './burst.js';
import { beginConversation, conversationAfter } from './conversation.js';
import { askRouter } from './router.js';

/** Ranks the cast for the message, as the rules read it or as the router corrected that. */
export type Ranking = (verdict?: Verdict) => Promise<RankedInput>;

/** Reads the message once, and has each feature load its adjustment. A dry run comes through here too. */
export async function readMessage(
  { signals: reader, features }: Pick<Core, 'signals' | 'features'>,
  input: RoutingInput,
  addressee: Addressee,
  context?: TurnContext,
): Promise<Ranking> {
  const [signals, ...adjustments] = await Promise.all([
    readSignals(reader, input, addressee),
    ...features.map((feature) => feature.beforeDecision?.(context)),
  ]);
  return async (verdict) => {
    let ranked = rankPersonas(input, addressee, signals, verdict);
    for (const adjust of adjustments) if (adjust) ranked = await adjust(ranked);
    return ranked;
  };
}

export interface Decided {
  ranked: RankedInput;
  decision: Decision;
}

/** The decision once the router has answered, or has failed to. */
export async function decideWith(verdict: Verdict | undefined, guess: Decided, rank: Ranking): Promise<Decided> {
  const ranked: RankedInput = verdict ? await rank(verdict) : { ...guess.ranked, verdict: 'failed' };
  return { ranked, decision: { ...decide(ranked), doubts: guess.decision.doubts, needsModel: true } };
}

/** Past a limit nobody speaks, except that a crisis gets the prepared text a few times. */
async function withinLimit({ core, space, member }: TurnContext, decision: Decision, limit: Limit): Promise<Decision> {
  reportLimit(core.monitor, limit, space.id);
  if (decision.source === 'crisis' && (await claimCrisisReply(core, space.id, member.person))) return decision;
  return {
    ...decision,
    source: 'limit',
    reason: limit.reason(inEnglish),
    speakers: [],
    format: null,
    prediction: null,
    predictionHit: null,
  };
}

/**
 * Talk that does not involve the cast belongs to no conversation, except where everything does. Nor does a message
 * that a limit stopped, or there would be no bound on what one person can have stored and read.
 */
function isInConversation({ settings }: TurnContext, { speakers, source }: Decision): boolean {
  return speakers.length > 0 || (settings.mode === 'dedicated' && source !== 'limit');
}

function isAboutCast(addressee: Addressee): boolean {
  const { mentioned, excluded, unsure } = addressee.address;
  return concernsCast(addressee) || mentioned.length + excluded.length + unsure.length > 0;
}

/** The turn that a decision makes, with the state that it will leave behind. */
function turnFor(context: TurnContext, { ranked, decision }: Decided): PlannedTurn {
  const { channel, space, member, burst, said, lastConversation: last } = context;
  const number = channel.turns + 1;
  const after = advance(context, ranked, decision);
  const open = openAt(last, burst[0].at);
  const turn: Turn = {
    id: turnKey(channel.id, number),
    space: space.id,
    channel: channel.id,
    number,
    conversation: isInConversation(context, decision) ? (open?.id ?? conversationAfter(channel.id, last).id) : null,
    person: member.person,
    messages: burst.map((message) => message.id),
    at: said.at,
    storedAt: context.startedAt,
    public: isOpenToRoles(channel.place),
    readersVersion: burst[0].readersVersion,
    answered: decision.speakers.length > 0,
    aboutCast: isAboutCast(context.addressee),
    cast: context.cast.id,
    decision,
    after: {
      ...after,
      bond: learnRhythm(after.bond, burst),
      roomRevision: channel.roomRevision,
      steeredAt: open?.steeredAt ?? 0,
    },
    outcomes: [],
  };
  return { ...context, turn, resumed: false };
}

/** Makes a decision final, which begins its conversation if that is new. */
async function settle(context: TurnContext, decided: Decided, limit?: Limit): Promise<PlannedTurn> {
  const { core, channel, cast, lastConversation: last, burst } = context;
  const planned = turnFor(context, decided);
  const { at } = burst[0];
  if (planned.turn.conversation && !openAt(last, at))
    await beginConversation(core, { place: channel.place, cast, at, last });
  return { ...planned, limit };
}

/** No model can be asked or can write, so a doubtful case gets the prepared text too. */
async function settleAtLimit(context: TurnContext, guess: Decided, rank: Ranking, limit: Limit): Promise<PlannedTurn> {
  const { speakers, signals } = guess.decision;
  if (speakers.length === 0) return settle(context, { ...guess, decision: { ...guess.decision, needsModel: false } });
  const ranked: RankedInput =
    signals.danger === 'doubtful' ? await rank({ danger: true }) : { ...guess.ranked, verdict: 'failed' };
  const decision = await withinLimit(context, { ...decide(ranked), needsModel: false }, limit);
  return settle(context, { ranked, decision }, speakers[0]?.part === 'volunteer' ? undefined : limit);
}

export interface Plan {
  /** What the rules would do, if the router is being asked. It is never saved. */
  guess?: PlannedTurn;
  settled: Promise<PlannedTurn>;
}

/** Decides who speaks: by the rules, and by one call to the router where they are unsure. */
export async function plan(context: TurnContext, history: () => Promise<History>): Promise<Plan> {
  const { core, space, member, addressee } = context;
  const [limit, rank] = await Promise.all([
    concernsCast(addressee) ? findLimit(core, space, member.person) : undefined,
    readMessage(core, context, addressee, context),
  ]);
  const ranked = await rank();
  const decided = { ranked, decision: decide(ranked) };
  if (limit) return { settled: settleAtLimit(context, decided, rank, limit) };
  if (!decided.decision.needsModel) return { settled: settle(context, decided) };

  const guess = turnFor(context, decided);
  const asking = askRouter(context, { ranked, guess: decided.decision, turn: guess.turn.id }, history());
  return { guess, settled: asking.then(async (verdict) => settle(context, await decideWith(verdict, decided, rank))) };
}

/** Nothing may be posted before this. False if another worker has saved a plan for this turn meanwhile. */
export async function savePlan({ core: { store, monitor }, turn }: PlannedTurn): Promise<boolean> {
  const [saved] = await Promise.all([
    store.turns.insert(turn),
    (turn.answered || turn.decision.needsModel) && countTowardRate(store, turn.space, turn.person, turn.storedAt),
  ]);
  const { source, speakers } = turn.decision;
  const fields = { turn: turn.id, source, speakers: speakers.map(({ persona }) => persona) };
  if (saved) monitor.event(turn.answered ? 'decided' : 'stayedQuiet', fields);
  return saved;
}
