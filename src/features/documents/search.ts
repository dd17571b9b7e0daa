import type { TurnContext } from '../../core/turn.js';
import type { Passage } from '../../domain/cast.js';
import { SECOND } from '../../domain/time.js';
import { audienceOfTurn } from '../../privacy/places.js';
import { termsOf } from '../../text/terms.js';
import { ifWithin, inBackground } from '../../util/async.js';
import { gistOf } from '../memory/embedding.js';
import { readQuestion } from '../memory/search/question.js';
import { type Hit, rank } from '../memory/search/rank.js';
import type { ScopeIndex } from '../memory/search/scope-index.js';
import { documentsIndex, notesIndex } from './indexes.js';

/** For the embedder, and for an index that is still being built. */
const PATIENCE = 2 * SECOND;
const WEIGHED = 12;
/** A passage is about a message if it has this share of its words by weight, or is this alike and stands out. */
const ABOUT = { shareOfOne: 0.45, shareOfSeveral: 0.2, likeness: 0.4, standing: 2, few: 12 };
/** As in the answer "3 and -2". They would match every worked example, whatever its subject. */
const LONE_NUMBER = /(?<!\S)-?\d{1,2}(?=[\s,.?!]|$)/g;

/** What a turn may search. Empty if there is nothing. */
export async function shelvesFor(context: TurnContext): Promise<ScopeIndex[]> {
  const { core, space, cast } = context;
  const [[first, ...others], notes] = await Promise.all([
    core.store.documents.find({ space: space.id, cast: cast.id }),
    cast.reference.length > 0 ? notesIndex(core, cast.reference) : [],
  ]);
  // A space's documents are its members', so a channel with guests or another organisation in it gets none.
  if (!first || (await audienceOfTurn(context)).outsiders) return [notes].flat();
  const { now, ready } = documentsIndex(core, [first, ...others]);
  await ifWithin(PATIENCE, inBackground(ready));
  return [notes, now() ?? []].flat().filter(({ byId }) => byId.size > 0);
}

/** A word or two in common by chance is not enough. */
function aboutness(shelves: ScopeIndex[], subject: string): (passage: Passage, hit: Hit) => boolean {
  const total = shelves.reduce((sum, { byId }) => sum + byId.size, 0);
  const asked = [...new Set(termsOf(subject))].map((term) => {
    const holders = shelves.reduce((sum, { postings }) => sum + (postings.get(term)?.length ?? 0), 0);
    return { term, weight: Math.log(1 + total / Math.max(1, holders)) };
  });
  const weightIn = (terms: Set<number>): number =>
    asked.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight : 0), 0);
  const whole = weightIn(new Set(asked.map(({ term }) => term)));
  return ({ source, title, text }, { likeness, standing }) => {
    const terms = new Set(termsOf(`${source} ${title} ${text}`));
    const enough = asked.filter(({ term }) => terms.has(term)).length > 1 ? ABOUT.shareOfSeveral : ABOUT.shareOfOne;
    const inHeading = weightIn(new Set(termsOf(title.split(' / ').at(-1) ?? ''))) > 0;
    const alike = likeness >= ABOUT.likeness && (standing >= ABOUT.standing || total < ABOUT.few);
    return alike || inHeading || (whole > 0 && weightIn(terms) >= enough * whole);
  };
}

/** The passages that best fit a text, best first. `strictly` leaves out those that are only the best there is. */
export async function searchDocuments(
  context: TurnContext,
  shelves: ScopeIndex[],
  text: string,
  strictly: boolean,
): Promise<Passage[]> {
  const { core, cast, settings, space } = context;
  const gist = gistOf(text, cast);
  const worded = gist.replace(LONE_NUMBER, ' ');
  const question = {
    ...readQuestion({ text: worded, gist: worded, at: 0 }, shelves),
    period: undefined,
    asksTime: false,
  };
  const byMeaning = settings.flags.meaning && gist !== '' && shelves.some(({ vectors }) => vectors.bytes() > 0);
  const query = byMeaning ? await core.embedder?.within(PATIENCE, gist.slice(-2000)) : undefined;
  const hits = rank(shelves, question, query, { skip: () => false, limit: WEIGHED }).filter(({ related }) => related);
  // An index only suggests: a document may have been removed since it was built.
  const ids = hits.map(({ id }) => id).filter((id) => id.includes('/'));
  const stored = ids.length > 0 ? await core.store.passages.find({ id: { in: ids }, space: space.id }) : [];
  const isAbout = aboutness(shelves, worded);
  return hits.flatMap((hit) => {
    const passage = stored.find(({ id }) => id === hit.id) ?? cast.reference[Number(hit.id)];
    return passage && (!strictly || isAbout(passage, hit)) ? passage : [];
  });
}
