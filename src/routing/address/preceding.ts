/** Whether the words before a name are complete without it. */
import type { Words } from './lexicon.js';
import { isTensed } from './words/classify.js';
import { canBeVerb } from './words/dictionary.js';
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
  if (grammar.PERSON_NOUNS.has(last)) return !rest.slice(-2).includes('a');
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

/** "what do you want", "who are you calling": the object came first, so a name that follows is not it. */
function hasFrontedObject(words: Words): boolean {
  const question = LEAD_INS.trimStart(words);
  if (!grammar.OBJECT_QUESTION_WORDS.opens(question)) return false;
  if (grammar.PREPOSITIONS.closes(question)) return STRANDED.closes(question);
  const subject = question.findIndex((word) => grammar.SUBJECTS.has(word));
  const predicate = question.slice(subject + 1);
  const secondClause = [grammar.SUBORDINATORS, grammar.COORDINATORS].some((link) => link.occursIn(predicate));
  return subject > 1 && !secondClause && !verbs.TWO_OBJECTS.closes(question) && !grammar.PERSON_NOUNS.closes(question);
}

/** "where's the baby", "what is that called": the question has its subject already. */
function asksAboutThing(words: Words): boolean {
  return THING_QUESTION.test(LEAD_INS.trimStart(words).join(' ')) && !grammar.PREPOSITIONS.closes(words);
}

function endsInTransitiveVerb(words: Words): boolean {
  const last = words.at(-1) ?? '';
  const lead = grammar.ADVERBS.trimEnd(words.slice(0, -1));
  if (verbs.KNOWING.closes(words)) return true;
  if (verbs.NARRATING.has(last) && !grammar.SUBJECTS.closes(lead)) return true;
  if (verbs.INTRANSITIVE.closes(words) || grammar.BEFORE_NOUN.closes(lead)) return false;
  if (isTensed(last) && grammar.SINGULAR_SUBJECTS.closes(lead)) return true;
  if (hasThingAsSubject(lead)) return false;
  if (verbs.TRANSITIVE.closes(words)) return true;
  if (verbs.ADJECTIVES_AND_NOUNS.has(last) || grammar.FUNCTION_WORDS.has(last)) return false;
  if (verbs.IRREGULAR_PAST.has(last)) return true;
  return /(?:ed|ing)$/.test(last) || (canBeVerb(last) && (lead.length === 0 || grammar.BEFORE_VERB.closes(lead)));
}

/** "it's spinning", "that won't help": said of the writer, and seldom of a third person. */
function hasThingAsSubject(lead: Words): boolean {
  const [subject, ...rest] = LEAD_INS.trimStart(lead);
  return grammar.THINGS.has(subject) && rest.every((word) => grammar.AUXILIARIES.has(word) || word === "'s");
}
