import { type Cast, STYLES, type Style } from '../src/domain/cast.js';
import type { Answer } from '../src/domain/command.js';
import { type Conversation, initialState } from '../src/domain/conversation.js';
import { PlatformError, UsageError } from '../src/domain/errors.js';
import { suggest } from '../src/domain/fields.js';
import { toId } from '../src/domain/names.js';
import { channelKey, type Place } from '../src/domain/place.js';
import { EXPORT_FORMATS, exportConversation } from '../src/export/export.js';
import { requestAnalysis } from '../src/features/learning/records.js';
import { changeStage, stageOf } from '../src/features/stages/feature.js';
import { resetChannel } from '../src/privacy/eraser.js';
import { changeChannel, reviseChannelState } from '../src/store/channels.js';
import { lastConversation, openAt, setConversationState } from '../src/store/conversations.js';
import { counted, plain } from '../src/text/format.js';
import { beginConversation, endConversation } from '../src/turn/conversation.js';
import { type Context, defineCommand } from './shared/command.js';
import {
  isFirstDelivery,
  isPrivateChat,
  lastNonEmptyConversation,
  latestConversation,
  openConversation,
  requireParticipant,
  tellChannel,
  upcomingConversation,
} from './shared/conversation.js';
import { bullets, paragraphs, typed } from './shared/format.js';

// `new`, `reset`, `export`, `style` and `stage`.

function requireCategory({ categories }: Cast, typed: string): string {
  const ids = categories.map(({ id }) => id);
  const found = ids.find((id) => toId(id) === toId(typed));
  if (!found) throw new UsageError(`There is no such category. ${suggest(typed.toLowerCase(), ids)}`);
  return found;
}

/** Undefined where a thread is not wanted or cannot be had; the conversation then stays in the channel. */
async function openThread(context: Context, about: string): Promise<Place | undefined> {
  const { core, platform, place, actor, at } = context;
  if (isPrivateChat(context) || place.thread) return undefined;
  const opening = `${plain(actor.name)} started a new conversation${plain(about) && ` ${plain(about)}`}. In this thread the cast answers without being named.`;
  try {
    const thread = await platform.openThread(place, `${actor.name}'s conversation ${about}`.trim(), opening);
    if (thread) await changeChannel(core.store, thread, { mode: 'dedicated', modeSetAt: at });
    return thread;
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    core.monitor.event('platformProblem', { platform: place.platform, cause: error.message });
    return undefined;
  }
}

async function beginAbout({ core, cast, at }: Context, place: Place, category: string): Promise<void> {
  const last = await lastConversation(core.store, channelKey(place));
  const conversation = await beginConversation(core, { place, cast, at, last });
  await setConversationState(core, conversation, { ...conversation.course, category });
}

export const startNew = defineCommand({
  name: 'new',
  description: 'End this conversation and start another',
  details:
    'In a shared channel it opens a thread, where the cast answers without being named. While a conversation is open there, only those who took part and admins can end it.',
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'category',
      description: 'What the next one is about',
      type: 'word',
      suggest: ({ categories }: Cast) => categories.map(({ id }) => ({ label: id, value: id })),
    },
  ],
  examples: ['new', 'new career'],
  async run(context, args) {
    const { core, cast, channel, place, at } = context;
    const category = args.category && requireCategory(cast, args.category);
    const last = await lastConversation(core.store, channel.id);
    await requireParticipant(context, openAt(last, at));
    if (!(await isFirstDelivery(context, 'new'))) return { text: 'That conversation has been started already.' };

    if (last) await endConversation(core, last);
    await reviseChannelState(core.store, channel.id, (room) => ({ ...room, exchanges: [] }));
    const about = category ? `about ${category}` : '';
    const thread = await openThread(context, about);
    if (!thread) await changeChannel(core.store, place, { historySince: at });
    if (category) await beginAbout(context, thread ?? place, category);
    if (thread) return { text: 'Your new conversation is in the thread that just opened.' };
    const started = plain(`started a new conversation ${about}`);
    await tellChannel(context, `${started}.`);
    return { text: `You ${started}.` };
  },
});

