import type { Cast } from '../src/domain/cast.js';
import { type Channel, type ChannelSettings, FLAGS, Flag, MODES, type Mode, PACINGS } from '../src/domain/channel.js';
import { changeChannel, loadChannel } from '../src/store/channels.js';
import { listed, plain } from '../src/text/format.js';
import { tellChannel } from './kit/audience.js';
import { CAST_OPTION, requireCast, seeCastOut } from './kit/casts.js';
import { defineCommand } from './kit/command.js';
import { bullets, paragraphs, typed } from './kit/wording.js';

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
    const recast = cast.id !== context.cast.id;
    if (recast) await seeCastOut(context);
    const here = listed(cast.personas.filter(({ muted }) => !muted).map(({ name }) => plain(name)));
    const arrival = recast && `A new conversation begins, with ${here}. They are AI.`;
    const deeds = [
      now.mode !== settings.mode && `set this channel to **${now.mode}**, so ${MODE_MEANING[now.mode]}`,
      recast && `changed the cast to **${plain(cast.id)}**`,
    ].filter(Boolean);
    if (deeds.length > 0) await tellChannel(context, paragraphs(`${deeds.join(', and ')}.`, arrival));
    const overridden =
      mode && mode !== now.mode && 'This Coterie was started with `--mode`, which overrides that mode.';
    return { text: paragraphs('Saved.', describe(now, cast), arrival, overridden) };
  },
});
