import type { Shown } from '../core/feature.js';
import type { History, TurnContext } from '../core/turn.js';
import type { Conversation } from '../domain/conversation.js';
import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Message } from '../domain/message.js';
import { messageKey, parentKey } from '../domain/place.js';
import { MINUTE, SECOND } from '../domain/time.js';
import type { Heading } from '../ports/platform.js';
import { readCurrent, summaryAsStored } from '../privacy/reconcile.js';
import { erasedAmong } from '../privacy/tombstones.js';
import { withheldAmong } from '../privacy/withheld.js';
import { lastConversation, openAt } from '../store/conversations.js';
import { CHRONOLOGICAL, messageAt, replyOf } from '../store/messages.js';
import { contentOf } from '../text/format.js';
import { ifWithin, inBackground } from '../util/async.js';
import { quotedId } from './context.js';
import { lookBack } from './look-back.js';
import type { Fetched, Scrollback } from './scrollback.js';
import { fetchMessage, latestOf, readScrollback } from './scrollback.js';
import type { Window } from './window.js';
import { startSince, windowFor, windowStart } from './window.js';

/** Some of what is read is withheld, or is Coterie's own. */
const SPARE_MESSAGES = 20;
const HEADING_PATIENCE = SECOND;
/** "The last hour" is meant loosely. */
const MARGIN = 10 * MINUTE;
const NOTHING: Scrollback = { messages: [], state: 'whole' };

/** How far a turn reads. */
interface Reach {
  window: Window;
  /** For a message that asks about a stretch of time. */
  further?: { window: Window; since: number };
  /** Only the open conversation, and the talk just before. */
  recentOnly: boolean;
}

function reachOf({ core: { model }, channel: { place }, said, timeZone }: TurnContext): Reach {
  // Members cannot scroll up where the history is closed. Those of a private thread can.
  const closed = Boolean(place.sealed) && (!place.thread || place.kind === 'public');
  const recentOnly = model.small || closed;
  const since = recentOnly ? undefined : lookBack(said.text, said.at, timeZone);
  return {
    window: windowFor(model, place.thread !== undefined),
    further: since === undefined ? undefined : { window: windowFor(model, true), since: since - MARGIN },
    recentOnly,
  };
}

/** In a DM every message is to the cast, so the store has it all. */
async function scrollUp(context: TurnContext, { window, further, recentOnly }: Reach): Promise<Scrollback> {
  const { place } = context.channel;
  if (recentOnly || place.kind === 'dm' || !context.core.platform(place.platform).history) return NOTHING;
  const least = window.most.messages;
  const most = further?.window.most.messages ?? least;
  return readScrollback(context, { least, most, since: further?.since ?? Number.POSITIVE_INFINITY });
}

async function storedRoot({ core: { store }, channel: { place } }: TurnContext): Promise<Message | undefined> {
  const [parent, root] = [parentKey(place), place.thread?.root];
  if (!parent || !root) return undefined;
  return (await store.messages.get(messageKey(parent, root))) ?? replyOf(store, place, root);
}

/** What the person is replying to, wherever it is. */
async function repliedTo(
  context: TurnContext,
  scrollback: Promise<Scrollback>,
): Promise<Partial<Record<'stored' | 'fetched', Fetched>>> {
  const { core, channel, burst } = context;
  const id = quotedId(channel, burst);
  if (!id || id === channel.place.thread?.root) return {};
  const stored = await messageAt(core.store, channel.place, id);
  if (stored) return { stored };
  const { messages, state } = await scrollback;
  const found = messages.find(({ externalId }) => externalId === id);
  return { fetched: found ?? (state === 'partial' ? await fetchMessage(context, id) : undefined) };
}

/** A platform's history may lack the nickname that a person has in the space. */
function named({ room, said }: TurnContext, message: Fetched): Message {
  if (message.byBot) return { ...message, authorName: `${message.authorName} (bot)` };
  const known = message.reposts ? undefined : [said.author, ...room.people].find(({ id }) => id === message.person);
  return known ? { ...message, authorName: known.name } : message;
}

/** All that may be shown of what was said before the burst. */
interface Talk {
  /** Oldest first. */
  messages: Message[];
  quoted: Message | undefined;
  /** The ids of those that are not stored. */
  fetched: Set<string>;
  /** When the latest message was said that may not be shown. */
  withheldAt: number;
  /** Nothing older could be shown. */
  isWhole: boolean;
}

