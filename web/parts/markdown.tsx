import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';

const WEB_ADDRESS = /^https?:\/\//i;

function all(tokens: Token[]): ComponentChildren {
  return tokens.map((token) => one(token as MarkedToken));
}

function list({ ordered, start, items }: Tokens.List): JSX.Element {
  const entries = items.map((item, index) => <li key={index}>{all(item.tokens)}</li>);
  return ordered ? <ol start={start || 1}>{entries}</ol> : <ul>{entries}</ul>;
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  return (
    <table>
      {[header, ...rows].map((cells, row) => (
        <tr key={row}>
          {cells.map(({ tokens }, column) =>
            row ? <td key={column}>{all(tokens)}</td> : <th key={column}>{all(tokens)}</th>,
          )}
        </tr>
      ))}
    </table>
  );
}

/** Whatever has no case here, HTML and images included, is shown as it was written. */
function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
      return <p>{all(token.tokens)}</p>;
    case 'heading':
      return <p class="subheading">{all(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{all(token.tokens)}</blockquote>;
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'strong':
      return <strong>{all(token.tokens)}</strong>;
    case 'em':
      return <em>{all(token.tokens)}</em>;
    case 'del':
      return <del>{all(token.tokens)}</del>;
    case 'link':
      if (!WEB_ADDRESS.test(token.href)) return token.raw;
      return (
        <a href={token.href} title={token.href} target="_blank" rel="noopener noreferrer">
          {all(token.tokens)}
        </a>
      );
    case 'text':
      return token.tokens ? all(token.tokens) : token.raw;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
      return null;
    default:
      return token.raw;
  }
}

/** Builds elements from Markdown's tokens, so that no string is ever parsed as HTML. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const content = useMemo(() => all(Lexer.lex(text, { gfm: true, breaks: true })), [text]);
  return (
    <div class="markdown" dir="auto">
      {content}
    </div>
  );
}
