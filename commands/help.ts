import type { Cast, Persona } from '../src/domain/cast.js';
import { plain } from '../src/text/format.js';
import { type Command, type Context, defineCommand } from './shared/command.js';
import { bullets, describeOption, paragraphs, typed, usageOf } from './shared/format.js';
import { findCommand, groupOf } from './shared/parse.js';

function summary(context: Context, commands: readonly Command[]): string {
  return bullets(commands.map((command) => `${typed(context, usageOf(command))} ${command.description}`));
}

function overview(context: Context): string {
  const { commands, cast, admin } = context;
  const open = (access: Command['access']): Command[] => commands.filter((command) => command.access === access);
  const someone = cast.personas.find(({ muted }) => !muted)?.name ?? 'a persona';
  return paragraphs(
    `To talk to the cast, say a name: "${plain(someone)}, what do you think?"`,
    summary(context, open('anyone')),
    admin && `**For admins**\n${summary(context, open('admin'))}`,
    `For more about one: ${typed(context, 'help export')}`,
  );
}

function about(context: Context, command: Command): string {
  return paragraphs(
    `${typed(context, usageOf(command))} ${command.description}${command.access === 'admin' ? ' (admins only)' : ''}`,
    command.details,
    bullets(command.options.map(describeOption)),
    command.examples.length > 0 && `For example: ${command.examples.map((line) => typed(context, line)).join(', ')}`,
  );
}

export const help = defineCommand({
  name: 'help',
  description: 'List the commands, or explain one',
  access: 'anyone',
  options: [{ name: 'command', description: 'The command to explain', type: 'word' }],
  examples: ['help', 'help export'],
  async run(context, { command }) {
    if (!command) return { text: overview(context) };
    const group = context.commands.filter((member) => groupOf(member) === command.toLowerCase());
    if (group.length > 1) return { text: summary(context, group) };
    return { text: about(context, findCommand(context.commands, command).command) };
  },
});

function introduce({ name, role, brings, aliases, muted }: Persona): string {
  const also = aliases.length > 0 ? ` (also ${aliases.map(plain).join(', ')})` : '';
  return `**${plain(name)}**${also}, ${plain(role)}${brings && `: ${plain(brings)}`}${muted ? ' (muted)' : ''}`;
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
  description: 'Show who is here',
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { purpose, personas } = context.cast;
    const how = `They are AI. Say a name to talk to one, or use ${typed(context, 'ask')}.`;
    const others = castsToOffer(context);
    const offer = others.length > 0 && bullets(others.map(({ id, purpose }) => `**${plain(id)}**: ${plain(purpose)}`));
    return {
      text: paragraphs(
        plain(purpose),
        bullets(personas.map(introduce)),
        how,
        offer &&
          `Nobody has chosen a cast for this channel yet. ${typed(context, 'channel cast NAME')} takes another:\n${offer}`,
      ),
      buttons: others.map(({ id }) => ({ label: `Use ${id}`, line: `channel cast ${id}` })),
    };
  },
});
