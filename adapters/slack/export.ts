import { z } from 'zod';
import { UsageError } from '../../src/domain/errors.js';
import type { Place } from '../../src/domain/place.js';
import type { ExportReader } from '../../src/ports/export.js';
import { lineOf } from '../../src/text/format.js';
import { toIncoming } from './in/incoming.js';
import { Message } from './payloads.js';

const Profile = z.object({
  display_name: z.string().nullish(),
  real_name: z.string().nullish(),
  name: z.string().nullish(),
});
const Users = z
  .array(Profile.extend({ id: z.string(), is_bot: z.boolean().optional(), profile: Profile.optional() }))
  .catch([]);
const Channels = z.array(z.object({ id: z.string(), name: z.string().optional() })).catch([]);
const Signed = z.object({ user: z.string(), user_profile: Profile });
const Exported = Message.extend({ ts: z.coerce.string().regex(/^\d{9,11}(\.\d+)?$/) });

function nameIn({ display_name, real_name, name }: z.infer<typeof Profile>): string | undefined {
  return display_name || real_name || name || undefined;
}

/** The folders of an export's private channels and DMs. */
export async function privateFolders(find: (name: string) => Promise<unknown>): Promise<Set<string>> {
  const lists = await Promise.all(['groups.json', 'mpims.json', 'dms.json'].map(find));
  return new Set(lists.flatMap((list) => Channels.parse(list).map(({ id, name }) => name ?? id)));
}

/** Reads the messages of a workspace's export as those of its events are read. */
export async function slackExport(find: (name: string) => Promise<unknown>, place: Place): Promise<ExportReader> {
  const users = Users.parse((await find('users.json')) ?? (await find('org_users.json')));
  const names = new Map(users.map((user) => [user.id, nameIn(user.profile ?? {}) ?? nameIn(user)]));
  const bots = new Set([...users.filter(({ is_bot }) => is_bot).map(({ id }) => id), 'USLACKBOT']);
  const channels = new Map(Channels.parse(await find('channels.json')).map(({ id, name }) => [id, name]));
  const directory: Parameters<typeof toIncoming>[3] = {
    profile: async (id) => ({ name: names.get(id) ?? id, isBot: bots.has(id), unknown: !names.get(id) }),
    nameOf: async (id) => channels.get(id),
    file: async (file) => file,
  };

  return {
    takes: (record) => 'ts' in record && !('author' in record) && ('user' in record || record.type === 'message'),
    learn(record): void {
      const { data } = Signed.safeParse(record);
      if (data && !names.get(data.user)) names.set(data.user, nameIn(data.user_profile));
    },
    async read(record) {
      const { data: message } = Exported.safeParse(record);
      if (!message) throw new UsageError('Its "ts" is not a time as Slack writes it, such as "1772442000.000100".');
      const incoming = await toIncoming(message, place, 'no bot', directory);
      if (!incoming || !(incoming.text || incoming.attachments?.length)) return undefined;
      const { id, author, at, text } = incoming;
      return { id, at, text: text || lineOf(incoming), authorId: author.id, author: names.get(author.id) };
    },
  };
}
