import type { Core } from '../core/core.js';
import type { PlannedTurn, TurnContext } from '../core/turn.js';
import type { Conversation } from '../domain/conversation.js';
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
import { openAt } from '../store/conversations.js';
import { learnRhythm } from './burst.js';
import { beginConversation } from './conversation.js';
import { askRouter } from './router.js';

/** Reads the message once, ranks the cast, and lets each feature adjust that. A dry run comes through here too. */
export async function rankCast(
  { signals: reader, features }: Pick<Core, 'signals' | 'features'>,
  input: RoutingInput,
  addressee: Addressee,
  context?: TurnContext,
): Promise<RankedInput> {
  const [signals, ...adjustments] = await Promise.all([
    readSignals(reader, input, addressee),
    ...features.map((feature) => feature.beforeDecision?.(context)),
  ]);
  let ranked = rankPersonas(input, addressee, signals);
  for (const adjust of adjustments) if (adjust) ranked = await adjust(ranked);
  return ranked;
}

/** Past a limit nobody speaks, except that a crisis gets the prepared text a few times. */
async function withinLimit({ core, space, member }: TurnContext, decision: Decision, limit: Limit): Promise<Decision> {
  reportLimit(core.monitor, limit, space.id);
  if (decision.source === 'crisis' && (await claimCrisisReply(core, space.id, member.person))) return decision;
  return { ...decision, source: 'limit', reason: limit.reason, speakers: [], prediction: null, predictionHit: null };
}

/**
 * Talk that does not involve the cast belongs to no conversation, except where everything does. Nor does a message
 * that a limit stopped, or there would be no bound on what one person can have stored and read.
 */
async function conversationFor(
  context: TurnContext,
  { speakers, source }: Decision,
): Promise<Conversation | undefined> {
  const { core, channel, cast, settings, lastConversation: last, burst } = context;
  if (speakers.length === 0 && (settings.mode !== 'dedicated' || source === 'limit')) return undefined;
  const { at } = burst[0];
  return openAt(last, at) ?? beginConversation(core, { place: channel.place, cast, at, last });
}

/** Decides who speaks, and works out the state that the turn will leave behind. */
export async function plan(context: TurnContext): Promise<PlannedTurn> {
  const { core, channel, space, member, burst, addressee, said } = context;
  const number = channel.turns + 1;
  const id = turnKey(channel.id, number);
  const [found, ranked] = await Promise.all([
    concernsCast(addressee) ? findLimit(core, space, member.person) : undefined,
    rankCast(core, context, addressee, context),
  ]);

  let decision = decide(ranked);
  const limit = decision.speakers.length > 0 ? found : undefined;
  const owed = decision.speakers[0]?.part !== 'volunteer';
  if (limit) decision = await withinLimit(context, decision, limit);
  else if (decision.needsModel) decision = await askRouter(context, ranked, decision, id);

  const after = advance(context, ranked, decision);
  const conversation = await conversationFor(context, decision);
  const turn: Turn = {
    id,
    space: space.id,
    channel: channel.id,
    number,
    conversation: conversation?.id ?? null,
    person: member.person,
    messages: burst.map((message) => message.id),
    at: said.at,
    storedAt: context.startedAt,
    public: isOpenToRoles(channel.place),
    readersVersion: burst[0].readersVersion,
    answered: decision.speakers.length > 0,
    decision,
    after: {
      ...after,
      bond: learnRhythm(after.bond, burst),
      roomRevision: channel.roomRevision,
      steeredAt: conversation?.steeredAt ?? 0,
    },
    outcomes: [],
  };
  return { ...context, turn, resumed: false, limit: owed ? limit : undefined };
}

/** Nothing may be posted before this. False if another worker has saved a plan for this turn meanwhile. */
export async function savePlan({ core: { store, monitor }, turn }: PlannedTurn): Promise<boolean> {
  const [saved] = await Promise.all([
    store.turns.insert(turn),
    turn.answered && countTowardRate(store, turn.space, turn.person, turn.storedAt),
  ]);
  const { source, speakers } = turn.decision;
  const fields = { turn: turn.id, source, speakers: speakers.map(({ persona }) => persona) };
  if (saved) monitor.event(turn.answered ? 'decided' : 'stayedQuiet', fields);
  return saved;
}
