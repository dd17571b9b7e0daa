import type { MarkedToken, Token, Tokens } from 'marked';
import { Lexer, Tokenizer } from 'marked';

const MARKS = /\*+|_+|~+|\[/g;
const MAX_MARKS = 100;
const FULL_WIDTH_EDGE = /^[\u3001-\u303f\uff01-\uff65]|[\u3001-\u303f\uff01-\uff65]$/;
const LANGUAGE = /^[\w+#-]{0,30}$/;

/** Pairing up marks takes seconds when there are hundreds, so a paragraph with that many is shown as typed. */
class CautiousLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if ((text.match(MARKS)?.length ?? 0) <= MAX_MARKS) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

/** Reads three things as a chat means them, where Markdown would not. */
class ChatTokenizer extends Tokenizer {
  /** A line such as `[1]: https://example.com`. */
  override def(): undefined {}

  /** Bold that begins or ends with a full-width mark, as in `**「予算」**を`. */
  override emStrong(text: string, masked: string, previous?: string): Tokens.Em | Tokens.Strong | undefined {
    const [raw, inner] = /^\*\*([^*\n]+)\*\*/.exec(text) ?? [];
    if (!raw || !inner || !FULL_WIDTH_EDGE.test(inner)) return super.emStrong(text, masked, previous);
    return { type: 'strong', raw, text: inner, tokens: this.lexer.inlineTokens(inner) };
  }

  /** Code that begins on the line of its fence. */
  override fences(text: string): Tokens.Code | undefined {
    const code = super.fences(text);
    if (!code || LANGUAGE.test(code.lang ?? '')) return code;
    return { ...code, lang: '', text: `${code.lang}\n${code.text}`.trimEnd() };
  }
}

export function parseMarkdown(markdown: string): Token[] {
  return new CautiousLexer({ gfm: true, tokenizer: new ChatTokenizer() }).lex(markdown);
}

// Slack pings only for what stands between angle brackets, once its automatic parsing is off. Here every bracket
// of the source is escaped, and the only ones written enclose a web or mail address.

const LINKABLE = /^(https?:\/\/|mailto:)[^\s<>]+$/i;
const INDENT = '    ';
/** Slack sees a marker only at the edge of a word, and Chinese and Japanese have no spaces to make one. */
const NO_BOUNDARY = /[\p{L}\p{N}\u3001-\u303f\uff01-\uff65]/u;
const STYLES = ['strong', 'em', 'del', 'codespan'];
const ZERO_WIDTH_SPACE = '\u200b';

export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Slack's markers work within a line, and do not nest in themselves. */
function styled(marker: string, tokens: Token[], open: string): string {
  const text = inline(tokens, open + marker);
  if (open.includes(marker)) return text;
  return text.replace(/[^\n]+/g, (line) => marker + line + marker);
}

function link(href: string, label: string): string {
  if (!LINKABLE.test(href)) return href ? `${label} (${escapeText(href)})` : label;
  const url = escapeText(href).replaceAll('|', '%7C');
  // A label cannot hold another link, such as an image.
  const flat = label.replace(/<(?:[^<>|]*\|)?([^<>]*)>/g, '$1').replaceAll('\n', ' ');
  return flat && flat !== url ? `<${url}|${flat}>` : `<${url}>`;
}

/** `open` holds the markers in force. */
function inline(tokens: Token[], open = ''): string {
  const render = (token: MarkedToken): string => {
    switch (token.type) {
      case 'strong':
        return styled('*', token.tokens, open);
      case 'em':
        return styled('_', token.tokens, open);
      case 'del':
        // One tilde is more often "about" than a deletion.
        return token.raw.startsWith('~~') ? styled('~', token.tokens, open) : `~${inline(token.tokens, open)}~`;
      case 'codespan':
        return `\`${escapeText(token.text)}\``;
      case 'link':
        return link(token.href, inline(token.tokens, open));
      case 'image':
        return link(token.href, escapeText(token.text));
      case 'br':
        return '\n';
      case 'text':
        return token.tokens ? inline(token.tokens, open) : escapeText(token.text);
      case 'escape':
        return escapeText(token.text);
      default:
        return escapeText(token.raw);
    }
  };
  const pieces = (tokens as MarkedToken[]).map(render);
  const isStyled = (index: number): boolean => STYLES.includes(tokens[index]?.type ?? '');
  return pieces
    .map((piece, index) => {
      const touches =
        (isStyled(index) && NO_BOUNDARY.test(pieces[index - 1]?.at(-1) ?? '')) ||
        (isStyled(index - 1) && NO_BOUNDARY.test(piece[0] ?? ''));
      return touches ? `${ZERO_WIDTH_SPACE}${piece}` : piece;
    })
    .join('');
}

function list({ items, ordered, start }: Tokens.List): string {
  const render = ({ task, checked, tokens }: Tokens.ListItem, index: number): string => {
    const bullet = ordered ? `${Number(start) + index}.` : '•';
    const box = task ? (checked ? '☑ ' : '☐ ') : '';
    return `${bullet} ${box}${blocks(tokens).replaceAll('\n', `\n${INDENT}`)}`;
  };
  return items.map(render).join('\n');
}

function table({ header, rows }: Tokens.Table): string {
  const heading = header.map(({ tokens }) => styled('*', tokens, ''));
  return [heading, ...rows.map((row) => row.map(({ tokens }) => inline(tokens)))]
    .map((cells) => cells.join(' | '))
    .join('\n');
}

function blocks(tokens: Token[]): string {
  return tokens.map(toMrkdwn).filter(Boolean).join('\n');
}

/** One block of parsed Markdown in Slack's own markup. */
export function toMrkdwn(block: Token): string {
  const token = block as MarkedToken;
  switch (token.type) {
    case 'space':
      return '';
    case 'heading':
      return styled('*', token.tokens, '');
    case 'paragraph':
      return inline(token.tokens);
    case 'code':
      // mrkdwn would show a language's name as a line of the code.
      return `\`\`\`\n${escapeText(token.text)}\n\`\`\``;
    case 'blockquote':
      return blocks(token.tokens).replace(/^/gm, '> ');
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'hr':
      return '———';
    default:
      return inline([token]).trimEnd();
  }
}
