// The thread in which `readHtml` parses one page, because a hostile one can take minutes.

import { parentPort, workerData } from 'node:worker_threads';
import { convert, type SelectorDefinition } from 'html-to-text';

const UNREAD = [
  'img',
  'svg',
  'nav',
  'footer',
  'noscript',
  'template',
  'select',
  'button',
  '[hidden]',
  '[role=navigation]',
];
const SELECTORS: SelectorDefinition[] = [
  ...UNREAD.map((selector) => ({ selector, format: 'skip' })),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
  ...['tr', 'dt', 'dd', 'figcaption', 'title'].map((selector) => ({
    selector,
    format: 'block',
    options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
  })),
  ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
  { selector: 'a', options: { ignoreHref: true } },
];

function textIn(html: string, selectors: string[], returnDomByDefault = false): string {
  const baseElements = { selectors, returnDomByDefault };
  return convert(html, { wordwrap: false, baseElements, selectors: SELECTORS, limits: { maxDepth: 200 } }).trim();
}

const html: string = workerData;
const body = textIn(html, ['main', '[role=main]']) || textIn(html, ['body'], true);
const title = textIn(html, ['head > title']);
parentPort?.postMessage(
  body &&
    [title, body]
      .join('\n\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
);
