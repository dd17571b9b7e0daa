import { Lexer, type Token, Tokenizer, type Tokens } from 'marked';

const MARKS = /\*+|_+|~+|\[/g;
const MAX_MARKS = 100;
const LANGUAGE = /^[\w+#-]{0,30}$/;

/** Pairing up marks takes seconds when there are hundreds, so a paragraph with that many is shown as typed. */
class CautiousLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if ((text.match(MARKS)?.length ?? 0) <= MAX_MARKS) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

/** Keeps two things that Markdown would hide, and that in a chat are meant to be read. */
class ChatTokenizer extends Tokenizer {
  /** A line such as `[1]: https://example.com`. */
  override def(): undefined {}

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
