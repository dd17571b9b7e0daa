import { background, systemPrompt } from '../cast/prompt.js';
import type { PromptParts } from '../core/feature.js';
import type { ReplyContext } from '../core/turn.js';
import type { PromptSummary } from '../domain/turn.js';
import type { ChatMessage, ToolSpec } from '../ports/model.js';
import { lineOf, quote } from '../text/format.js';
import { estimateTokens, trimToTokens } from '../text/tokens.js';
import { directions, sampleTurns, shortDirections } from './directions.js';
import type { Cut } from './files-prompt.js';
import { filesPrompt } from './files-prompt.js';
import { chatLine, historyLines, leftOutNote, scene, spoken } from './history-lines.js';

/** The prompt asks for the right length. These only stop an answer that runs away. */
const ANSWER_TOKENS = { small: 200, usual: 2000, long: 4000 };
/** Shares of the window. What the person has just said may take all that the voice and the answer leave. */
const SHARE = { answer: 0.25, voice: 0.35, summary: 0.1, note: 0.25, besideFiles: 0.1, background: 0.1 };
/** For the chat template. */
const RESERVED_TOKENS = 100;
const TOKENS_PER_MESSAGE = 6;
const TOKENS_FOR_LEFT_OUT = 50;

export interface Prompt {
  messages: ChatMessage[];
  maxTokens: number;
  /** Some of the conversation is neither in the prompt nor in its summary. */
  overflowed: boolean;
  cuts: Cut[];
  contents: PromptSummary;
}

/** Chat templates want `user` and `assistant` strictly in turn, beginning with `user`. */
function alternate(lines: ChatMessage[]): ChatMessage[] {
  const merged: ChatMessage[] = [];
  for (const line of lines) {
    const last = merged.at(-1);
    if (last?.role === line.role) last.content += `\n${line.content}`;
    else if (last || line.role === 'user') merged.push({ ...line });
  }
  return merged;
}

/** One persona's prompt, trimmed here to fit the window, because a provider would cut it silently. `toolTokens` is what tools and their results take. */
export function replyPrompt(
  context: ReplyContext,
  parts: PromptParts[],
  { tools, toolTokens = 0 }: { tools?: ToolSpec[]; toolTokens?: number } = {},
): Prompt {
  const {
    core: { model },
    cast,
    persona,
    history,
    burst,
    earlier,
    said,
  } = context;
  const share = (part: keyof typeof SHARE): number => Math.floor(model.contextTokens * SHARE[part]);
  const long = persona.length === 'long' || cast.kind === 'fiction';
  const maxTokens = Math.min(share('answer'), ANSWER_TOKENS[model.small ? 'small' : long ? 'long' : 'usual']);
  let room = model.contextTokens - maxTokens - RESERVED_TOKENS - toolTokens;

  /** Takes up room, trimming to at most `most` tokens. */
  const fit = (text: string, most: number): string => {
    const kept = trimToTokens(text, Math.max(0, most));
    room -= estimateTokens(kept) + TOKENS_PER_MESSAGE;
    return kept;
  };
  const user = (content: string): ChatMessage[] => (content ? [{ role: 'user', content }] : []);

  // In order of what matters most; the oldest turns get what is left.
  const system = fit(systemPrompt(cast, persona, trimToTokens(persona.voice, share('voice')), model.small), Infinity);
  const note = fit(model.small ? shortDirections(context) : directions(context, parts), share('note'));
  const where = model.small ? '' : fit(scene(context), room / 4);
  const samples = (model.small ? sampleTurns(persona) : []).map((turn) => ({
    ...turn,
    content: fit(turn.content, room / 8),
  }));
  const replies = earlier
    .map((reply) => chatLine(context, reply))
    .map((line) => ({ ...line, content: fit(line.content, room / (2 * earlier.length)) }));
  const words = burst.map(lineOf).join('\n');
  const question = fit(spoken(context, said.author.name, words), room - TOKENS_PER_MESSAGE);
  const { quoted } = history;
  const repliedTo = quoted ? fit(`(in reply to) ${quote(quoted.authorName, lineOf(quoted))}`, room / 3) : '';
  const files = filesPrompt(context.files, room - share('besideFiles'));
  room -= files.tokens;
  const summary =
    history.summary && fit(quote('Summary of earlier talk', history.summary), Math.min(room, share('summary')));
  // A fixed share is set aside, so that what is recalled this time does not move the start of the history.
  const past = historyLines(context, room - Math.min(room / 3, share('background')) - TOKENS_FOR_LEFT_OUT);
  room -= past.tokens;
  const leftOut = fit(leftOutNote(context, past.dropped), room);
  const known = context.decision.source === 'crisis' ? '' : background(context, model, room / 2);
  const notes = known && fit(known, Infinity);
  const fromFeatures = parts.flatMap((part) =>
    (part.background?.(context, room / 2) ?? []).filter(Boolean).map((text) => fit(text, room)),
  );

  // Whatever changes from turn to turn comes after the history, so that providers can cache all that is before.
  const turns = alternate([
    ...samples,
    ...user(where),
    ...user(files.documents),
    ...past.lines,
    ...user(leftOut),
    ...user(summary),
    ...user(notes),
    ...fromFeatures.flatMap(user),
    ...user(past.stamp),
    ...user(repliedTo),
    ...user(question),
    ...replies,
    ...user(files.note),
    ...user(`\n${note}`),
  ]);
  const last = turns.at(-1);
  if (last && files.images.length > 0) last.images = files.images;
  return {
    messages: [{ role: 'system', content: system }, ...turns],
    maxTokens,
    cuts: files.cuts,
    contents: {
      tokens: estimateTokens([system, ...turns.map(({ content }) => content)].join('\n')),
      messages: history.messages.length - past.dropped.length,
      leftOut: past.dropped.length,
      summary: Boolean(summary),
      repliedTo: Boolean(repliedTo),
      files: context.files.filter(({ text }) => text).length,
      images: files.images.length,
      lore: Boolean(notes),
      recalled: fromFeatures.length > 0,
      tools: tools?.map(({ name }) => name) ?? [],
    },
    overflowed: past.dropped.some(history.needsSummary) || history.outgrown,
  };
}
