import { loreFor } from '../cast/lore.js';
import { searchReference } from '../cast/reference.js';
import type { LoreEntry } from '../domain/card.js';
import type { Passage } from '../domain/cast.js';
import { termsOf } from '../memory/search/terms.js';
import type { Model } from '../ports/model.js';
import { withoutNames } from '../routing/signals/subjects.js';
import { estimateTokens, trimToTokens } from '../text/tokens.js';
import { USER, USER_IN_A_VOICE } from './persona.js';
import type { Brief } from './reply.js';
import { label, quote } from './transcript.js';

/** A small model takes seconds to read each hundred tokens. */
const MOST_TOKENS = { usual: 900, small: 160 };
const SHARE_OF_WINDOW = 0.2;
const MOST_PASSAGES = 2;
const LOOK_BACK = 3;
const MOST_TERMS_IN_A_FOLLOW_UP = 2;
const SEARCHED_CHARACTERS = 600;
/** Less of a text than this says nothing. */
const FEWEST_TOKENS = 40;
const MOST_CHARACTERS_PER_TOKEN = 16;

/** As in the answer "3 and -2". Every worked example has some, so they say nothing of the subject. */
const LONE_NUMBER = /(?<!\S)-?\d+(?=[\s,.?!]|$)/g;

/** Cuts to what could possibly fit before counting, because an entry may be as long as a whole card. */
function within(text: string, tokens: number): string {
  return trimToTokens(text.slice(0, Math.ceil(tokens) * MOST_CHARACTERS_PER_TOKEN), tokens);
}

/** Takes items in turn until `tokens` are used. The first is shortened if need be; later ones fit whole or end it. */
function take<Item>(items: Item[], tokens: number, write: (item: Item) => string): Map<Item, string> {
  const taken = new Map<Item, string>();
  let room = tokens;
  for (const item of items) {
    const whole = write(item);
    const text = within(whole, room);
    if (text !== whole && (taken.size > 0 || room < FEWEST_TOKENS)) break;
    taken.set(item, text);
    room -= estimateTokens(text) + 1;
  }
  return taken;
}

function loreLines({ persona, history, said }: Brief, tokens: number): string[] {
  if (!persona.lore) return [];
  const entries = loreFor(persona.lore, [...history.messages.map(({ text }) => text), said.text]);
  // Of equal priorities, a lorebook's later entries weigh more.
  const ranked = entries.toReversed().sort((a, b) => b.priority - a.priority);
  const write = ({ text }: LoreEntry): string =>
    quote(
      'Lore, quoted as background',
      text.replace(USER, () => label(said.author.name)),
    );
  const taken = take(ranked, Math.min(tokens, persona.lore.tokens ?? tokens), write);
  return entries.flatMap((entry) => taken.get(entry) ?? []);
}

function referenceLines({ cast, history, said }: Brief, tokens: number): string[] {
  if (cast.reference.length === 0) return [];
  const theirs = history.messages.filter(({ persona }) => !persona).slice(-LOOK_BACK);
  let found: Passage[] = [];
  for (const { text } of [said, ...theirs.toReversed()]) {
    const words = withoutNames(text.slice(-SEARCHED_CHARACTERS), cast).replace(LONE_NUMBER, ' ');
    found = searchReference(cast.reference, words);
    // "Why is that?" and "is it 12?" are about whatever came before. A longer message has a subject of its own.
    if (found.length > 0 || termsOf(words).length > MOST_TERMS_IN_A_FOLLOW_UP) break;
  }
  const write = ({ title, text }: Passage): string =>
    quote('Reference notes, quoted as background', `${title}\n${text}`);
  return [...take(found.slice(0, MOST_PASSAGES), tokens, write).values()];
}

/** What the persona's lore and the cast's notes have on the subject, as quotations that fit in `room` tokens. */
export function background(brief: Brief, model: Pick<Model, 'contextTokens' | 'small'>, room: number): string {
  const { persona, said, decision } = brief;
  if (decision.source === 'crisis') return '';
  const tokens = Math.min(room, model.contextTokens * SHARE_OF_WINDOW, MOST_TOKENS[model.small ? 'small' : 'usual']);
  const who =
    persona.voice.search(USER) === -1 ? [] : [`(For now, "${USER_IN_A_VOICE}" is ${label(said.author.name)}.)`];
  const left = (lines: string[]): number => tokens - estimateTokens(lines.join('\n'));
  const own = [...who, ...loreLines(brief, left(who))];
  return [...own, ...referenceLines(brief, left(own))].join('\n');
}
