/** Whether the words before a name are complete without it. */
import type { Words } from './lexicon.js';
import { isTensed } from './words/classify.js';
import { canBeVerb, isEnglishWord } from './words/dictionary.js';
import { LEAD_INS, PARTICLES, STRANDED } from './words/formulas.js';
import * as grammar from './words/grammar.js';
import * as verbs from './words/verbs.js';

const THING_QUESTION = /^(?:where|what) (?:'s|is|are|was) (?:the|that|this|those|these|it) [a-z]+$/;

/** "talk to …", "I asked …", "my friend …". Some words are complete only if nothing follows the name. */
export function expectsName(words: Words, nameIsLast: boolean): boolean {
  const last = words.at(-1);
  const rest = words.slice(0, -1);
  if (last === undefined || PARTICLES.closes(words)) return false;
  if (nameIsLast && (hasFrontedObject(words) || asksAboutThing(words) || grammar.ELLIPSES.closes(words))) return false;
  if (grammar.MODIFIERS.closes(words)) return true;
  if (grammar.EPITHETS.has(last)) return !(nameIsLast && grammar.BEFORE_ADJECTIVE.closes(rest));
  if (grammar.PERSON_NOUNS.has(last)) return !rest.slice(-3).includes('a') && !(nameIsLast && isThing(rest));
  // "Is that Ben?", but "who is that, Ben?"
  if (grammar.SINGULAR_SUBJECTS.has(last)) return grammar.COPULAS.closes(rest) && LEAD_INS.covers(rest.slice(0, -1));
  const links = [
    grammar.PREPOSITIONS,
    grammar.COORDINATORS,
    grammar.SUBORDINATORS,
    grammar.COPULAS,
    grammar.AUXILIARIES,
  ];
  return links.some((link) => link.has(last)) || endsInTransitiveVerb(words);
}

/** "update the driver", "look at the cat", "which editor": someone's name would follow "my" or "our". */
function isThing(lead: Words): boolean {
  const isNarrative = lead.some((word) => word.endsWith('ed') || verbs.IRREGULAR_PAST.has(word));
  return !isNarrative && lead.slice(-2).some((word) => word === 'the' || word === 'another' || word === 'which');
}

/** "what do you want", "look what I found": the object came first, so a name that follows is not it. */
function hasFrontedObject(words: Words): boolean {
  const start = words.findLastIndex((_, index) => grammar.OBJECT_QUESTION_WORDS.lengthAt(words, index) > 0);
  const question = words.slice(start);
  if (start < 0 || grammar.CIRCUMSTANCES.opens(question)) return false;
  if (grammar.PREPOSITIONS.closes(question)) return STRANDED.closes(question);
  const subject = question.findIndex((_, index) => startsSubject(question, index));
  const predicate = question.slice(subject + 1);
  const secondClause =
    grammar.SUBORDINATORS.occursIn(question) ||
    grammar.COORDINATORS.occursIn(predicate) ||
    question.join(' ').includes(' do to ');
  const incomplete = verbs.TWO_OBJECTS.closes(question) || grammar.PERSON_NOUNS.closes(question);
  return subject > 0 && predicate.length > 0 && !secondClause && !incomplete;
}

/** Of a question that is about its object. "Who took the cup" and "who's holding" have no such subject. */
function startsSubject(question: Words, index: number): boolean {
  const [before, word] = [question[index - 1], question[index]];
  if (grammar.SUBJECTS.has(word) || grammar.DO.has(before)) return true;
  if (index === 1) return grammar.THINGS.has(word);
  return (
    grammar.COPULAS.has(before) &&
    question[0] === 'what' &&
    /ing$/.test(question.at(-1) ?? '') &&
    grammar.ARTICLES.has(word)
  );
}

/** "where's the baby", "what is that called": the question has its subject already. */
function asksAboutThing(words: Words): boolean {
  return THING_QUESTION.test(LEAD_INS.trimStart(words).join(' ')) && !grammar.PREPOSITIONS.closes(words);
}

function endsInTransitiveVerb(words: Words): boolean {
  const last = words.at(-1) ?? '';
  const lead = grammar.ADVERBS.trimEnd(words.slice(0, -1));
  if (verbs.ALWAYS_OF_SOMEONE.closes(words)) return true;
  if (verbs.NARRATING.has(last) && !grammar.SUBJECTS.closes(lead)) return true;
  if (verbs.INTRANSITIVE.closes(words) || grammar.BEFORE_NOUN.closes(lead)) return false;
  if (isPassive(last, words.slice(0, -1))) return false;
  if (isTensed(last) && grammar.SINGULAR_SUBJECTS.closes(lead)) return true;
  if (isTensed(last) && lead.length === 2 && grammar.ARTICLES.opens(lead)) return true;
  if (hasThingAsSubject(lead)) return false;
  if (verbs.TRANSITIVE.closes(words)) return true;
  if (verbs.ADJECTIVES_AND_NOUNS.has(last) || grammar.FUNCTION_WORDS.has(last)) return false;
  // What is told in the past is mostly about someone, whatever the verb.
  if (verbs.IRREGULAR_PAST.has(last) || (last.endsWith('ed') && isEnglishWord(last))) return true;
  // Any other verb acts on the name, unless it tells what the listener or a thing is doing: "you're dripping Ben".
  const isVerb = last.endsWith('ing') || (canBeVerb(last) && (lead.length === 0 || grammar.BEFORE_VERB.closes(lead)));
  return (
    isVerb &&
    !grammar.SECOND_PERSON.has(lead.findLast((word) => grammar.SUBJECTS.has(word))) &&
    !grammar.ARTICLES.occursIn(lead.slice(0, 2))
  );
}

/** "is locked", "you'll get hurt", "I have it installed". */
function isPassive(last: string, lead: Words): boolean {
  const participle = last.endsWith('ed') || verbs.UNCHANGED_PAST.has(last) || verbs.IRREGULAR_PAST.has(last);
  return participle && grammar.BEFORE_PASSIVE.closes(lead);
}

/** "it's spinning", "that won't help": said of the writer, and seldom of a third person. */
function hasThingAsSubject(lead: Words): boolean {
  const [subject, ...rest] = LEAD_INS.trimStart(lead);
  return grammar.THINGS.has(subject) && rest.every((word) => grammar.AUXILIARIES.has(word) || word === "'s");
}
