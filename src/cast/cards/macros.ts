import { createHash } from 'node:crypto';

// Names are one-character placeholders until the end, so that a name is never read as a macro and the text cannot grow.
const [CHAR_MARK, USER_MARK] = ['\ufdd0', '\ufdd1'];
const INNERMOST = /\{\{([^{}]*)\}\}/g;
const DEEPEST = 5;

/** The same for the same macro in the same place, so that a persona's prompt never changes. */
function choose(count: number, seed: string): number {
  return createHash('sha256').update(seed).digest().readUInt32BE() % count;
}

/** Undefined for a macro that is not known, which stays as it was written. */
function resolved(macro: string, offset: number): string | undefined {
  if (macro.trimStart().startsWith('//')) return '';
  const [head = '', name = ''] = /^\s*([a-z_]+)\s*(?:::|:|$)?/i.exec(macro) ?? [];
  const argument = macro.slice(head.length);
  switch (name.toLowerCase()) {
    case 'char':
      return argument ? undefined : CHAR_MARK;
    case 'user':
      return argument ? undefined : USER_MARK;
    case 'random':
    case 'pick': {
      const options = argument.split(head.endsWith('::') ? '::' : /(?<!\\),/);
      return options[choose(options.length, `${offset}${macro}`)]?.replaceAll('\\,', ',').trim();
    }
    case 'roll': {
      const sides = Number(/^1?d?([1-9]\d{0,8})$/i.exec(argument.trim().replace(/^(?=\d+$)/, 'd'))?.[1]);
      return sides ? String(1 + choose(sides, `${offset}${macro}`)) : undefined;
    }
    case 'reverse':
      return [...argument].reverse().join('');
    // Coterie's own instructions, which `original` stands for, are always there.
    case 'original':
    case 'comment':
    case 'hidden_key':
      return '';
    default:
      return undefined;
  }
}

/** Resolves every macro but `{{user}}`, which waits until there is someone to answer. */
export function expandMacros(text: string, character: string): string {
  let result = text
    .replace(/[\ufdd0\ufdd1]/g, '')
    .replace(/<(?:bot|char)>/gi, CHAR_MARK)
    .replace(/<user>|\{\{random_user_\d+\}\}/gi, USER_MARK)
    .replace(/<start>\n?|^END_OF_DIALOG$\n?/gim, '');
  for (let depth = 0; depth < DEEPEST && result.includes('{{'); depth++) {
    result = result.replace(INNERMOST, (whole, macro: string, offset: number) => resolved(macro, offset) ?? whole);
  }
  return result.replaceAll(CHAR_MARK, () => character).replaceAll(USER_MARK, '{{user}}');
}
