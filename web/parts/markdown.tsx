import { decodeHTMLStrict } from 'entities';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';

const WEB_ADDRESS = /^https?:\/\//i;

function all(tokens: Token[]): ComponentChildren {
  return tokens.map((token) => one(token as MarkedToken));
}

function item({ task, checked, tokens }: Tokens.ListItem, index: number): JSX.Element {
  return (
    <li key={index} class={task ? 'task' : undefined}>
      {task && <input type="checkbox" checked={checked} disabled aria-label="Done" />}
      {all(tokens)}
    </li>
  );
}

function list({ ordered, start, items }: Tokens.List): JSX.Element {
  return ordered ? <ol start={start === '' ? 1 : start}>{items.map(item)}</ol> : <ul>{items.map(item)}</ul>;
}

function row(cells: Tokens.TableCell[], index: number): JSX.Element {
  return (
    <tr key={index}>
      {cells.map(({ header, align, tokens }, column) => {
        const Cell = header ? 'th' : 'td';
        return (
          <Cell key={column} data-align={align}>
            {all(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
}

function table({ header, rows }: Tokens.Table): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="table" tabIndex={0}>
      <table>
        <thead>{row(header, 0)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  );
}

function link({ href, raw, tokens }: Tokens.Link): ComponentChildren {
  const address = decodeHTMLStrict(href);
  if (!WEB_ADDRESS.test(address)) return raw;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {all(tokens)}
    </a>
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
      return link(token);
    case 'text':
      return token.tokens ? all(token.tokens) : decodeHTMLStrict(token.raw);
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
