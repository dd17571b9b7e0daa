import { take } from '../../cast/prompt.js';
import type { PromptParts } from '../../core/feature.js';
import type { History, ReplyContext, TurnContext } from '../../core/turn.js';
import type { Passage } from '../../domain/cast.js';
import { foldName } from '../../domain/names.js';
import { plain, quote } from '../../text/format.js';
import { termsOf } from '../../text/terms.js';
import { gistOf } from '../memory/embedding.js';
import type { ScopeIndex } from '../memory/search/scope-index.js';
import { searchDocuments, shelvesFor } from './search.js';

/** A small model takes seconds to read each hundred tokens. */
const ALLOWANCE = { usual: { passages: 4, tokens: 1200 }, small: { passages: 2, tokens: 160 } };
const SHARE_OF_WINDOW = 0.2;
const LOOK_BACK = 3;
const MOST_TERMS_IN_A_FOLLOW_UP = 2;
/** A reply drew on a passage if it has this many of its words, or half of its own, that the question did not have. */
const BORROWED = 5;

const NAME_IT = 'If you draw on a quoted document, say which one, by its name.';

export function passageLine({ source, page, title, text }: Passage): string {
  const where = [JSON.stringify(source), page > 0 && `page ${page}`, title].filter(Boolean).join(', ');
  return quote('Document, quoted as background', `${where}\n${text}`);
}

async function passagesFor(context: TurnContext, shelves: ScopeIndex[], history: Promise<History>): Promise<Passage[]> {
  const search = (text: string): Promise<Passage[]> => searchDocuments(context, shelves, text, true);
  // "Why is that?" and "is it 12?" are about whatever came before. A longer message has a subject of its own.
  const followsOn = (text: string): boolean => termsOf(gistOf(text, context.cast)).length <= MOST_TERMS_IN_A_FOLLOW_UP;
  let found = await search(context.said.text);
  if (found.length > 0 || !followsOn(context.said.text)) return found;
  for (const { text } of (await history).messages
    .filter(({ persona }) => !persona)
    .slice(-LOOK_BACK)
    .reverse()) {
    found = await search(text);
    if (found.length > 0 || !followsOn(text)) break;
  }
  return found;
}

/** Names the document that a reply plainly drew on, unless the reply does so itself. */
function sourceLine({ said, t }: ReplyContext, reply: string, shown: Passage[]): string {
  if (shown.some(({ source }) => foldName(reply).includes(foldName(source)))) return '';
  const asked = new Set(termsOf(said.text));
  const own = [...new Set(termsOf(reply))].filter((term) => !asked.has(term));
  const borrowed = shown
    .map(({ text }) => new Set(termsOf(text)))
    .map((terms) => own.filter((term) => terms.has(term)).length);
  const most = Math.max(1, ...borrowed);
  const passage = most >= Math.min(BORROWED, own.length / 2) ? shown[borrowed.indexOf(most)] : undefined;
  return passage ? `_${t('documents.source', { name: plain(passage.source), page: passage.page })}_` : '';
}

export async function documentsPrompt(context: TurnContext, history: Promise<History>): Promise<PromptParts> {
  const shelves = await shelvesFor(context);
  if (shelves.length === 0) return {};
  const { small, contextTokens } = context.core.model;
  const allowed = ALLOWANCE[small ? 'small' : 'usual'];
  const found = (await passagesFor(context, shelves, history)).slice(0, allowed.passages);
  // Characters do not cite the notes that their world is made of.
  const cites = context.cast.kind !== 'fiction' && found.length > 0;
  let shown: Passage[] = [];
  return {
    background(_reply, maxTokens) {
      const taken = take(found, Math.min(maxTokens, allowed.tokens, contextTokens * SHARE_OF_WINDOW), passageLine);
      shown = [...taken.keys()];
      return [[...taken.values()].join('\n')];
    },
    directions: () => (cites ? [NAME_IT] : []),
    tools: () => ['search_documents'],
    footnote: (reply, text) => (cites ? sourceLine(reply, text, shown) : ''),
  };
}
