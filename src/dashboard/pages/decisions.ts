import { z } from 'zod';
import type { Decision } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import { LOCAL_SPACE, parentKey, personKey } from '../../domain/place.js';
import type { Outcome, Turn } from '../../domain/turn.js';
import type { Keyed, Table, Where } from '../../ports/database.js';
import { isShownTo, placeAt } from '../../privacy/audience.js';
import { castNameOf } from '../../store/channels.js';
import { clip } from '../../text/format.js';
import { textOf } from '../../turn/burst.js';
import { channelList } from '../channel-list.js';
import { endpoint, type Face, facesOf, type Session } from '../endpoint.js';

const PAGE = 30;
const LONGEST_TEXT = 600;

export interface DecisionView {
  id: string;
  at: number;
  channel: string;
  cast: string;
  /** Null in private places, and once the message is deleted. Its author is never named. */
  said: string | null;
  private: boolean;
  decision: Decision;
  outcomes: Outcome[];
}

export interface DecisionsView {
  decisions: DecisionView[];
  /** By cast. */
  faces: Record<string, Face[]>;
  /** The `before` of the next page, if there may be one. */
  next: number | null;
}

async function byId<Row extends Keyed>(table: Table<Row>, ids: string[]): Promise<Map<string, Row>> {
  const rows = await table.find({ id: { in: [...new Set(ids)] } } as Where<Row>);
  return new Map(rows.map((row) => [row.id, row]));
}

/** Drops the last turns if they share a timestamp with the next page's first, since paging by time would skip some. */
function withoutSplitTimestamp(turns: Turn[]): Turn[] {
  const whole = turns.filter(({ storedAt }) => storedAt !== turns[PAGE]?.storedAt);
  return whole.length > 0 ? whole : turns;
}

function saidIn(turn: Turn, messages: Map<string, Message>): string | null {
  const burst = turn.messages.flatMap((id) => messages.get(id) ?? []);
  return burst.length > 0 ? clip(textOf(burst), LONGEST_TEXT) : null;
}

/**
 * In a shared space, turns in private places are left out altogether. Without words or a name, their time, tone and
 * speakers would still tell an admin that a colleague had been in distress.
 */
function seesPrivateTurns({ space, actor }: Session): boolean {
  return space.id === LOCAL_SPACE || space.id.endsWith(`:dm:${actor.id}`);
}

async function viewsOf(session: Session, turns: Turn[]): Promise<DecisionView[]> {
  const { core, space } = session;
  const { store } = core;
  const channelIds = turns.map(({ channel }) => channel);
  const memberIds = turns.map(({ person }) => personKey(space.id, person));
  const messageIds = turns.flatMap(({ messages }) => messages);
  const [channels, members, messages] = await Promise.all([
    byId(store.channels, channelIds),
    byId(store.members, memberIds),
    byId(store.messages, messageIds),
  ]);
  const parentIds = [...channels.values()].flatMap(({ place }) => parentKey(place) ?? []);
  const parents = await byId(store.channels, parentIds);

  const names = new Map((await channelList(session)).channels.map(({ place, name }) => [place.id, name]));
  const views = turns.map(async (turn): Promise<DecisionView[]> => {
    const channel = channels.get(turn.channel);
    if (!channel || members.get(personKey(space.id, turn.person))?.optedOut) return [];
    const parent = parents.get(parentKey(channel.place) ?? '');
    const places = [channel.place, placeAt(channel, turn.readersVersion), ...(parent ? [parent.place] : [])];
    const open = turn.public && places.every((place) => isShownTo(session.actor, place));
    if (!open && !seesPrivateTurns(session)) return [];
    const { id, at, decision, outcomes } = turn;
    const where = {
      channel:
        channel.place.kind === 'dm'
          ? 'Direct message'
          : (names.get(channel.place.thread?.parent ?? channel.place.id) ?? 'deleted channel'),
      cast: core.casts.idOf(space, castNameOf(channel, parent)),
    };
    return [{ id, at, ...where, private: !open, said: open ? saidIn(turn, messages) : null, decision, outcomes }];
  });
  return (await Promise.all(views)).flat();
}

export const decisions = endpoint(
  z.object({ before: z.coerce.number<number>().default(Number.MAX_SAFE_INTEGER) }),
  async (session, { before }): Promise<DecisionsView> => {
    const { core, space } = session;
    const latest = { orderBy: ['storedAt'], descending: true, limit: PAGE + 1 } as const;
    const where = { space: space.id, storedAt: { lt: before }, ...(!seesPrivateTurns(session) && { public: true }) };
    const found = await core.store.turns.find(where, latest);
    const turns = withoutSplitTimestamp(found);
    const views = await viewsOf(session, turns);
    const casts = await Promise.all([...new Set(views.map(({ cast }) => cast))].map((id) => core.casts.of(space, id)));
    return {
      decisions: views,
      faces: Object.fromEntries(casts.map((cast) => [cast.id, facesOf(cast)])),
      next: found.length > PAGE ? (turns.at(-1)?.storedAt ?? null) : null,
    };
  },
);
