import type { Cast } from '../src/domain/cast.js';
import { type Channel, type ChannelSettings, FLAGS, Flag, MODES, type Mode, PACINGS } from '../src/domain/channel.js';
import { UsageError } from '../src/domain/errors.js';
import { suggest } from '../src/domain/fields.js';
import { toId } from '../src/domain/names.js';
import { changeChannel, loadChannel, reviseChannelState, threadsOf } from '../src/store/channels.js';
import { lastConversation } from '../src/store/conversations.js';
import { listed, plain } from '../src/text/format.js';
import { endConversation } from '../src/turn/conversation.js';
import { type Context, defineCommand, type Option } from './shared/command.js';
import { tellChannel } from './shared/conversation.js';
import { bullets, paragraphs, typed } from './shared/format.js';

const INHERITED = 'default';

const CAST_OPTION = {
  name: 'cast',
  description: `Which cast is here, or "${INHERITED}"`,
  type: 'word',
  byName: true,
  suggest: (_: Cast, { core }: Context) =>
    [...core.casts.all().map(({ id }) => id), INHERITED].map((id) => ({ label: id, value: id })),
} as const satisfies Option;

/** Accepts only a cast on offer, so nothing that an admin types is read as a path. Null means the default. */
function requireCast({ core }: Context, typed: string): string | null {
  const ids = core.casts.all().map(({ id }) => id);
  const wanted = /[/\\]/.test(typed) ? typed : toId(typed);
  if (ids.includes(wanted)) return wanted;
  if (wanted === INHERITED) return null;
  throw new UsageError(`There is no such cast here. ${suggest(wanted, [...ids, INHERITED])}`);
}

/**
 * Ends the conversation here and in the threads that follow this channel's cast, so that a new cast does not continue
 * it.
 */
async function endConversationsOfCast({ core, channel }: Context): Promise<void> {
  const { store } = core;
  const threads = (await threadsOf(store, channel.id)).filter(({ cast }) => cast === null);
  for (const { id } of [channel, ...threads]) {
    const last = await lastConversation(store, id);
    if (last) await endConversation(core, last);
    await reviseChannelState(store, id, (room) => ({ ...room, exchanges: [], recentSpeakers: [] }));
  }
}

export const MODE_MEANING: Record<Mode, string> = {
  off: 'the cast never answers, and stores nothing',
  named: 'the cast answers when someone speaks to it',
  open: 'the cast answers when someone speaks to it, and now and then unasked',
  dedicated: 'the cast answers every message that is not meant for another person',
};

const FLAG_OPTIONS = Flag.options.map(
  (name) =>
    ({
      name,
      description: FLAGS[name].replace(/^./, (first) => first.toUpperCase()),
      type: 'word',
      choices: ['on', 'off'],
      byName: true,
    }) as const,
);

function describe({ mode, pacing, flags }: ChannelSettings, cast: Cast): string {
  const switched = (on: boolean): string => Flag.options.filter((flag) => flags[flag] === on).join(', ') || 'nothing';
  return bullets([
    `Mode: **${mode}**, so ${MODE_MEANING[mode]}`,
    `Cast: **${plain(cast.id)}**`,
    `Pacing: **${pacing}**`,
    `On: ${switched(true)}`,
    `Off: ${switched(false)}`,
  ]);
}

export const channel = defineCommand({
  name: 'channel',
  description: 'See or change how the cast behaves in this channel',
  details: paragraphs(
    bullets(MODES.map((mode) => `In \`${mode}\` mode ${MODE_MEANING[mode]}.`)),
    '`instant` pacing has no burst window, pauses, stage actions or chime-ins. A thread follows its channel in whatever has not been set for the thread.',
    'A cast is a built-in one, or one that whoever runs this Coterie provides. Changing it ends the conversation.',
  ),
  access: 'admin',
  options: [
    { name: 'mode', description: 'When the cast answers', type: 'word', choices: MODES },
    { name: 'pacing', description: 'Whether it takes its time, as people do', type: 'word', choices: PACINGS },
    CAST_OPTION,
    ...FLAG_OPTIONS,
  ],
  examples: [
    'channel',
    'channel dedicated',
    'channel cast academy',
    'channel pacing instant',
    'channel chimes:off actions:off',
  ],
  async run(context, args) {
    const { core, place, settings, at } = context;
    const { mode, pacing } = args;
    const changes: Partial<Channel> = {};
    if (mode) changes.mode = mode;
    if (mode && mode !== settings.mode) changes.modeSetAt = at;
    if (pacing) changes.pacing = pacing;
    if (args.cast) changes.cast = requireCast(context, args.cast);
    if (Flag.options.some((flag) => args[flag])) {
      changes.flagsOff = Flag.options.filter((flag) => (args[flag] ? args[flag] === 'off' : !settings.flags[flag]));
    }
    if (Object.keys(changes).length === 0) {
      return {
        text: paragraphs(
          describe(settings, context.cast),
          `Casts on offer: ${core.casts
            .all()
            .map(({ id }) => plain(id))
            .join(', ')}.`,
          `${typed(context, 'help channel')} explains each, and how to change it.`,
        ),
        buttons: MODES.filter((other) => other !== settings.mode).map((other) => ({
          label: `Mode: ${other}`,
          line: `channel mode ${other}`,
        })),
      };
    }

    await changeChannel(core.store, place, changes);
    const { settings: now, castName } = await loadChannel(core, place);
    const cast = await core.casts.of(context.space, castName);
    const castChanged = cast.id !== context.cast.id;
    if (castChanged) await endConversationsOfCast(context);
    const here = listed(cast.personas.filter(({ muted }) => !muted).map(({ name }) => plain(name)));
    const arrival = castChanged && `A new conversation begins, with ${here}. They are AI.`;
    const actions = [
      now.mode !== settings.mode && `set this channel to **${now.mode}**, so ${MODE_MEANING[now.mode]}`,
      castChanged && `changed the cast to **${plain(cast.id)}**`,
    ].filter(Boolean);
    if (actions.length > 0) await tellChannel(context, paragraphs(`${actions.join(', and ')}.`, arrival));
    const overridden =
      mode && mode !== now.mode && 'This Coterie was started with `--mode`, which overrides that mode.';
    return { text: paragraphs('Saved.', describe(now, cast), arrival, overridden) };
  },
});
