import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import { UsageError } from '../domain/errors.js';
import type { Random } from '../ports/clock.js';
import { plain } from '../text/format.js';

const MOST = { dice: 100, sides: 1000 };
const TERM = /^([+-]?)(?:(\d{1,6})|(\d*)d(\d+|%|f)(?:(kh?|kl|dh|dl)(\d*))?)$/;
const HOW = 'Write it like 2d6+3, d%, 4dF, 2d20kh1 (keep the highest) or 4d6dl1 (drop the lowest).';

/** Which of the dice count, by their places in the roll. */
function keptOf(faces: number[], rule: string | undefined, count: number): number[] {
  const lowestFirst = [...faces.keys()].sort((a, b) => (faces[a] ?? 0) - (faces[b] ?? 0));
  if (!rule) return lowestFirst;
  const ordered = rule.endsWith('l') ? lowestFirst : lowestFirst.reverse();
  return rule.startsWith('k') ? ordered.slice(0, count) : ordered.slice(count);
}

/** The total, and every die: `[4, 5] + 3`. A die that was dropped is in brackets. */
export function roll(notation: string, random: Random): { total: number; working: string } {
  let [total, rolled] = [0, 0];
  const terms = notation.split(/(?=[+-])/).map((term, index) => {
    const [matched, sign, constant, count, die = '', rule, ruleCount] = TERM.exec(term) ?? [];
    if (!matched) throw new UsageError(`That is not dice notation. ${HOW}`);
    const lead = index === 0 ? sign : ` ${sign} `;
    const add = (value: number): void => {
      total += sign === '-' ? -value : value;
    };
    if (constant) {
      add(Number(constant));
      return `${lead}${constant}`;
    }
    const [dice, sides] = [Number(count || 1), { '%': 100, f: 3 }[die] ?? Number(die)];
    rolled += dice;
    if (dice < 1 || rolled > MOST.dice || sides < 1 || sides > MOST.sides)
      throw new UsageError(`A roll has 1 to ${MOST.dice} dice, each of 1 to ${MOST.sides} sides.`);
    const faces = Array.from({ length: dice }, () => Math.floor(random() * sides) + (die === 'f' ? -1 : 1));
    const kept = keptOf(faces, rule, Number(ruleCount || 1));
    for (const place of kept) add(faces[place] ?? 0);
    return `${lead}[${faces.map((face, place) => (kept.includes(place) ? face : `(${face})`)).join(', ')}]`;
  });
  if (rolled === 0) throw new UsageError(`That has no dice in it. ${HOW}`);
  return { total, working: terms.join('') };
}

export const rollDice = defineTool({
  name: 'roll_dice',
  description: 'Rolls real dice, and shows the roll to everyone. Never make up a roll.',
  input: z.object({ notation: z.string().max(100).describe('Such as 2d6+3, or 2d20kh1 for advantage') }),
  wanted: { by: /\broll\b.{0,20}(\b\d*d\d+|\bdi(c?e)\b)/i, notice: 'tools.cannotRoll' },
  execute(input, { core, persona, t }) {
    const notation = input.notation
      .toLowerCase()
      .replace(/\s*([+−-])\s*/g, '$1')
      .replaceAll('−', '-')
      .trim();
    const { total, working } = roll(notation, core.random);
    return {
      result: `${notation}: ${working} = ${total}`,
      announcement: t('tools.rolled', { name: plain(persona.name), notation, working, total }),
    };
  },
});