async function readTalk(
  context: TurnContext,
  reach: Reach,
  scrollback: Promise<Scrollback>,
  open?: Conversation,
): Promise<Talk> {
  const { core, channel, burst, queued, said } = context;
  const limit = (reach.further ?? reach).window.most.messages + SPARE_MESSAGES;
  const query = { orderBy: CHRONOLOGICAL, descending: true, limit };
  const [latest, root, quoted, platform] = await Promise.all([
    core.store.messages.find({ channel: channel.id, state: 'done', turn: { lte: channel.turns } }, query),
    storedRoot(context),
    repliedTo(context, scrollback),
    scrollback,
  ]);
  const isCurrent = ({ conversation }: Message): boolean => conversation === open?.id;
  const isOverheard = (message: Message): boolean => !message.conversation && message.channel === channel.id;
  const isRecent = (message: Message): boolean =>
    isCurrent(message) || (isOverheard(message) && said.at - message.at <= IDLE_LIMIT);
  const stored = [
    ...(root ? [root] : []),
    ...latest.filter((message) => !reach.recentOnly || isRecent(message)).reverse(),
  ];
  const known = new Set([...stored, ...burst, ...queued].map(({ id }) => id));
  // People's later messages have turns to come. A bot may already have answered this one.
  const fetched = platform.messages.filter(
    ({ id, at, byBot }) => !known.has(id) && at < said.at + (byBot ? MINUTE : 0),
  );

  const checked = quoted.stored ? [...stored, quoted.stored] : stored;
  const withheld = await withheldAmong(context, {
    current: checked.filter(isCurrent),
    overheard: checked.filter(isOverheard),
    earlier: checked.filter((message) => !isCurrent(message) && !isOverheard(message)),
    fetched: quoted.fetched ? [...fetched, quoted.fetched] : fetched,
  });
  const all = [...stored, ...fetched.map((message) => named(context, message))];
  // As on screen. Without the platform's history, times may be a replay's, and the store's order holds.
  if (platform !== NOTHING) all.sort((a, b) => a.at - b.at);
  const target = quoted.stored ?? (quoted.fetched && named(context, quoted.fetched));
  return {
    messages: all.filter(({ id }) => !withheld.has(id)),
    quoted: target && !withheld.has(target.id) ? target : undefined,
    fetched: new Set([...fetched, ...(quoted.fetched ? [quoted.fetched] : [])].map(({ id }) => id)),
    withheldAt: all.findLast(({ id }) => withheld.has(id))?.at ?? Number.NEGATIVE_INFINITY,
    isWhole: (latest.length < limit && platform.state !== 'partial') || withheld.has(all[0]?.id ?? ''),
  };
}

/** The talk that fits. A thread's root always does. */
function inWindow(
  { channel }: TurnContext,
  { window, further }: Reach,
  { messages, isWhole }: Talk,
): { shown: Message[]; from: string | null } {
  const usual = windowStart(messages, window, channel.windowFrom, isWhole);
  const start = further ? Math.min(usual, startSince(messages, further.window, further.since)) : usual;
  const root = messages.slice(0, Math.min(start, 1)).filter((message) => message.channel !== channel.id);
  const from = usual === 0 && isWhole ? null : (messages[usual]?.id ?? null);
  return { shown: [...root, ...messages.slice(start)], from };
}

/** A reply that repeats a message is erased with it, also where only the platform has that message. */
function asShown({ core, channel }: TurnContext, messages: Message[], fetched: Set<string>): Shown[] {
  const onPlatform: Shown['table'] = {
    async find() {
      const now = latestOf(
        core.store,
        channel.id,
        messages.filter(({ id }) => fetched.has(id)),
      );
      const erased = await erasedAmong(core, now);
      return now.filter(({ id }) => !erased.has(id));
    },
  };
  return messages.map((message) => ({
    ...message,
    table: fetched.has(message.id) ? onPlatform : core.store.messages,
    source: message.id,
    text: contentOf(message),
  }));
}

async function readHeading({ core, channel: { place } }: TurnContext): Promise<Heading> {
  const asking = place.kind === 'dm' ? undefined : core.platform(place.platform).heading?.(place);
  return (asking && (await ifWithin(HEADING_PATIENCE, asking).catch(() => undefined))) ?? {};
}

/** What was said before the burst. Anything stored that cannot be checked after an outage is left out. */
export async function readHistory(context: TurnContext): Promise<History> {
  const { core, channel, burst, gap } = context;
  const { store } = core;
  const reach = reachOf(context);
  const [scrollback, heading] = [inBackground(scrollUp(context, reach)), readHeading(context)];
  let reads = 0;
  async function read() {
    // A comparison with the platform may have discarded the summary.
    const last = reads++ === 0 ? context.lastConversation : await lastConversation(store, channel.id);
    const open = openAt(last, burst[0].at);
    const talk = await readTalk(context, reach, scrollback, open);
    const { shown, from } = inWindow(context, reach, talk);
    return { talk, shown, from, open, summary: open?.summary ? summaryAsStored(open) : undefined };
  }
  const { value, isCurrent } = await readCurrent(core, gap, read, ({ talk: { quoted, fetched }, shown, summary }) =>
    [...shown, quoted, summary].filter((item) => item !== undefined).filter(({ id }) => !fetched.has(id)),
  );
  const { talk, shown, from, open, summary } = value;
  const left = talk.messages.slice(0, talk.messages.length - shown.length);
  const needsSummary = ({ conversation, turn }: Message): boolean =>
    conversation === open?.id && turn > open.summaryTurn;
  if (from !== channel.windowFrom) await store.channels.patch({ id: channel.id }, { windowFrom: from });

  const stands = (message: Message): boolean => talk.fetched.has(message.id) || isCurrent(message);
  const messages = shown.filter(stands);
  const quoted = talk.quoted && talk.quoted.id !== messages.at(-1)?.id && stands(talk.quoted) ? talk.quoted : undefined;
  return {
    heading: await heading,
    summary: summary && isCurrent(summary) ? summary.text : '',
    messages,
    quoted,
    asShown: (shown) => asShown(context, shown, talk.fetched),
    needsSummary,
    outgrown: left.some(needsSummary),
    leftOut: {
      older: shown.length < talk.messages.length || !talk.isWhole,
      withheld: talk.withheldAt >= (messages[0]?.at ?? Number.POSITIVE_INFINITY),
      unreadable: (await scrollback).state === 'unreadable' || messages.length < shown.length,
    },
  };
}
