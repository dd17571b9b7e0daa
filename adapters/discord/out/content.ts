import { escapeMarkdown } from 'discord.js';
import type { Post } from '../../../src/ports/platform.js';
import { clip } from '../../../src/text/format.js';

/** The longest message. */
export const MAX_CONTENT = 2000;

/** Goes with everything that is sent or edited, so that no text can notify anyone. */
export const NO_PINGS = { allowed_mentions: { parse: [] } };

const MAX_NAME = 80;

/** Leaves room for the longest name with every character escaped, and the marks around it and the text. */
export const MAX_POST_LENGTH = MAX_CONTENT - 2 * MAX_NAME - 10;

/** Markdown that has its meaning only at the start of a line: fences, headings, quotations and lists. */
const OPENS_A_BLOCK = /^\s*(```|~~~|#|>|-#|[-*+] |\d+\. )/;

/** A post as its webhook sends it. */
export function contentOf({ text, kind }: Post): string {
  return kind === 'action' ? `*${text.replaceAll('*', '').trim()}*` : text;
}

/** A post as the bot itself sends it, with the persona's name in front. */
export function signedContentOf(post: Post): string {
  const name = escapeMarkdown(clip(post.persona.name, MAX_NAME));
  if (post.kind === 'action') return `**${name}** ${contentOf(post)}`;
  return `**${name}:**${OPENS_A_BLOCK.test(post.text) ? '\n' : ' '}${post.text}`;
}
