import { LRUCache } from 'lru-cache';
import { SECOND } from '../../../src/domain/time.js';
import type { Incoming } from '../../../src/ports/inbox.js';

/** A proxy reposts within a second or two, and takes longer with a large file. */
const WINDOW = 10 * SECOND;
const MAX_TAG = 32;

/** What Tupperbox puts above a reply, since a webhook cannot make a real one. */
const REPLY_HEADER = /^(?:>.*\n){1,3}/;

/** PluralKit and Tupperbox delete a person's message, and post it again by webhook without the tags that marked it. */
interface Proxies {
  remember(original: Incoming): void;
  /** The webhook's message as its real author's, if it repeats what someone has just said there. */
  claim(posted: Incoming): Incoming | undefined;
  wasClaimed(messageId: string): boolean;
}

/** A tag is a word or a few marks, such as `r:` or `[`. Several words are a tag only if marks set them off. */
function isTag(rest: string): boolean {
  const tag = rest.trim();
  return tag.length <= MAX_TAG && (!/\s/.test(tag) || /^[-~<[|]|[:>\]|]$/.test(tag));
}

function repeats(original: Incoming, posted: Incoming, text: string): boolean {
  if (!text) return Boolean(original.attachments?.length && posted.attachments?.length) && isTag(original.text);
  const at = original.text.indexOf(text);
  return at >= 0 && isTag(original.text.slice(0, at)) && isTag(original.text.slice(at + text.length));
}

export function createProxies(): Proxies {
  const recent = new LRUCache<string, Incoming[]>({ max: 1000 });
  const claimed = new LRUCache<string, true>({ max: 2000 });

  /** By the messages' own times, which a slow database or a catch-up does not stretch. */
  const before = ({ place, at }: Incoming): Incoming[] =>
    (recent.get(place.id) ?? []).filter((earlier) => at - earlier.at <= WINDOW).slice(-20);

  return {
    remember: (original) => void recent.set(original.place.id, [...before(original), original]),

    claim(posted): Incoming | undefined {
      const candidates = before(posted);
      for (const original of candidates) {
        const texts = original.replyTo ? [posted.text, posted.text.replace(REPLY_HEADER, '')] : [posted.text];
        const text = texts.find((candidate) => repeats(original, posted, candidate));
        if (text === undefined) continue;
        recent.set(posted.place.id, candidates.toSpliced(candidates.indexOf(original), 1));
        claimed.set(posted.id, true);
        const { id, at, attachments } = posted;
        const author = { id: original.author.id, name: posted.author.name };
        return { ...original, id, at, attachments, author, text, reposts: original.id };
      }
      return undefined;
    },

    wasClaimed: (messageId) => claimed.has(messageId),
  };
}
