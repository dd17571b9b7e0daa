import type { Cast, Persona } from '../src/domain/cast.js';
import { plain } from '../src/text/format.js';
import { inEnglish, translated } from '../src/text/messages.js';
import { type Command, type Context, defineCommand } from './shared/command.js';
import { bullets, describeOption, paragraphs, typed, usageOf } from './shared/format.js';
import { findCommand, groupOf } from './shared/parse.js';

function summary(context: Context, commands: readonly Command[]): string {
  return bullets(
    commands.map((command) => `${typed(context, usageOf(command))} ${translated(context.t, command.description)}`),
  );
}

function overview(context: Context): string {
  const { commands, present, admin, t } = context;
  const open = (access: Command['access']): Command[] => commands.filter((command) => command.access === access);
  const someone = present.personas.find(({ muted }) => !muted);
  return paragraphs(
    someone && t('help.howToTalk', { name: plain(someone.name) }),
    summary(context, open('anyone')),
    admin && `**${t('help.forAdmins')}**\n${summary(context, open('admin'))}`,
    t('help.more', { command: typed(context, 'help export') }),
  );
}

function about(context: Context, command: Command): string {
  const { t } = context;
  const { access, description, details, options, examples } = command;
  const adminsOnly = access === 'admin' ? ` (${t('help.adminsOnly')})` : '';
  return paragraphs(
    `${typed(context, usageOf(command))} ${translated(t, description)}${adminsOnly}`,
    details && translated(t, details),
    bullets(options.map((option) => describeOption({ ...option, description: translated(t, option.description) }))),
    examples.length > 0 && t('help.examples', { examples: examples.map((line) => typed(context, line)).join(', ') }),
  );
}

export const help = defineCommand({
  name: 'help',
  description: inEnglish('command.help'),
  access: 'anyone',
  options: [{ name: 'command', description: inEnglish('command.help.command'), type: 'word' }],
  examples: ['help', 'help export'],
  async run(context, { command }) {
    if (!command) return { text: overview(context) };
    const group = context.commands.filter((member) => groupOf(member) === command.toLowerCase());
    if (group.length > 1) return { text: summary(context, group) };
    return { text: about(context, findCommand(context.commands, command).command) };
  },
});

function introduce({ t }: Context, { name, role, brings, aliases, muted }: Persona): string {
  const also = aliases.length > 0 ? ` (${t('cast.also', { aliases: aliases.map(plain).join(', ') })})` : '';
  return `**${plain(name)}**${also}, ${plain(role)}${brings && `: ${plain(brings)}`}${muted ? ` (${t('cast.muted')})` : ''}`;
}

/** As many buttons as fit in one row. */
const MOST_OFFERED = 5;

/** Admins are offered the other casts until one of them has chosen. */
function castsToOffer({ core, admin, channel, place, cast }: Context): Cast[] {
  if (!admin || channel.cast !== null || place.thread) return [];
  return core.casts
    .all()
    .filter(({ id }) => id !== cast.id)
    .slice(0, MOST_OFFERED);
}

export const cast = defineCommand({
  name: 'cast',
  description: inEnglish('command.cast'),
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { purpose, personas } = context.present;
    const how = context.t('cast.how', { ask: typed(context, 'ask') });
    const others = castsToOffer(context);
    const offer = others.length > 0 && bullets(others.map(({ id, purpose }) => `**${plain(id)}**: ${plain(purpose)}`));
    return {
      text: paragraphs(
        plain(purpose),
        bullets(personas.map((persona) => introduce(context, persona))),
        how,
        offer && `${context.t('cast.offer', { command: typed(context, 'channel cast NAME') })}\n${offer}`,
      ),
      buttons: others.map(({ id }) => ({ label: context.t('cast.useButton', { id }), line: `channel cast ${id}` })),
    };
  },
});
