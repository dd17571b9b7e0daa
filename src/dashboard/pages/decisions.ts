import { z } from 'zod';
import type { Decision } from '../../domain/decision.js';
import type { Message } from '../../domain/message.js';
import { LOCAL_SPACE, parentKey, personKey } from '../../domain/place.js';
import type { Outcome, Turn } from '../../domain/turn.js';
import { replyKeys } from '../../domain/turn.js';
import type { Keyed, Table, Where } from '../../ports/database.js';
import { isShownTo, placeAt } from '../../privacy/audience.js';
import { castNameOf } from '../../store/channels.js';
import { clip } from '../../text/format.js';
import { hasEveryWord } from '../../text/match.js';
import { textOf } from '../../turn/burst.js';
import { channelList } from '../channel-list.js';
import { endpoint, type Face, facesOf, type Session } from '../endpoint.js';
import { readableChannels } from './channels.js';

const PAGE = 30;
/** One request reads at most this many batches of turns. The page then offers to look further back. */
const SEARCH = { batch: 100, batches: 30 };
const LONGEST_TEXT = 600;

const Filter = z.object({
  before: z.coerce.number<number>().default(Number.MAX_SAFE_INTEGER),
  text: z.string().max(200).default(''),
  channel: z.string().default(''),
  persona: z.string().default(''),
  show: z.enum(['cast', 'unanswered', 'all']).default('cast'),
});
export type Filter = z.infer<typeof Filter>;

