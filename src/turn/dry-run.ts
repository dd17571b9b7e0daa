import type { Core } from '../core/core.js';
import { ChannelState } from '../domain/channel.js';
import { IDLE_LIMIT, initialState } from '../domain/conversation.js';
import type { Decision } from '../domain/decision.js';
import { Relationship } from '../domain/space.js';
import { findAddressee } from '../routing/addressee.js';
import { advance } from '../routing/advance.js';
import { decide } from '../routing/decide.js';
import type { RankedInput, RoutedMessage, RoutingInput } from '../routing/input.js';
import type { Verdict } from '../routing/verdict.js';
import { decideWith, readMessage } from './plan.js';

/** Without `askRouter`, the best guess stands wherever a live turn would ask. */
export type DryRun = (
  said: Pick<RoutedMessage, 'author' | 'text' | 'at'>,
  askRouter?: (ranked: RankedInput, guess: Decision) => Promise<Verdict | undefined>,
) => Promise<Decision>;

type Options = Pick<Core, 'signals' | 'features'> & Pick<RoutingInput, 'cast' | 'settings' | 'hasRouter' | 'random'>;

/** One channel's decisions, made by the code of a live turn, with its state in memory and no replies. */
export function dryRun({ signals, features, ...channel }: Options): DryRun {
  const bonds = new Map<string, Relationship>();
  let room = ChannelState.parse({});
  let course = initialState(channel.cast);
  let answeredAt = Number.POSITIVE_INFINITY;

  return async (said, askRouter) => {
    if (said.at - answeredAt > IDLE_LIMIT) course = initialState(channel.cast);
    const input: RoutingInput = {
      ...channel,
      room,
      course,
      bond: bonds.get(said.author.id) ?? Relationship.parse({}),
      alone: false,
      said: { ...said, repliesTo: null, mentionsBot: false, mentionsPeople: false, request: null },
    };
    const rank = await readMessage({ signals, features }, input, findAddressee(input));
    const guessed = await rank();
    const guess = { ranked: guessed, decision: decide(guessed) };
    const asks = askRouter && guess.decision.needsModel;
    const { ranked, decision } = asks ? await decideWith(await askRouter(guessed, guess.decision), guess, rank) : guess;
    const after = advance(input, ranked, decision);
    room = after.room;
    if (decision.speakers.length > 0) {
      course = { ...after.course, arrival: null };
      bonds.set(said.author.id, after.bond);
      answeredAt = said.at;
    }
    return decision;
  };
}
