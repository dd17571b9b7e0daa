// Turns a transcript's records into messages, and keeps count of whatever it had to assume or leave out.

import { createHash } from 'node:crypto';
import { parseJsonLine } from '../../../adapters/terminal/input.js';
import { terminalPerson } from '../../../adapters/terminal/platform.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import type { Imported } from '../../features/memory/import.js';
import type { ExportedMessage, ExportReader } from '../../ports/export.js';
import { TOO_LONG } from '../../turn/notices.js';

/** What other programs call these fields. */
const ALIASES = {
  text: ['text', 'content', 'message'],
  author: ['author', 'user', 'username', 'user_name', 'sender', 'speaker', 'from', 'name'],
  at: ['at', 'timestamp', 'ts', 'created_at', 'createdat', 'datetime', 'date', 'time'],
};

const CAVEATS = {
  passedOver: "Left out, as bots' posts, the platform's own lines or empty",
  noAuthor: 'With no author, and so stored as "User"',
  noName: "With no name in the export, and so stored under the author's id (keep users.json with it)",
  timeBefore: 'With no time, and so dated like the message before',
  noTime: 'With no time, and so dated today',
};

/** Coterie's own lines. */
const PLAIN: ExportReader = {
  takes: () => true,
  async read(record) {
    const firstOf = (keys: string[]): unknown => keys.map((key) => record[key]).find((value) => value != null);
    const fields = Object.entries(ALIASES).map(([field, keys]) => [field, firstOf(keys)]);
    const message = parseJsonLine(JSON.stringify({ id: record.id, ...Object.fromEntries(fields) }));
    if (!message.text) throw new UsageError('"text" is empty.');
    return message;
  },
};

export interface MessageReader {
  /** Undefined for what is passed over. */
  read(record: Record<string, unknown>): Promise<Imported | undefined>;
  /** A line for each thing that was assumed or left out. */
  caveats(): string[];
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 16);
}

export function createMessageReader(platforms: ExportReader[]): MessageReader {
  const counts = new Map<keyof typeof CAVEATS, number>();
  const count = (caveat: keyof typeof CAVEATS): undefined => void counts.set(caveat, (counts.get(caveat) ?? 0) + 1);
  const contents = new Map<string, string>();
  const ownerOfName = new Map<string, string | undefined>();
  let chain = '';
  let lastAt: number | undefined;

  /** The terminal knows people by name, so a second person of one name gets their id beside it. */
  function nameOf({ author, authorId }: ExportedMessage): string {
    if (!author) {
      count(authorId ? 'noName' : 'noAuthor');
      return authorId ?? 'User';
    }
    const key = author.toLowerCase();
    if (!ownerOfName.has(key)) ownerOfName.set(key, authorId);
    return !authorId || ownerOfName.get(key) === authorId ? author : `${author} (${authorId})`;
  }

  return {
    async read(record) {
      const message = await (platforms.find(({ takes }) => takes(record)) ?? PLAIN).read(record);
      if (!message) return count('passedOver');
      const { id, text, at } = message;
      if (text.length > LIMITS.messageCharacters) throw new UsageError(TOO_LONG);
      const content = digest(JSON.stringify([message.author ?? 'User', text, at]));
      if (id && (contents.get(id) ?? content) !== content)
        throw new UsageError('An earlier line has that id. Give each its own.');
      if (id) contents.set(id, content);
      // A message with no id gets one from all that came before it, so a second import adds nothing.
      chain = digest(chain + content);
      if (at === undefined) count(lastAt === undefined ? 'noTime' : 'timeBefore');
      lastAt = at ?? lastAt;
      return { id: id ?? chain, text, author: terminalPerson(nameOf(message)), at: lastAt };
    },
    caveats: () => [...counts].map(([caveat, times]) => `${CAVEATS[caveat]}: ${times}.`),
  };
}
