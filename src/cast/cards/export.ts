import type { Cast, LoreEntry, Persona } from '../../domain/cast.js';

function bookEntry({ keys, also, always, matchCase, priority, text }: LoreEntry, index: number): object {
  return {
    keys,
    content: text,
    extensions: {},
    enabled: true,
    insertion_order: index,
    case_sensitive: matchCase,
    priority,
    selective: also.length > 0,
    secondary_keys: also,
    constant: always,
  };
}

/** A persona as the JSON of a V2 card. Its lorebook is the cast's shared lore and the persona's own. */
export function cardOf(cast: Pick<Cast, 'lore'>, { name, voice, greeting, lore, brings }: Persona): string {
  const entries = [...(cast.lore?.entries ?? []), ...(lore?.entries ?? [])].map(bookEntry);
  const { depth, tokens } = lore ?? cast.lore ?? {};
  const book = { scan_depth: depth, token_budget: tokens ?? undefined, extensions: {}, entries };
  const data = {
    name,
    description: voice,
    personality: '',
    scenario: '',
    first_mes: greeting,
    mes_example: '',
    creator_notes: brings,
    system_prompt: '',
    post_history_instructions: '',
    alternate_greetings: [],
    character_book: entries.length > 0 ? book : undefined,
    tags: [],
    creator: '',
    character_version: '',
    extensions: {},
  };
  return `${JSON.stringify({ spec: 'chara_card_v2', spec_version: '2.0', data }, null, 2)}\n`;
}
