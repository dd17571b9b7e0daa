import { createHash } from 'node:crypto';

// Names stand in as single characters until the end, so that no name is ever read as a macro, and no pass adds length.
const [CHAR, USER] = ['\ufdd0', '\ufdd1'];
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
      return argument ? undefined : CHAR;
    case 'user':
      return argument ? undefined : USER;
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
    .replace(/<(?:bot|char)>/gi, CHAR)
    .replace(/<user>/gi, USER);
  for (let depth = 0; depth < DEEPEST && result.includes('{{'); depth++) {
    result = result.replace(INNERMOST, (whole, macro: string, offset: number) => resolved(macro, offset) ?? whole);
  }
  return result.replaceAll(CHAR, () => character).replaceAll(USER, '{{user}}');
}
