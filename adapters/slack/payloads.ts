import { z } from 'zod';

// The parts of Slack's payloads that Coterie reads.

const File = z.object({
  name: z.string().nullish(),
  mimetype: z.string().optional(),
  size: z.number().default(0),
  url_private: z.string().default(''),
});

/** What a person forwards comes as one of these, with `is_share`. The others are previews of links. */
const Enclosure = z.object({
  is_share: z.boolean().optional(),
  text: z.string().catch(''),
  files: z.array(File).catch([]),
});

export const Message = z.object({
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  text: z.string().catch(''),
  files: z.array(File).default([]),
  attachments: z.array(Enclosure).catch([]),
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
