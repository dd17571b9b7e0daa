import { z } from 'zod';
import { UsageError } from '../../src/domain/errors.js';
import type { ExportReader } from '../../src/ports/export.js';
import { parseTime } from '../../src/text/dates.js';
import { lineOf } from '../../src/text/format.js';

const Name = z.string().nullish();
/** With the fields of both DiscordChatExporter and Discord itself. */
const User = z.object({
  id: z.coerce.string().optional(),
  nickname: Name,
  global_name: Name,
  name: Name,
  username: Name,
  isBot: z.boolean().optional(),
  bot: z.boolean().optional(),
});
type User = z.infer<typeof User>;

const Exported = z.object({
  id: z.coerce.string().optional(),
  type: z.coerce.string().trim().toLowerCase().default('default'),
  timestamp: z.coerce.string(),
  content: z.string().nullish(),
  /** In a data package, which holds one person's messages and names no author. */
  contents: z.coerce.string().nullish(),
  author: User.optional(),
  mentions: z.array(User).catch([]),
  attachments: z.array(z.object({ fileName: Name, filename: Name })).catch([]),
});

/** The rest are Discord's own lines, such as "pinned a message". */
const SPOKEN = new Set(['default', 'reply', '0', '19']);

function nameOf({ nickname, global_name, name, username }: User = {}): string | undefined {
  return nickname || global_name || name || username || undefined;
}

/** Reads DiscordChatExporter's JSON, messages saved from the API, and a person's own data package. */
export async function discordExport(find: (name: string) => Promise<unknown>): Promise<ExportReader> {
  const owner = User.safeParse((await find('account/user.json')) ?? (await find('Account/user.json'))).data;
  return {
    takes: (record) => 'timestamp' in record && (record.author instanceof Object || 'contents' in record),
    async read(record) {
      const { data } = Exported.safeParse(record);
      if (!data) throw new UsageError('That is not a message as Discord or DiscordChatExporter writes it.');
      const { id, type, timestamp, content, contents, author = owner, mentions } = data;
      const text = (content ?? contents ?? '')
        .replace(
          /<@!?(\d+)>/g,
          (_, user: string) => `@${nameOf(mentions.find((each) => each.id === user)) ?? 'someone'}`,
        )
        .replace(/<a?(:\w+:)\d+>/g, '$1')
        .trim();
      const attachments = data.attachments.map((file) => ({
        name: file.fileName ?? file.filename ?? 'file',
        url: '',
        size: 0,
      }));
      if (!SPOKEN.has(type) || author?.isBot || author?.bot || !(text || attachments.length)) return undefined;
      return {
        id,
        at: parseTime(timestamp),
        text: text || lineOf({ text, attachments }),
        authorId: author?.id,
        author: nameOf(author),
      };
    },
  };
}