export interface DecisionView {
  id: string;
  at: number;
  /** A thread is shown under its channel. With no id, there are no settings to open. */
  channel: { id: string | null; name: string };
  cast: string;
  /** Null in others' private places, and once the message is deleted. Its author is never named. */
  said: string | null;
  replies: { name: string; text: string }[];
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

/** Drops the last turns if they share a timestamp with the next batch's first, since paging by time would skip some. */
function withoutSplitTimestamp(turns: Turn[]): Turn[] {
  const whole = turns.filter(({ storedAt }) => storedAt !== turns[SEARCH.batch]?.storedAt);
  return whole.length > 0 ? whole : turns;
}

/**
 * In a shared space, turns in private places are left out altogether. Without words or a name, their time, tone and
 * speakers would still tell an admin that a colleague had been in distress.
 */
function seesPrivateTurns({ space, actor }: Session): boolean {
  return space.id === LOCAL_SPACE || space.id.endsWith(`:dm:${actor.id}`);
}

function passes({ answered, aboutCast, decision, outcomes }: Turn, { persona, show }: Filter): boolean {
  const involved = [...decision.addressed, ...decision.speakers.map((speaker) => speaker.persona)];
  if (persona && !involved.includes(persona)) return false;
  if (show === 'all') return true;
  return (answered || aboutCast) && (show === 'cast' || !outcomes.some(({ result }) => result === 'posted'));
}

/** Whom a person likes to hear from, and whom not, is for them alone to read. */
function withoutPreferences(decision: Decision): Decision {
  const { source, reason, guidance } = decision;
  return {
    ...decision,
    reason: source === 'preference' ? 'What is known of this person’s own preferences settled it.' : reason,
    guidance: guidance && { ...guidance, personal: undefined },
  };
}

/** Only what this admin may read is searched, so that a search gives away nothing else. */
async function viewsOf(session: Session, turns: Turn[], filter: Filter): Promise<Map<Turn, DecisionView>> {
  const { core, space, actor } = session;
  const { store } = core;
  const [channels, members, messages, listed] = await Promise.all([
    byId(
      store.channels,
      turns.map(({ channel }) => channel),
    ),
    byId(
      store.members,
      turns.map(({ person }) => personKey(space.id, person)),
    ),
    byId(
      store.messages,
      turns.flatMap((turn) => [...turn.messages, ...replyKeys(turn)]),
    ),
    channelList(session),
  ]);
  const parents = await byId(
    store.channels,
    [...channels.values()].flatMap(({ place }) => parentKey(place) ?? []),
  );
  const names = new Map(listed.channels.map(({ place, name }) => [place.id, name]));

  function viewOf(turn: Turn): DecisionView | undefined {
    const channel = channels.get(turn.channel);
    if (!channel || members.get(personKey(space.id, turn.person))?.optedOut) return undefined;
    const { place } = channel;
    const parent = parents.get(parentKey(place) ?? '');
    const places = [place, placeAt(channel, turn.readersVersion), ...(parent ? [parent.place] : [])];
    const open = turn.public && places.every((each) => isShownTo(actor, each));
    if (!open && !seesPrivateTurns(session)) return undefined;

    const home = place.thread?.parent ?? place.id;
    const textsOf = (ids: string[]): Message[] =>
      (open || turn.person === actor.id ? ids : []).flatMap((id) => messages.get(id) ?? []);
    const [burst, replies] = [textsOf(turn.messages), textsOf(replyKeys(turn))];
    const words = [...burst, ...replies].map(({ text }) => text).join('\n');
    if ((filter.channel && filter.channel !== home) || (filter.text && !hasEveryWord(words, filter.text)))
      return undefined;
    const { id, at, decision, outcomes } = turn;
    return {
      id,
      at,
      channel: { id: names.has(home) ? home : null, name: names.get(home) ?? 'deleted channel' },
      cast: turn.cast ?? core.casts.idOf(space, castNameOf(channel, parent)),
      private: !open && turn.person !== actor.id,
      said: burst.length > 0 ? clip(textOf(burst), LONGEST_TEXT) : null,
      replies: replies.map(({ authorName: name, text }) => ({ name, text: clip(text, LONGEST_TEXT) })),
      decision: turn.person === actor.id ? decision : withoutPreferences(decision),
      outcomes,
    };
  }
  return new Map(turns.flatMap((turn) => [viewOf(turn) ?? []].flat().map((view) => [turn, view] as const)));
}

async function search(session: Session, filter: Filter): Promise<Omit<DecisionsView, 'faces'>> {
  const where = { space: session.space.id, ...(!seesPrivateTurns(session) && { public: true }) };
  const latest = { orderBy: ['storedAt'], descending: true, limit: SEARCH.batch + 1 } as const;
  const decisions: DecisionView[] = [];
  let next = filter.before;
  for (let batch = 0; batch < SEARCH.batches; batch++) {
    const found = await session.core.store.turns.find({ ...where, storedAt: { lt: next } }, latest);
    const turns = withoutSplitTimestamp(found);
    const views = await viewsOf(
      session,
      turns.filter((turn) => passes(turn, filter)),
      filter,
    );
    for (const turn of turns) {
      const view = views.get(turn);
      if (view && decisions.length >= PAGE && turn.storedAt < next) return { decisions, next };
      if (view) decisions.push(view);
      next = view || decisions.length < PAGE ? turn.storedAt : next;
    }
    if (found.length <= SEARCH.batch) return { decisions, next: null };
    next = turns.at(-1)?.storedAt ?? next;
    if (decisions.length >= PAGE) break;
  }
  return { decisions, next };
}

export const decisions = endpoint(Filter, async (session, filter): Promise<DecisionsView> => {
  const { core, space } = session;
  const found = await search(session, filter);
  const faces = [...new Set(found.decisions.map(({ cast }) => cast))].map(async (id) => {
    // One that has been deleted has no faces, rather than those of the default.
    return [id, core.casts.idOf(space, id) === id ? facesOf(await core.casts.of(space, id)) : []] as const;
  });
  return { ...found, faces: Object.fromEntries(await Promise.all(faces)) };
});

type Choices = { value: string; label: string }[];

export const decisionFilters = endpoint(
  z.object({}),
  async (session): Promise<Record<'channels' | 'personas', Choices>> => {
    const { core, space } = session;
    const used = [null, ...(await core.store.channels.distinct('cast', { space: space.id }))];
    const casts = await Promise.all(used.map((id) => core.casts.of(space, id)));
    const personas = new Map(casts.flatMap((cast) => cast.personas.map(({ id, name }) => [id, name])));
    const sorted = (choices: Choices): Choices =>
      choices.sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
    return {
      channels: sorted(
        (await readableChannels(session)).channels.map(({ place, name }) => ({ value: place.id, label: `#${name}` })),
      ),
      personas: sorted([...personas].map(([value, label]) => ({ value, label }))),
    };
  },
);
