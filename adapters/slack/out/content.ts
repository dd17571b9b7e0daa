import type { KnownBlock } from '@slack/web-api';
import type { Token, Tokens } from 'marked';
import { splitMessage } from '../../../src/text/split.js';
import { escapeText, parseMarkdown, toMrkdwn } from './mrkdwn.js';

/** Of Markdown, in one message. */
export const MAX_MESSAGE_LENGTH = 3000;
const MAX_SECTION_LENGTH = 3000;
/** Slack's 50, less one for buttons. */
const MAX_BLOCKS = 49;

/** What every message that Coterie sends is made of, ready to spread into a call. */
export interface Content {
  /** For notifications and screen readers. */
  text: string;
  blocks: KnownBlock[];
  parse: 'none';
  unfurl_links: false;
  unfurl_media: false;
}

interface Piece {
  mrkdwn: string;
  code?: Tokens.Code;
}

function isCode(token: Token): token is Tokens.Code {
  return token.type === 'code' && token.text.trim() !== '';
}

/** Escaping lengthens text, so prose that outgrows a section is halved and read again. */
function piecesOf(markdown: string): Piece[] {
  return parseMarkdown(markdown).flatMap((token): Piece[] => {
    const mrkdwn = toMrkdwn(token);
    if (isCode(token)) return [{ mrkdwn, code: token }];
    if (mrkdwn.length <= MAX_SECTION_LENGTH) return mrkdwn.trim() ? [{ mrkdwn }] : [];
    return splitMessage(token.raw, Math.ceil(token.raw.length * 0.55)).flatMap(piecesOf);
  });
}

/** What has no rendering, such as a bare "#" or a thousand nested quotes, is shown as typed. */
function read(markdown: string): Piece[] {
  try {
    const pieces = piecesOf(markdown);
    if (pieces.length > 0) return pieces;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return splitMessage(markdown, MAX_SECTION_LENGTH / '&amp;'.length).map((part) => ({ mrkdwn: escapeText(part) }));
}

function joinProse(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    const mrkdwn = `${last?.mrkdwn}\n\n${piece.mrkdwn}`;
    if (last && !last.code && !piece.code && mrkdwn.length <= MAX_SECTION_LENGTH) last.mrkdwn = mrkdwn;
    else joined.push({ ...piece });
  }
  return joined;
}

/** For a message with more pieces of code than Slack allows blocks. */
function asProse(piece: Piece): Piece {
  return piece.mrkdwn.length <= MAX_SECTION_LENGTH ? { mrkdwn: piece.mrkdwn } : piece;
}

function toBlock({ mrkdwn, code }: Piece): KnownBlock {
  // `verbatim` turns off the parsing that would make a ping of a bare @channel. Rich text is never parsed.
  if (!code) return { type: 'section', text: { type: 'mrkdwn', text: mrkdwn, verbatim: true }, expand: true };
  const elements = [{ type: 'text' as const, text: code.text }];
  return {
    type: 'rich_text',
    elements: [{ type: 'rich_text_preformatted', language: code.lang || undefined, elements }],
  };
}

/** The fallback has no `verbatim`, so a word joiner keeps Slack from seeing @channel and its kin there. */
function toFallback(pieces: Piece[]): string {
  return pieces
    .map(({ mrkdwn, code }) => (code ? mrkdwn.replace('```', `\`\`\`${code.lang ?? ''}`) : mrkdwn))
    .join('\n\n')
    .replace(/@(?=here|channel|everyone)/gi, '@\u2060');
}

function withMention(pieces: Piece[], user: string | undefined): Piece[] {
  if (!user) return pieces;
  const [first, ...rest] = pieces;
  const mrkdwn = `<@${user}> ${first?.mrkdwn}`;
  const fits = first && !first.code && mrkdwn.length <= MAX_SECTION_LENGTH;
  return fits ? [{ mrkdwn }, ...rest] : [{ mrkdwn: `<@${user}>` }, ...pieces];
}

/** Markdown of at most `MAX_MESSAGE_LENGTH` as a message that renders, and pings nobody but the user `ping`. */
export function toContent(markdown: string, ping?: string): Content {
  const pieces = withMention(read(markdown), ping);
  const rich = joinProse(pieces);
  const shown = rich.length <= MAX_BLOCKS ? rich : joinProse(pieces.map(asProse));
  const blocks = shown.map(toBlock);
  return { text: toFallback(pieces), blocks, parse: 'none', unfurl_links: false, unfurl_media: false };
}

/** Markdown of any length, as messages. */
export function toContents(markdown: string): Content[] {
  return splitMessage(markdown, MAX_MESSAGE_LENGTH).map((part) => toContent(part));
}
