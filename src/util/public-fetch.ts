import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { useAgent } from 'request-filtering-agent';
import { UsageError } from '../domain/errors.js';

const MOST_REDIRECTS = 5;
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Coterie link reader)',
  accept: 'text/html, application/pdf, text/*;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip, br',
};
const DECODERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

interface FetchOptions {
  /** Names or addresses, each with or without a port, that may be reached although they are not public. */
  allowedHosts: readonly string[];
  signal: AbortSignal;
  /** Of the body once it is unpacked, by its media type. It may throw, to refuse that type unread. */
  mostBytes(mediaType: string, url: URL): number;
}

export interface Fetched {
  /** After redirects. */
  url: URL;
  mediaType: string;
  bytes: Buffer;
  /** The body went on past `mostBytes`, and the rest was not read. */
  cutOff: boolean;
}

/** The agent checks the address that it connects to, so a name cannot resolve one way for the check and another after it. */
function request(url: URL, { allowedHosts, signal }: FetchOptions): Promise<IncomingMessage> {
  if (!/^https?:$/.test(url.protocol)) throw new UsageError('Only http and https addresses can be read.');
  const secure = url.protocol === 'https:';
  const names = [url.hostname, `${url.hostname}:${url.port || (secure ? 443 : 80)}`];
  const allowPrivateIPAddress = allowedHosts.some((host) => names.includes(host.toLowerCase()));
  const options = { agent: useAgent(url.href, { allowPrivateIPAddress }), headers: HEADERS, signal };
  return new Promise((resolve, reject) => {
    (secure ? getHttps : getHttp)(url, options, resolve).on('error', (error: NodeJS.ErrnoException) => {
      // The agent's own message gives the address, which would tell a stranger about the operator's network.
      const cause = / is not allowed\./.test(error.message) ? 'is not public' : `cannot be reached (${error.code})`;
      reject(new UsageError(`That address ${cause}, so it was not read.`));
    });
  });
}

async function readBody(response: IncomingMessage, most: number): Promise<Pick<Fetched, 'bytes' | 'cutOff'>> {
  const decoder = DECODERS[response.headers['content-encoding']?.toLowerCase() ?? '']?.();
  const body: Readable = decoder ? pipeline(response, decoder, () => {}) : response;
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > most) break;
    }
  } catch {
    throw new UsageError('The site broke off its answer.');
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, most)), cutOff: length > most };
}

/** Downloads from a public address, checking each redirect anew. A `UsageError` gives the cause of a failure. */
export async function fetchPublic(address: URL, options: FetchOptions): Promise<Fetched> {
  let url = address;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const response = await request(url, options);
    try {
      const { statusCode: status = 0, headers } = response;
      if (status >= 300 && status < 400 && headers.location && URL.canParse(headers.location, url.href)) {
        url = new URL(headers.location, url);
        continue;
      }
      if (status >= 300) throw new UsageError(`The site answered with status ${status}.`);
      const mediaType = headers['content-type'] ?? '';
      return { url, mediaType, ...(await readBody(response, options.mostBytes(mediaType, url))) };
    } finally {
      response.destroy();
    }
  }
  throw new UsageError(`The site redirected more than ${MOST_REDIRECTS} times.`);
}
