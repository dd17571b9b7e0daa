import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import type { ReplyContext } from '../core/turn.js';
import { UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { isPdf, isText, readDocument } from '../text/documents.js';
import { contentOf, megabytes } from '../text/format.js';
import { readHtml } from '../text/html.js';
import type { Fetched } from '../util/public-fetch.js';

/** A longer page is read up to here, which is far more than a prompt has room for. */
const PAGE_BYTES = 2 * 1024 * 1024;
const HTML = /^(?:$|text\/html|application\/xhtml)/i;
/** What may follow an address in a sentence: its fragment, closing marks, or a script that needs no space. */
const ENDS_THERE = /^\/?(?:#|[.,;:!?'"*_~)\]]*(?:$|[\s<>|`([]|\P{ASCII}))/u;
const BEGINS_THERE = /(?:^|[^\w./@=%-]|(?:^|\s)_+)$/;

function mentions(text: string, address: string): boolean {
  for (let at = text.indexOf(address); at !== -1; at = text.indexOf(address, at + 1)) {
    const end = at + address.length;
    if (BEGINS_THERE.test(text.slice(Math.max(0, at - 4), at)) && ENDS_THERE.test(text.slice(end, end + 40)))
      return true;
  }
  return false;
}

/**
 * An address that the model made up could carry what it knows to whoever owns the site. So the whole of it must have been
 * written here, and not by a persona.
 */
function wasShared(typed: string, url: URL, { burst, history }: ReplyContext): boolean {
  const spellings = [typed, url.href].map((address) => address.replace(/#.*/s, '').replace(/\/$/, ''));
  const bare = spellings.map((address) => address.replace(/^https?:\/\//i, ''));
  const addresses = [...spellings, ...bare].filter((address) => /[.:]/.test(address));
  const said = [...burst, ...history.messages, ...(history.quoted ? [history.quoted] : [])];
  const text = said.flatMap((message) => (message.persona ? [] : contentOf(message))).join('\n');
  return addresses.some((address) => mentions(text, address));
}

function toUrl(typed: string): URL {
  const address = /^[a-z][a-z\d+.-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`;
  if (!URL.canParse(address)) throw new UsageError('That is not a web address.');
  return new URL(address);
}

function isPdfAt(mediaType: string, url: URL): boolean {
  return !isText({ mediaType }) && isPdf({ mediaType, name: url.pathname });
}

function mostBytes(mediaType: string, url: URL): number {
  if (isPdfAt(mediaType, url)) return LIMITS.fileBytes;
  if (HTML.test(mediaType) || isText({ mediaType, name: url.pathname })) return PAGE_BYTES;
  throw new UsageError('That is not a page, a PDF or a text file.');
}

/** Browsers show a page whatever its bytes, so one that is not valid is read as well as it can be. */
function decodePage({ bytes, mediaType }: Fetched): string {
  const charset = /charset=["']?([\w-]+)/i.exec(`${mediaType} ${bytes.toString('latin1', 0, 1024)}`)?.[1];
  try {
    return new TextDecoder(charset).decode(bytes, { stream: true });
  } catch {
    return bytes.toString();
  }
}

async function textOf(fetched: Fetched, signal: AbortSignal): Promise<string> {
  const { url, mediaType, bytes, cutOff } = fetched;
  if (isPdfAt(mediaType, url)) {
    if (cutOff) throw new UsageError(`It is over the limit of ${megabytes(LIMITS.fileBytes)}.`);
    return (await readDocument(bytes, { mediaType: 'application/pdf' })).text.replaceAll('\f', '\n\n');
  }
  const page = decodePage(fetched);
  return HTML.test(mediaType) ? readHtml(page, signal) : page;
}

export const readLink = defineTool({
  name: 'read_link',
  description:
    'Reads a web page or a PDF whose address someone has posted here. Use it before you speak of what a link says.',
  input: z.object({ url: z.string().trim().min(4).max(2048).describe('Exactly as it was posted') }),
  activity: (_input, { t }) => t('tools.reading'),
  wanted: { by: /\bhttps?:\/\//i, notice: 'tools.cannotRead' },
  async execute({ url: typed }, context) {
    const { core, signal } = context;
    const url = toUrl(typed);
    if (!wasShared(typed, url, context))
      throw new UsageError(
        'Only an address that a person has posted in this conversation can be read, exactly as posted.',
      );
    const { fetchPublic } = await import('../util/public-fetch.js');
    const fetched = await fetchPublic(url, { allowedHosts: core.policy.allowedHosts, signal, mostBytes });
    const text = await textOf(fetched, signal);
    if (!text.trim()) throw new UsageError('The page has no text. It may need a browser, or a sign-in.');
    return { result: text };
  },
});
