import { presentIn } from '../src/cast/presence.js';
import type { Cast } from '../src/domain/cast.js';
import {
  type Channel,
  type ChannelSettings,
  EAGERNESS,
  FLAGS,
  Flag,
  MODES,
  Mode,
  PACINGS,
  Pacing,
} from '../src/domain/channel.js';
import { DEFAULT } from '../src/features/casts/save.js';
import { changeChannel, loadChannel, personasOf } from '../src/store/channels.js';
import { listed, plain } from '../src/text/format.js';
import { endConversationsOfCast } from '../src/turn/conversation.js';
import { requireCastId } from './shared/casts.js';
import { type Context, defineCommand, type Option } from './shared/command.js';
import { greet, tellChannel } from './shared/conversation.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { requirePersonas } from './shared/options.js';

const CAST_OPTION = {
  name: 'cast',
  description: `Which cast is here, or "${DEFAULT}"`,
  type: 'word',
  byName: true,
  suggest: (_: Cast, { core, space }: Context) =>
    [...core.casts.idsIn(space), DEFAULT].map((id) => ({ label: id, value: id })),
} as const satisfies Option;

/** What the caller's options set. Another cast begins with all of its personas. */
async function changesFrom(context: Context, args: Record<string, string | undefined>): Promise<Partial<Channel>> {
  const { core, space, settings, at } = context;
  const [mode, pacing] = [Mode.safeParse(args.mode).data, Pacing.safeParse(args.pacing).data];
  const changes: Partial<Channel> = {};
  if (mode) changes.mode = mode;
  if (mode && mode !== settings.mode) changes.modeSetAt = at;
  if (pacing) changes.pacing = pacing;
  const eagerness = EAGERNESS.find((level) => level === args.eagerness);
  if (eagerness) changes.eagerness = eagerness;
  if (args.cast) {
    const id = requireCastId(context, args.cast, DEFAULT);
    changes.cast = id === DEFAULT && !core.casts.idsIn(space).includes(id) ? null : id;
    changes.personas = null;
  }
  if (args.personas) {
    const cast = args.cast ? await core.casts.of(space, changes.cast ?? null) : context.cast;
    const everyone = /^(all|everyone|default)$/i.test(args.personas);
    changes.personas = everyone ? [] : requirePersonas(cast, args.personas).map(({ id }) => id);
  }
  if (Flag.options.some((flag) => args[flag])) {
    changes.flagsOff = Flag.options.filter((flag) => (args[flag] ? args[flag] === 'off' : !settings.flags[flag]));
  }
  return changes;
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

function describe({ mode, pacing, eagerness, flags }: ChannelSettings, cast: Cast): string {
  const switched = (on: boolean): string => Flag.options.filter((flag) => flags[flag] === on).join(', ') || 'nothing';
  return bullets([
    `Mode: **${mode}**, so ${MODE_MEANING[mode]}`,
    ...(mode === 'open' ? [`Eagerness to join in: **${eagerness}**`] : []),
    `Cast: **${plain(cast.id)}**`,
    `Personas: ${plain(cast.personas.map(({ name }) => name).join(', ')) || 'none yet'}`,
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
    'A cast is a built-in one, one that whoever runs this Coterie provides, or one that this space has made. Changing it ends the conversation.',
  ),
  access: 'admin',
  options: [
    { name: 'mode', description: 'When the cast answers', type: 'word', choices: MODES },
    { name: 'pacing', description: 'Whether it takes its time, as people do', type: 'word', choices: PACINGS },
    CAST_OPTION,
    {
      name: 'personas',
      description: 'Who of the cast is here, separated by commas, or "all"',
      type: 'text',
      byName: true,
    },
    {
      name: 'eagerness',
      description: 'How readily the cast joins in unasked, in open mode',
      type: 'word',
      choices: EAGERNESS,
      byName: true,
    },
    ...FLAG_OPTIONS,
  ],
  examples: [
    'channel',
    'channel dedicated',
    'channel cast academy',
    'channel personas:Maya, Ben',
    'channel open eagerness:high',
    'channel pacing instant',
    'channel chimes:off actions:off',
  ],
  async run(context, args) {
    const { core, place, settings } = context;
    const { mode } = args;
    const changes = await changesFrom(context, args);
    if (Object.keys(changes).length === 0) {
      return {
        text: paragraphs(
          describe(settings, context.present),
          `Casts on offer: ${plain(core.casts.idsIn(context.space).join(', '))}.`,
          `${typed(context, 'help channel')} explains each, and how to change it.`,
        ),
        buttons: MODES.filter((other) => other !== settings.mode).map((other) => ({
          label: `Mode: ${other}`,
          line: `channel mode ${other}`,
        })),
      };
    }

    await changeChannel(core.store, place, changes);
    const { channel, parent, settings: now, castName } = await loadChannel(core, place);
    const cast = presentIn(await core.casts.of(context.space, castName), personasOf(channel, parent));
    const castChanged = cast.id !== context.cast.id;
    if (castChanged) await endConversationsOfCast(core, channel.id);
    const here = listed(cast.personas.filter(({ muted }) => !muted).map(({ name }) => plain(name)));
    const arrival =
      castChanged &&
      (here
        ? `A new conversation begins, with ${here}. They are AI.`
        : `It has no personas yet. ${typed(context, 'persona add')} adds one.`);
    const actions = [
      now.mode !== settings.mode && `set this channel to **${now.mode}**, so ${MODE_MEANING[now.mode]}`,
      castChanged && `changed the cast to **${plain(cast.id)}**`,
      !castChanged && changes.personas && `set who is here to ${here}`,
    ].filter(Boolean);
    if (actions.length > 0)
      await tellChannel(context, paragraphs(`${plain(context.actor.name)} ${actions.join(', and ')}.`, arrival));
    if (castChanged && now.mode !== 'off') await greet(context, place, cast);
    const overridden =
      mode && mode !== now.mode && 'This Coterie was started with `--mode`, which overrides that mode.';
    return { text: paragraphs('Saved.', describe(now, cast), arrival, overridden) };
  },
});
