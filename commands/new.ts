import type { Cast } from '../src/domain/cast.js';
import { PlatformError, UsageError } from '../src/domain/errors.js';
import { suggest } from '../src/domain/fields.js';
import { toId } from '../src/domain/names.js';
import { channelKey, type Place } from '../src/domain/place.js';
import { changeChannel, reviseChannelState } from '../src/store/channels.js';
import { lastConversation, openAt, setConversationState } from '../src/store/conversations.js';
import { plain } from '../src/text/format.js';
import { beginConversation, endConversation } from '../src/turn/conversation.js';
import { isAlone, once, requirePart, tellChannel } from './kit/audience.js';
import { type Context, defineCommand } from './kit/command.js';

function requireCategory({ categories }: Cast, typed: string): string {
  const ids = categories.map(({ id }) => id);
  const found = ids.find((id) => toId(id) === toId(typed));
  if (!found) throw new UsageError(`There is no such category. ${suggest(typed.toLowerCase(), ids)}`);
  return found;
}

/** Undefined where a thread is not wanted or cannot be had; the conversation then stays in the channel. */
async function openThread(context: Context, about: string): Promise<Place | undefined> {
  const { core, platform, place, actor, at } = context;
  if (isAlone(context) || place.thread) return undefined;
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
    await requirePart(context, openAt(last, at));
    if (!(await once(context, 'new'))) return { text: 'That conversation has been started already.' };

    if (last) await endConversation(core, last);
    await reviseChannelState(core.store, channel.id, (room) => ({ ...room, exchanges: [] }));
    const about = category ? `about ${category}` : '';
    const thread = await openThread(context, about);
    if (category) await beginAbout(context, thread ?? place, category);
    if (thread) return { text: 'Your new conversation is in the thread that just opened.' };
    const started = plain(`started a new conversation ${about}`);
    await tellChannel(context, `${started}.`);
    return { text: `You ${started}.` };
  },
});
