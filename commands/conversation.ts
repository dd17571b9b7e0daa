import { type Cast, STYLES } from '../src/domain/cast.js';
import type { Answer } from '../src/domain/command.js';
import { type Conversation, initialState } from '../src/domain/conversation.js';
import { PlatformError, UsageError } from '../src/domain/errors.js';
import { toId } from '../src/domain/names.js';
import { channelKey, type Place } from '../src/domain/place.js';
import { EXPORT_FORMATS, exportConversation } from '../src/export/export.js';
import { requestAnalysis } from '../src/features/learning/records.js';
import { changeStage, stageOf } from '../src/features/stages/feature.js';
import { resetChannel } from '../src/privacy/eraser.js';
import { changeChannel, reviseChannelState } from '../src/store/channels.js';
import { lastConversation, openAt, setConversationState } from '../src/store/conversations.js';
import { plain } from '../src/text/format.js';
import { inEnglish, noSuch } from '../src/text/messages.js';
import { beginConversation, endConversation } from '../src/turn/conversation.js';
import { type Context, defineCommand } from './shared/command.js';
import {
  greet,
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
  if (!found) throw noSuch('new.noCategory', typed, ids);
  return found;
}

/** Undefined where a thread is not wanted or cannot be had; the conversation then stays in the channel. */
async function openThread(context: Context, category: string | undefined): Promise<Place | undefined> {
  const { core, platform, place, actor, at, t } = context;
  if (isPrivateChat(context) || place.thread) return undefined;
  const about = { category: category ?? 'none' };
  const opening = t('new.threadOpening', { name: plain(actor.name), ...about });
  try {
    const thread = await platform.openThread(place, t('new.threadTitle', { name: actor.name, ...about }), opening);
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
  description: inEnglish('command.new'),
  details: inEnglish('command.new.details'),
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'category',
      description: inEnglish('command.new.category'),
      type: 'word',
      suggest: ({ categories }: Cast) => categories.map(({ id }) => ({ label: id, value: id })),
    },
  ],
  examples: ['new', 'new career'],
  async run(context, args) {
    const { core, cast, channel, place, actor, at, t } = context;
    const category = args.category && requireCategory(cast, args.category);
    const last = await lastConversation(core.store, channel.id);
    await requireParticipant(context, openAt(last, at));
    if (!(await isFirstDelivery(context, 'new'))) return { text: t('new.already') };

    if (last) await endConversation(core, last);
    await reviseChannelState(core.store, channel.id, (room) => ({ ...room, exchanges: [] }));
    const thread = await openThread(context, category);
    if (!thread) await changeChannel(core.store, place, { historySince: at });
    if (category) await beginAbout(context, thread ?? place, category);
    const about = { category: category ?? 'none' };
    if (!thread) await tellChannel(context, t('new.announcement', { name: plain(actor.name), ...about }));
    await greet(context, thread ?? place, context.present);
    return { text: thread ? t('new.inThread') : t('new.done', about) };
  },
});

export const reset = defineCommand({
  name: 'reset',
  description: inEnglish('command.reset'),
  details: inEnglish('command.reset.details'),
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { actor, t } = context;
    const latest = await latestConversation(context);
    await requireParticipant(context, latest);
    if (!(await isFirstDelivery(context, 'reset'))) return { text: t('reset.already') };
    const messages = latest ? await context.core.store.messages.count({ conversation: latest.id }) : 0;
    await resetChannel(context.core, context.place, context.cast, context.at);
    await tellChannel(context, t('reset.announcement', { name: plain(actor.name) }));
    const which = openAt(latest, context.at) ? 'reset.erased' : 'reset.erasedLast';
    return { text: `${messages > 0 ? t(which, { count: messages }) : t('reset.nothing')} ${t('reset.afresh')}` };
  },
});

export async function exportOf(
  context: Context,
  conversation: Conversation | undefined,
  format: (typeof EXPORT_FORMATS)[number],
): Promise<Answer> {
  const { core, channel, platform, t } = context;
  const subject = { channel: channel.id, conversation, format, maxFileBytes: platform.maxFileBytes };
  const { files, messages } = await exportConversation(core, subject);
  if (messages === 0) return { text: t('export.nothing') };
  if (conversation) await core.store.conversations.patch({ id: conversation.id }, { exported: true });
  if (conversation && !conversation.exported) await requestAnalysis(core.store, conversation.id);
  return { text: t('export.done', { count: messages, files: files.length }), files };
}

export const exportChat = defineCommand({
  name: 'export',
  description: inEnglish('command.export'),
  details: inEnglish('command.export.details'),
  access: 'anyone',
  options: [
    {
      name: 'format',
      description: inEnglish('command.export.format'),
      type: 'word',
      choices: EXPORT_FORMATS,
      synonyms: { markdown: 'md' },
    },
  ],
  examples: ['export', 'export json'],
  run: async (context, { format = 'md' }) => exportOf(context, await lastNonEmptyConversation(context), format),
});

const CHOICES = [...STYLES, 'none'] as const;

export const style = defineCommand({
  name: 'style',
  description: inEnglish('command.style'),
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'style', description: inEnglish('command.style.style'), type: 'word', choices: CHOICES }],
  examples: ['style', 'style brainstorm'],
  async run(context, { style }) {
    const { t } = context;
    if (!style) {
      const current = (await openConversation(context))?.course.style;
      return {
        text: paragraphs(
          current ? t('style.current', { style: current }) : t('style.unset'),
          bullets(CHOICES.map((choice) => `${typed(context, `style ${choice}`)} ${t(`style.meaning.${choice}`)}`)),
        ),
        buttons: CHOICES.map((choice) => ({ label: choice, line: `style ${choice}` })),
      };
    }
    const conversation = await upcomingConversation(context);
    await setConversationState(context.core, conversation, {
      ...conversation.course,
      style: style === 'none' ? null : style,
    });
    return { text: t('style.done', { style, meaning: t(`style.meaning.${style}`) }) };
  },
});

const LONGEST_CONTEXT = 1000;

export const stage = defineCommand({
  name: 'stage',
  description: inEnglish('command.stage'),
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'to',
      description: inEnglish('command.stage.to'),
      type: 'word',
      suggest: ({ stages }: Cast) => stages.map(({ id }) => ({ label: id, value: id })),
    },
    { name: 'context', description: inEnglish('command.stage.context'), type: 'text' },
  ],
  examples: ['stage', 'stage guidance', 'stage action I have chosen the night course'],
  async run(context, { to, context: carried }) {
    const { core, cast, settings, t } = context;
    if (!settings.flags.stages) throw new UsageError(t('stage.off'));
    const course = (await openConversation(context))?.course ?? initialState(cast);
    if (!to) {
      return {
        text: paragraphs(
          t('stage.current', { stage: plain(stageOf(cast, course).id) }),
          bullets(cast.stages.map(({ id, instructions }) => `${typed(context, `stage ${id}`)} ${plain(instructions)}`)),
        ),
      };
    }
    if (carried && carried.length > LONGEST_CONTEXT) {
      throw new UsageError(t('stage.tooLong', { most: LONGEST_CONTEXT }));
    }
    // Checked first, so that an unknown stage does not start a conversation.
    const next = changeStage({ cast, course }, to, { carried: carried || undefined });
    await setConversationState(core, await upcomingConversation(context), next);
    return { text: t('stage.done', { stage: plain(next.stage) }) };
  },
});
