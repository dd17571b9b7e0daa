// The talk so far, as a persona reads it. A line depends only on those before it, so prompts keep their start.

import type { ReplyContext } from '../core/turn.js';
import type { Message } from '../domain/message.js';
import { oneLine } from '../domain/names.js';
import { MINUTE } from '../domain/time.js';
import type { ChatMessage } from '../ports/model.js';
import { weekdayAndDate } from '../text/dates.js';
import { clip, label, lineOf, listed, quote } from '../text/format.js';
import { estimateTokens, trimToTokens } from '../text/tokens.js';
import { clockTime } from '../text/zones.js';
import { plainLine } from './directions.js';
import { longestLine, windowFor } from './window.js';

const STAMP_EVERY = 5 * MINUTE;
const TOKENS_PER_STAMP = { time: 8, date: 22 };
/** The persona's own line ends one message of the chat template, and begins another. */
const TOKENS_PER_LINE = { own: 12, others: 1 };
/** For all that pastes have beyond the length of a line. One may take this share of the room that is left. */
const PASTES = { tokens: 20_000, share: 0.8 };
const LONGEST_TOPIC = 500;

/** Where the talk is, and who else may answer. People wrote the names and the topic, so they are quoted. */
export function scene({ channel: { place }, history: { heading }, cast, persona }: ReplyContext): string {
  const quoted = (text: string): string => JSON.stringify(clip(oneLine(text), LONGEST_TOPIC));
  const channelName = place.thread ? heading.parentName : heading.name;
  const channel = channelName ? `the channel ${quoted(`#${channelName}`)}` : 'a channel';
  const thread = `${heading.name ? `the thread ${quoted(heading.name)}` : 'a thread'} in ${channel}`;
  const others = cast.personas.filter(({ id, muted }) => id !== persona.id && !muted).map(({ name }) => label(name));
  const sentences = [
    `This is ${place.kind === 'dm' ? 'a private chat with one person' : place.thread ? thread : channel}.`,
    heading.topic && `The channel's topic is ${quoted(heading.topic)}.`,
    others.length > 0 &&
      `The other ${cast.kind === 'fiction' ? 'characters who speak for themselves' : 'AI personas here'}: ${listed(others)}.`,
  ];
  return `(${sentences.filter(Boolean).join(' ')})`;
}

/** One person's or persona's words, under their name. */
export function spoken(context: ReplyContext, name: string, content: string, byPersona = false): string {
  return context.core.model.small ? plainLine(context, name, content, byPersona) : quote(name, content);
}

export function chatLine(context: ReplyContext, message: Message, name = message.authorName): ChatMessage {
  return message.persona === context.persona.id
    ? { role: 'assistant', content: message.text }
    : { role: 'user', content: spoken(context, name, lineOf(message), message.persona !== null) };
}

/** The names to show. A reply to a message further up says whose that was. */
function namesOf(messages: Message[]): string[] {
  const byId = new Map(
    messages.flatMap((message) => [message.externalId, ...message.postIds].map((id) => [id, message])),
  );
  return messages.map(({ authorName, replyTo }, index) => {
    const target = replyTo ? byId.get(replyTo) : undefined;
    return target && target !== messages[index - 1] ? `${authorName} (to ${target.authorName})` : authorName;
  });
}

/** The time before each message, as a chat shows it: after a few minutes, and with the date on a new day. */
function stampsOf({ core, persona, timeZone }: ReplyContext, messages: Pick<Message, 'at' | 'persona'>[]): string[] {
  let last = { at: Number.NEGATIVE_INFINITY, day: '' };
  return messages.map(({ at, persona: author }) => {
    // A stamp before its own reply would read as something that the person had said.
    if (core.model.small || (author === persona.id && last.day) || at - last.at < STAMP_EVERY) return '';
    const day = weekdayAndDate(at, timeZone);
    const stamp = `[${day === last.day ? '' : `${day}, `}${clockTime(at, timeZone)}]`;
    last = { at, day };
    return stamp;
  });
}

function costOf({ role, content }: ChatMessage): number {
  return estimateTokens(content) + TOKENS_PER_LINE[role === 'assistant' ? 'own' : 'others'];
}

export interface HistoryLines {
  lines: ChatMessage[];
  /** Goes before the message that is being answered. */
  stamp: string;
  tokens: number;
  /** The oldest messages, for which there was no room. */
  dropped: Message[];
}

/** As much of the history as fits: a thread's root, and then from the latest back. */
export function historyLines(context: ReplyContext, tokens: number): HistoryLines {
  const { core, channel, history, said } = context;
  const { messages } = history;
  const [names, stamps] = [namesOf(messages), stampsOf(context, messages)];
  const longest = longestLine(windowFor(core.model));
  const latestFirst = [...messages.entries()].reverse();
  if (messages[0] && messages[0].channel !== channel.id) latestFirst.unshift(...latestFirst.splice(-1));

  const kept = new Map<Message, ChatMessage>();
  let room = tokens - TOKENS_PER_STAMP.date - TOKENS_PER_STAMP.time;
  let forPastes = core.model.small ? 0 : PASTES.tokens;
  for (const [index, message] of latestFirst) {
    const line = chatLine(context, message, names[index]);
    let cost = costOf(line);
    if (cost > longest) {
      line.content = trimToTokens(line.content, Math.max(longest, Math.min(longest + forPastes, room * PASTES.share)));
      cost = costOf(line);
      forPastes -= Math.max(0, cost - longest);
    }
    if (stamps[index]) cost += TOKENS_PER_STAMP[stamps[index].includes(',') ? 'date' : 'time'];
    if (cost > room) break;
    room -= cost;
    kept.set(message, line);
  }

  const shown = messages.filter((message) => kept.has(message));
  const shownStamps = stampsOf(context, [...shown, { at: said.at, persona: null }]);
  return {
    lines: shown.flatMap((message, index) => {
      const [content, line] = [shownStamps[index], kept.get(message) as ChatMessage];
      return content ? [{ role: 'user', content }, line] : line;
    }),
    stamp: shown.length > 0 ? (shownStamps.at(-1) ?? '') : '',
    tokens: tokens - room,
    dropped: messages.filter((message) => !kept.has(message)),
  };
}

/** So that a persona says what it cannot see, and does not guess. */
export function leftOutNote({ core, history: { leftOut } }: ReplyContext, dropped: Message[]): string {
  if (core.model.small) return '';
  const reasons = [
    (leftOut.older || dropped.length > 0) && 'Older messages are left out.',
    leftOut.unreadable && 'The history could not be read in full just now, so messages may be missing.',
    leftOut.withheld && 'Some messages are left out for privacy.',
  ].filter(Boolean);
  return reasons.length > 0 ? `(${reasons.join(' ')} If you are asked about what you cannot see, say so.)` : '';
}
