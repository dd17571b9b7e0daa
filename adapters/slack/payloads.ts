import { z } from 'zod';

// The parts of Slack's payloads that Coterie reads.

/** Apps fill these fields freely, and one that is odd must not cost the message. */
const Words = z.string().optional().catch(undefined);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodCatch<z.ZodArray<Item>> => z.array(item).catch([]);

export const File = z.object({
  id: Words,
  name: Words,
  title: Words,
  alt_txt: Words,
  mimetype: Words,
  /** `slack_audio` for a voice clip. */
  subtype: Words,
  /** `tombstone` once it is deleted. */
  mode: Words,
  /** In Slack Connect this is `check_file_info`, and only the id comes with it. */
  file_access: Words,
  size: z.number().default(0),
  url_private: z.string().default(''),
});
export type File = z.infer<typeof File>;

const BLOCK_WORDS = [
  'type',
  'url',
  'name',
  'style',
  'range',
  'fallback',
  'alt_text',
  'user_id',
  'channel_id',
  'usergroup_id',
] as const;
const BLOCK_PARTS = [
  'text',
  'title',
  'subtitle',
  'label',
  'body',
  'description',
  'details',
  'output',
  'accessory',
  'element',
  'placeholder',
] as const;
const BLOCK_LISTS = ['elements', 'fields', 'options', 'blocks', 'child_blocks', 'tasks', 'actions'] as const;

/** A block, an element or a text object of Block Kit, which has dozens of kinds and few names for their fields. */
export type Block = { [Key in (typeof BLOCK_WORDS)[number]]?: string } & {
  [Key in (typeof BLOCK_PARTS)[number]]?: Block | string;
} & { [Key in (typeof BLOCK_LISTS)[number]]?: Block[] } & { rows?: Block[][] };

const fieldsOf = (keys: readonly string[], type: z.ZodType): z.ZodRawShape =>
  Object.fromEntries(keys.map((key) => [key, type.optional().catch(undefined)]));
const Block: z.ZodType<Block> = z.lazy(() =>
  z.object({
    ...fieldsOf(BLOCK_WORDS, z.string()),
    ...fieldsOf(BLOCK_PARTS, z.union([z.string(), Block])),
    ...fieldsOf(BLOCK_LISTS, z.array(Block)),
    ...fieldsOf(['rows'], z.array(z.array(Block.catch({})))),
  }),
);

/** A forwarded message (`is_share`), the preview of a link, or an app's card. */
const Enclosure = z.object({
  is_share: z.boolean().optional(),
  is_msg_unfurl: z.boolean().optional(),
  from_url: Words,
  service_name: Words,
  author_name: Words,
  pretext: Words,
  title: Words,
  title_link: Words,
  text: z.string().catch(''),
  fields: listOf(z.object({ title: Words, value: z.coerce.string().optional() })),
  blocks: listOf(Block),
  actions: listOf(Block),
  footer: Words,
  fallback: Words,
  files: listOf(File),
});
export type Enclosure = z.infer<typeof Enclosure>;

export const Message = z.object({
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  /** The name that a bot posted under. */
  username: Words,
  bot_profile: z.object({ name: Words }).optional().catch(undefined),
  text: z.string().catch(''),
  blocks: listOf(Block),
  files: listOf(File),
  attachments: listOf(Enclosure),
  reactions: listOf(z.object({ name: z.string(), count: z.number(), users: listOf(z.string()) })),
  reply_count: z.number().optional(),
  edited: z.object({ ts: z.string() }).optional(),
  metadata: z.object({ event_payload: z.record(z.string(), z.unknown()).optional() }).optional(),
});
export type Message = z.infer<typeof Message>;

const MessageEvent = Message.extend({
  type: z.enum(['message', 'app_mention']),
  channel: z.string(),
  channel_type: z.string().optional(),
  /** With `message_changed`. */
  message: Message.optional(),
  previous_message: Message.optional(),
  deleted_ts: z.string().optional(),
});
export type MessageEvent = z.infer<typeof MessageEvent>;

const ReactionEvent = z.object({
  type: z.enum(['reaction_added', 'reaction_removed']),
  user: z.string(),
  reaction: z.string(),
  /** Who wrote the message. A persona's post has the bot's id or none. */
  item_user: z.string().optional(),
  item: z.object({ channel: z.string(), ts: z.string() }),
});
export type ReactionEvent = z.infer<typeof ReactionEvent>;

const ChannelDeleted = z.object({ type: z.enum(['channel_deleted', 'group_deleted']), channel: z.string() });

const Uninstalled = z.union([
  z.object({ type: z.literal('app_uninstalled') }),
  z.object({ type: z.literal('tokens_revoked'), tokens: z.object({ bot: z.array(z.string()).min(1) }) }),
]);

const SlashCommand = z.object({
  command: z.string(),
  text: z.string().default(''),
  user_id: z.string(),
  channel_id: z.string(),
  trigger_id: z.string(),
  response_url: z.string(),
});
export type SlashCommand = z.infer<typeof SlashCommand>;

const Press = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ value: z.string() })]),
  trigger_id: z.string(),
  response_url: z.string().optional(),
});
export type Press = z.infer<typeof Press>;

const Input = z.record(z.string(), z.object({ value: z.string().nullish() }));
const Submission = z.object({
  type: z.literal('view_submission'),
  user: z.object({ id: z.string() }),
  view: z.object({
    id: z.string(),
    private_metadata: z.string(),
    state: z.object({ values: z.record(z.string(), Input) }),
  }),
});
export type Submission = z.infer<typeof Submission>;

export const Payload = z.union([
  z.object({
    event: z.union([MessageEvent, ReactionEvent, ChannelDeleted, Uninstalled]),
    is_ext_shared_channel: z.boolean().optional(),
  }),
  SlashCommand,
  Press,
  Submission,
]);
