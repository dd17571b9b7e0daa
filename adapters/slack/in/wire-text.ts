import { characterOf } from '../emoji.js';

// Slack escapes the angle brackets that people type, so each pair left is one of its own: <target> or <target|label>.
const CONTROL = /<([^<>|]*)(?:\|([^<>]*))?>/g;
/** Code and addresses come first, to be passed over. */
const SHORTCODE = /```[^`]*```|`[^`\n]*`|<[^<>]*>|:([\w+-]{1,60}):(?::skin-tone-\d:)?(?!\d)/g;
const GROUP = '!subteam^';

function unescapeText(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

function withEmoji(wire: string): string {
  return wire.replace(SHORTCODE, (code, name = '') => characterOf(name) ?? code);
}

/** Anything but a mention of a person, as a reader sees it. */
function show(target: string, label = ''): string {
  if (target.startsWith('#')) return `#${label || 'channel'}`;
  if (target.startsWith(GROUP)) return `@${label.replace(/^@/, '') || 'group'}`;
  if (target.startsWith('!date')) return label;
  if (target.startsWith('!')) return `@${target.slice(1)}`;
  if (!label) return target;
  // Slack links "example.com" by itself, and adds the scheme.
  return target === label || target.replace(/^\w+:(\/\/)?/, '') === label ? label : `[${label}](${target})`;
}

export function mentionedIds(wire: string): string[] {
  return [...new Set(Array.from(wire.matchAll(/<@(\w+)[|>]/g), ([, id = '']) => id))];
}

export function mentionsGroup(wire: string): boolean {
  return wire.includes(`<${GROUP}`);
}

/** As a reader sees it, without the mention of the bot. */
export function readText(wire: string, botId: string, names: ReadonlyMap<string, string>): string {
  const text = withEmoji(wire)
    .replace(new RegExp(`<@${botId}(\\|[^<>]*)?>[,:]? ?`, 'g'), '')
    .replace(CONTROL, (_, target: string, label?: string) =>
      target.startsWith('@') ? `@${names.get(target.slice(1)) ?? label ?? target.slice(1)}` : show(target, label),
    );
  return unescapeText(text).trim();
}

/** A command's line, with people and user groups as `<@ID>`. An empty one asks for help. */
export function readLine(wire: string): string {
  const line = withEmoji(wire).replace(CONTROL, (_, target: string, label?: string) => {
    if (target.startsWith(GROUP)) return `<@${target.slice(GROUP.length)}>`;
    return target.startsWith('@') ? `<${target}>` : show(target, label);
  });
  return unescapeText(line).trim() || 'help';
}

/** The line of `@Coterie /export` or `@Coterie /coterie export`. A path such as `/usr/bin` is talk. */
export function mentionedCommand(wire: string, botId: string): string | undefined {
  const opening = new RegExp(
    `^\\s*<@${botId}(?:\\|[^<>]*)?>[\\s,:]*/(?=[a-z][\\w-]*(?:\\s|$))(?:coterie(?:\\s|$))?`,
    'i',
  );
  return opening.test(wire) ? readLine(wire.replace(opening, '')) : undefined;
}