export const reset = defineCommand({
  name: 'reset',
  description: 'Erase this conversation and start afresh',
  details:
    'None of it reaches a later prompt or export. With none open, it erases the last one. In a shared channel it is for those who took part, and admins.',
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const latest = await latestConversation(context);
    await requireParticipant(context, latest);
    if (!(await isFirstDelivery(context, 'reset'))) return { text: 'That reset has been done already.' };
    const messages = latest ? await context.core.store.messages.count({ conversation: latest.id }) : 0;
    await resetChannel(context.core, context.place, context.cast, context.at);
    await tellChannel(context, 'reset the conversation. The cast remembers none of it.');
    const which = openAt(latest, context.at) ? 'This conversation' : 'The last conversation, which had ended,';
    const erased =
      messages > 0 ? `${which} is erased: ${counted(messages, 'message')}.` : 'There was no conversation to erase.';
    return { text: `${erased} The cast starts afresh, and earlier conversations are kept.` };
  },
});

export async function exportOf(
  context: Context,
  conversation: Conversation | undefined,
  format: (typeof EXPORT_FORMATS)[number],
): Promise<Answer> {
  const { core, channel, platform } = context;
  const subject = { channel: channel.id, conversation, format, maxFileBytes: platform.maxFileBytes };
  const { files, messages } = await exportConversation(core, subject);
  if (messages === 0) return { text: 'There is no conversation here to export.' };
  if (conversation) await core.store.conversations.patch({ id: conversation.id }, { exported: true });
  if (conversation && !conversation.exported) await requestAnalysis(core.store, conversation.id);
  const split = files.length > 1 ? `, in ${files.length} files` : '';
  return { text: `Here is the conversation: ${counted(messages, 'message')}${split}.`, files };
}

export const exportChat = defineCommand({
  name: 'export',
  description: 'Get the whole conversation as a file',
  details: 'With none open, it gives the last one. A conversation too large for one file comes in several.',
  access: 'anyone',
  options: [
    {
      name: 'format',
      description: 'Markdown, unless you choose JSON',
      type: 'word',
      choices: EXPORT_FORMATS,
      synonyms: { markdown: 'md' },
    },
  ],
  examples: ['export', 'export json'],
  run: async (context, { format = 'md' }) => exportOf(context, await lastNonEmptyConversation(context), format),
});

const CHOICES = [...STYLES, 'none'] as const;

const MEANING: Record<Style | 'none', string> = {
  brainstorm: 'many ideas, none judged yet',
  'guided-discovery': 'questions that help you work it out yourself',
  'deep-dive': 'one point, in detail',
  none: 'whatever suits the moment',
};

export const style = defineCommand({
  name: 'style',
  description: 'See or change how the cast talks in this conversation',
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'style', description: 'The style to use', type: 'word', choices: CHOICES }],
  examples: ['style', 'style brainstorm'],
  async run(context, { style }) {
    if (!style) {
      const current = (await openConversation(context))?.course.style;
      return {
        text: paragraphs(
          current ? `The style is **${current}**.` : 'No style is set.',
          bullets(CHOICES.map((choice) => `${typed(context, `style ${choice}`)} ${MEANING[choice]}`)),
        ),
        buttons: CHOICES.map((choice) => ({ label: choice, line: `style ${choice}` })),
      };
    }
    const conversation = await upcomingConversation(context);
    await setConversationState(context.core, conversation, {
      ...conversation.course,
      style: style === 'none' ? null : style,
    });
    return { text: `The style is now **${style}**: ${MEANING[style]}.` };
  },
});

const LONGEST_CONTEXT = 1000;

export const stage = defineCommand({
  name: 'stage',
  description: 'See or change the stage of this conversation',
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'to',
      description: 'The stage to move to',
      type: 'word',
      suggest: ({ stages }: Cast) => stages.map(({ id }) => ({ label: id, value: id })),
    },
    { name: 'context', description: 'What the next speaker should keep in mind', type: 'text' },
  ],
  examples: ['stage', 'stage guidance', 'stage action I have chosen the night course'],
  async run(context, { to, context: carried }) {
    const { core, cast, settings } = context;
    if (!settings.flags.stages) throw new UsageError('An admin has switched stages off in this channel.');
    const course = (await openConversation(context))?.course ?? initialState(cast);
    if (!to) {
      return {
        text: paragraphs(
          `The stage is **${plain(stageOf(cast, course).id)}**.`,
          bullets(cast.stages.map(({ id, instructions }) => `${typed(context, `stage ${id}`)} ${plain(instructions)}`)),
        ),
      };
    }
    if (carried && carried.length > LONGEST_CONTEXT) {
      throw new UsageError(`The context is over the limit of ${LONGEST_CONTEXT} characters. Shorten it.`);
    }
    // Checked first, so that an unknown stage does not start a conversation.
    const next = changeStage({ cast, course }, to, { carried: carried || undefined });
    await setConversationState(core, await upcomingConversation(context), next);
    return { text: `The stage is now **${plain(next.stage)}**.` };
  },
});
