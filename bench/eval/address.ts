import { join } from 'node:path';
import { z } from 'zod';
import type { Cast } from '../../src/domain/cast.js';
import { readAddress } from '../../src/routing/english/address/read.js';
import { type Finding, isHeldOut, ownSet, readRows } from './data.js';

const Row = z.object({ id: z.string(), text: z.string(), addressed: z.array(z.string()) });
type Row = z.infer<typeof Row>;
const ChatLine = z.object({ author: z.string(), text: z.string() });
type ChatLine = z.infer<typeof ChatLine>;

type Personas = Cast['personas'];

/** Model-labelled sentences in the styles of the corpus. The rules were tuned on all of them. */
const OWN_SET = ownSet('address');
const PEOPLE_IN_CHANNEL = 100;

export async function evaluateAddress(dataDirectory: string, { personas }: Pick<Cast, 'personas'>): Promise<Finding[]> {
  const rows = await readRows(join(dataDirectory, 'address.jsonl'), Row);
  const tuning = rows.filter(({ id }) => !isHeldOut(id));
  const heldOut = rows.filter(({ id }) => isHeldOut(id));
  return [
    { ...exactSets('held-out half', heldOut, personas), heldOut: true },
    exactSets('tuning half', tuning, personas),
    exactSets('model-labelled set, tuned on', await readRows(OWN_SET, Row), personas),
    falseAddresses(await readRows(join(dataDirectory, 'chat.jsonl'), ChatLine), personas),
  ];
}

function exactSets(part: string, rows: Row[], personas: Personas): Finding {
  const listed = (ids: string[]): string => ids.toSorted().join(', ') || 'nobody';
  const missesOf = (read: (text: string) => string[]): string[] =>
    rows.flatMap(({ text, addressed }) => {
      const [expected, found] = [listed(addressed), listed(read(text))];
      return found === expected ? [] : [`${JSON.stringify(text)}: ${found}, not ${expected}`];
    });
  const share = (misses: string[]): string => `${(100 * (1 - misses.length / rows.length)).toFixed(1)}%`;
  const misses = missesOf((text) => readAddress(text, personas, []).addressed);
  return {
    measure: `Exact set of addressees, best guess, ${part}`,
    result: `${share(misses)} of ${rows.length}`,
    baseline: `${share(missesOf((text) => namedAnywhere(text, personas)))} (a name word anywhere)`,
    target: '',
    misses,
  };
}

/** Nobody in this channel talks to the cast, so every address is false. */
function falseAddresses(lines: ChatLine[], personas: Personas): Finding {
  const misses = lines.filter(({ author, text }, index) => {
    const others = new Set(
      lines
        .slice(0, index)
        .map((line) => line.author)
        .reverse(),
    );
    others.delete(author);
    return readAddress(text, personas, [...others].slice(0, PEOPLE_IN_CHANNEL)).addressed.length > 0;
  });
  return {
    measure: 'Personas addressed in talk between people',
    result: `${misses.length} of ${lines.length}`,
    baseline: `${lines.filter(({ text }) => namedAnywhere(text, personas).length > 0).length} (a name word anywhere)`,
    target: '0',
    misses: misses.map(({ text }) => text),
  };
}

function namedAnywhere(text: string, personas: Personas): string[] {
  const wordsOf = (phrase: string): string[] => phrase.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const used = new Set(wordsOf(text));
  return personas.filter(({ name }) => wordsOf(name).some((word) => used.has(word))).map(({ id }) => id);
}
