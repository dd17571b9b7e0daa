// How much of a channel's talk a prompt holds. The window grows with each message, and then jumps forward. Between
// jumps, a prompt begins exactly as the last one did, and providers charge a fraction for that part.

import type { Message } from '../domain/message.js';
import type { Model } from '../ports/model.js';
import { lineOf } from '../text/format.js';
import { estimateTokens } from '../text/tokens.js';

export interface Size {
  messages: number;
  tokens: number;
}

/** A window grows to `most`, and then jumps to `least`. */
export interface Window {
  least: Size;
  most: Size;
}

const SIZES = {
  /** A small model takes seconds to read each hundred tokens. */
  small: { messages: [20, 30], tokens: 1200 },
  usual: { messages: [100, 200], tokens: 12_000 },
  /** For a thread, and for a question about a stretch of time. */
  wide: { messages: [700, 1000], tokens: 36_000 },
} as const;
const KEPT_AT_A_JUMP = 2 / 3;
/** The rest of a prompt and the answer need about this much, and a share of what is left. */
const OTHER_TOKENS = 2400;
const SHARE_OF_THE_REST = 0.75;
const FEWEST_TOKENS = 400;

const LONGEST_LINE = 1000;
const MOST_CHARACTERS_PER_TOKEN = 6;
const TOKENS_PER_NAME = 4;

export function windowFor({ small, contextTokens }: Pick<Model, 'small' | 'contextTokens'>, wide = false): Window {
  const { messages, tokens: wanted } = SIZES[small ? 'small' : wide ? 'wide' : 'usual'];
  const tokens = Math.min(wanted, Math.max(FEWEST_TOKENS, (contextTokens - OTHER_TOKENS) * SHARE_OF_THE_REST));
  return { least: { messages: messages[0], tokens: tokens * KEPT_AT_A_JUMP }, most: { messages: messages[1], tokens } };
}

/** A longer message, such as a paste, counts as this much. The prompt gives it more where there is room to spare. */
export function longestLine({ most }: Window): number {
  return Math.min(LONGEST_LINE, most.tokens / 3);
}

/** The index of the oldest message that fits in each size, counting back from the latest. */
function earliest(messages: Message[], window: Window): Record<keyof Window, number> {
  const longest = longestLine(window);
  const starts = { least: messages.length, most: messages.length };
  let tokens = 0;
  for (const [back, message] of messages.toReversed().entries()) {
    const line = lineOf(message).slice(0, longest * MOST_CHARACTERS_PER_TOKEN);
    tokens += Math.min(longest, estimateTokens(line)) + TOKENS_PER_NAME;
    const fits = (size: Size): boolean => back < size.messages && tokens <= size.tokens;
    if (!fits(window.most)) break;
    starts.most--;
    if (fits(window.least)) starts.least--;
  }
  return starts;
}

/** Where the window begins now. `from` is the id of the message that it began with at its last jump. */
export function windowStart(messages: Message[], window: Window, from: string | null, isWhole: boolean): number {
  const { least, most } = earliest(messages, window);
  const last = messages.findIndex(({ id }) => id === from);
  if (last >= most && last <= least) return last;
  return most === 0 && isWhole ? 0 : least;
}

/** Where a window begins that reaches back to that time, or as near to it as fits. */
export function startSince(messages: Message[], window: Window, since: number): number {
  const first = messages.findIndex(({ at }) => at >= since);
  return first < 0 ? messages.length : Math.max(first, earliest(messages, window).most);
}
