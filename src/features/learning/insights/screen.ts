import type { Cast } from '../../../domain/cast.js';
import type { Message } from '../../../domain/message.js';
import { namesOf } from '../../../domain/names.js';
import { isEnglishWord } from '../../../routing/english/words.js';
import { PROTECTED } from '../archetypes/writing.js';
import { LONGEST_INSIGHT } from './records.js';

const FEWEST_WORDS = 4;
/** So many words in a row that were also said make a quotation. */
const QUOTATION = 4;
/** No digits, links, markup or quotation marks. An apostrophe stands only inside a word. */
const PROSE = /^[a-z](?:[a-z ,.;:()-]|(?<=[a-z])'(?=[a-z])|(?<=s)' )*$/i;
const NAME = /(?<!^|[.:] )[A-Z]/;
/** Words of the trade that the dictionary lacks. */
const JARGON = ['pushback', 'persona', 'personas', 'archetype', 'celebratory', 'actionable', 'empathetic', 'reframe'];

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

function runsIn(words: readonly string[]): string[] {
  return words.slice(QUOTATION - 1).map((_, start) => words.slice(start, start + QUOTATION).join(' '));
}

/**
 * Whether a model's sentence may be kept as an insight. The model is not shown what was said, so this is a second
 * line of defence, and it drops whatever it is unsure of.
 */
export function createScreen(cast: Cast, messages: readonly Message[]): (text: string) => boolean {
  const ids = [...cast.personas.map(({ role }) => role), ...[...cast.stages, ...cast.categories].map(({ id }) => id)];
  const own = new Set([...ids.flatMap(wordsIn), ...JARGON, 's', 't', 'don', 'doesn', 'isn', 'didn']);
  const people = [...cast.personas.flatMap(namesOf), ...messages.map(({ authorName }) => authorName)];
  const said = messages.flatMap(({ text, attachments }) => [text, ...attachments.map((file) => file.text ?? '')]);
  const capitalised = said.flatMap((text) => text.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu) ?? []);
  const names = new Set([...people, ...capitalised].flatMap(wordsIn));
  // The terminal's name for whoever is typing is also a model's usual word for them.
  names.delete('user');
  const isPlain = (word: string): boolean =>
    own.has(word) || (isEnglishWord(word) && !names.has(word) && !PROTECTED.test(word));
  const spoken = said.map((text) => ` ${wordsIn(text).join(' ')} `);
  const wasSaid = (run: string): boolean => spoken.some((text) => text.includes(` ${run} `));

  return (text) => {
    if (text.length > LONGEST_INSIGHT || !PROSE.test(text)) return false;
    const words = wordsIn(text);
    const hasName = NAME.test(text.replace(/[A-Z][a-z]+/g, (word) => (own.has(word.toLowerCase()) ? 'x' : word)));
    return words.length >= FEWEST_WORDS && !hasName && words.every(isPlain) && !runsIn(words).some(wasSaid);
  };
}
