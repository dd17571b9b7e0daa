import { z } from 'zod';
import { fields, foldKey, isObject, listOf, Text } from './fields.js';
import { Book } from './lorebook.js';

// Each tool's character file as one set of fields, named as in a V2 card.

const FIELDS = {
  name: Text,
  nickname: Text,
  description: Text,
  personality: Text,
  appearance: Text,
  scenario: Text,
  first_mes: Text,
  alternate_greetings: listOf(Text),
  mes_example: Text,
  system_prompt: Text,
  post_history_instructions: Text,
  character_book: Book,
  avatar: Text,
  assets: listOf(fields({ type: Text, name: Text, uri: Text })),
  /** Character.AI's long free text, which has both facts and dialogue. */
  definition: Text,
  /** Agnai's lists of traits. */
  persona: z.unknown().optional(),
  insert: fields({ prompt: Text }),
  extensions: fields({ depth_prompt: fields({ prompt: Text }), world: Text, regex_scripts: listOf(z.unknown()) }),
};

/** From Pygmalion and text-generation-webui, Agnai, Character.AI, JanitorAI and Backyard. */
const SYNONYMS = {
  name: ['char_name', 'bot', 'participant__name', 'aiName'],
  description: ['char_persona', 'context', 'aiPersona'],
  scenario: ['world_scenario'],
  first_mes: ['char_greeting', 'greeting', 'first_message'],
  mes_example: ['example_dialogue', 'example_dialogs', 'sampleChat', 'customDialogue'],
  system_prompt: ['basePrompt'],
  character_book: ['lorebook', 'loreItems'],
};

const Data = fields(FIELDS, SYNONYMS);

/** These are for people or for other programs, and must never reach a prompt. */
const NOT_THE_CHARACTER =
  /^(?:creator|author|tag|comment|note|meta|spec|source|chat|histor|user|image|voice|sprite|translation|groupOnly|json)|(?:id|ids|date|at|url|version|license|settings|notes?)$/i;
const DEEPEST = 3;

/** The texts in a value, each after its key. */
function spelledOut(value: unknown, depth = 0): string {
  if (!isObject(value))
    return Text.parse(Array.isArray(value) ? value.map((item) => Text.parse(item)).join(', ') : value);
  if (depth >= DEEPEST) return '';
  const texts = Object.entries(value).map(([key, item]) => [Text.parse(key), spelledOut(item, depth + 1)]);
  return texts.flatMap(([key, text]) => (text ? (key === 'text' ? text : `${key}: ${text}`) : [])).join('\n');
}

export interface CardData extends Omit<z.output<typeof Data>, 'persona'> {
  persona: string;
  /** Prose under keys that no known format has, by key. */
  others: Map<string, string>;
}

/** V2 and V3 keep the fields under `data`, and may repeat stale ones beside it. Character.AI's dumps use `character`. */
function characterIn(json: unknown): unknown {
  const Any = z.unknown().optional();
  const { data, character, info } = fields({ data: Any, character: Any, info: fields({ character: Any }) }).parse(json);
  return [data, character, info.character].find(isObject) ?? json;
}

export function cardData(json: unknown): CardData {
  const character = characterIn(json);
  const { persona, ...data } = Data.parse(character);
  const known = [...Object.keys(FIELDS), ...Object.values(SYNONYMS).flat()].map(foldKey);
  const others = Object.entries(isObject(character) ? character : {})
    .filter(([key]) => !known.includes(foldKey(key)) && !NOT_THE_CHARACTER.test(foldKey(key)))
    .map(([key, value]) => [Text.parse(key), spelledOut(value)] as const)
    .filter(([, text]) => /\p{L} \p{L}|\p{Lo}{4}/u.test(text));
  return {
    ...data,
    persona: spelledOut(isObject(persona) ? (persona.attributes ?? persona) : persona),
    others: new Map(others),
  };
}
