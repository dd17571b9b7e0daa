import type { Core } from '../core/core.js';
import { ChannelState } from '../domain/channel.js';
import { IDLE_LIMIT, initialState } from '../domain/conversation.js';
import type { Decision } from '../domain/decision.js';
import { Relationship } from '../domain/space.js';
import { findAddressee } from '../routing/addressee.js';
import { advance } from '../routing/advance.js';
import { decide } from '../routing/decide.js';
import type { RoutedMessage, RoutingInput } from '../routing/input.js';
import { rankCast } from './plan.js';

export type DryRun = (said: Pick<RoutedMessage, 'author' | 'text' | 'at'>) => Promise<Decision>;

type Options = Pick<Core, 'signals' | 'features'> & Pick<RoutingInput, 'cast' | 'settings' | 'hasRouter' | 'random'>;

/** One channel's decisions, made by the code of a live turn, with its state in memory and no chat model. */
export function dryRun({ signals, features, ...channel }: Options): DryRun {
  const bonds = new Map<string, Relationship>();
  let room = ChannelState.parse({});
  let course = initialState(channel.cast);
  let answeredAt = Number.POSITIVE_INFINITY;

  return async (said) => {
    if (said.at - answeredAt > IDLE_LIMIT) course = initialState(channel.cast);
    const input: RoutingInput = {
      ...channel,
      room,
      course,
      bond: bonds.get(said.author.id) ?? Relationship.parse({}),
      alone: false,
      said: { ...said, repliesTo: null, mentionsBot: false, mentionsPeople: false, request: null },
    };
    const ranked = await rankCast({ signals, features }, input, findAddressee(input));
    const decision = decide(ranked);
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
