import type { Command } from '../commands/shared/command.js';
import { bullets, describeOption, paragraphs, usageOf } from '../commands/shared/format.js';

const INTRODUCTION = `# Commands

<!-- Written from the definitions in commands/ by \`npm run docs\`. Edit those, not this. -->

Type \`/export\` on Discord and in the terminal, and \`/coterie export\` on Slack. In a Slack thread, type
\`@Coterie /export\`. \`/help NAME\` has more examples. Only you see the answer, but the channel is told of what concerns it, such as a reset.

Where a command is typed as one line, its options follow in order, in any letter case: \`/ask kofi should I move?\`. You
can also name them, as \`name:value\`, \`name=value\` or \`name value\`. Free text runs to the end of the line, unless it is
in quotes. Give a person or a role as a mention or an id. In the terminal, a person's id is their name.

React to a reply with 👍 or 👎 to rate it. An ❌ from the person who was answered, or from an admin, removes the reply from
memory and, where the platform allows, from the channel.`;

const ADMINS = `An admin has Manage Server on Discord, is an admin or owner on Slack, or has been named with \`/space\`. Permission is
checked at every command, button and form.`;

/** Options that an earlier command of the same group has explained are only named. */
function optionsOf(command: Command, index: number, all: readonly Command[]): string {
  const groupOf = ({ name }: Command): string | undefined => name.split(' ')[0];
  const earlier = all.slice(0, index).filter((other) => groupOf(other) === groupOf(command));
  const explained = new Set(earlier.flatMap(({ options }) => options.map(describeOption)));
  const fresh = command.options.map(describeOption).filter((line) => !explained.has(line));
  const known = command.options.filter((option) => explained.has(describeOption(option)));
  return bullets(
    known.length > 1 ? [...fresh, `${known.map(({ name }) => `\`${name}\``).join(', ')}: as above`] : fresh,
  );
}

function section(command: Command, index: number, all: readonly Command[]): string {
  return paragraphs(
    `### \`/${usageOf(command)}\``,
    `${command.description}.`,
    optionsOf(command, index, all),
    command.details,
    command.examples.length > 0 ? `Example: \`/${command.examples.at(-1)}\`` : '',
  );
}

export function commandManual(commands: readonly Command[]): string {
  const sections = (access: Command['access']): string[] =>
    commands.filter((command) => command.access === access).map(section);
  const anyone = ['## For anyone', ...sections('anyone')];
  const admins = ['## For admins', ADMINS, ...sections('admin')];
  return `${paragraphs(INTRODUCTION, ...anyone, ...admins)}\n`;
}
