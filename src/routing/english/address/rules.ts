import { canBeVerb } from '../words.js';
import type { NameUse, Phrase } from './names.js';
import { isAsking, isClause, isPredicate, isTensed } from './syntax.js';
import { CITED, type Lexicon } from './tokens.js';
import * as vocab from './vocabulary.js';
import { LEAD_INS, TAGS } from './vocabulary.js';

// Phrases that ask for someone, or ask them to keep out, whatever the grammar says.

/** "Shut up, Ben", "Aris, stay out of this". */
export function isToldToBeQuiet(use: NameUse): boolean {
  return isTold(vocab.BE_QUIET, use);
}

/** "Anyone but Ben", "not you, Aris", "I don't want Aris's view". */
export function isLeftOut(use: NameUse): boolean {
  const { before, after, closes } = use;
  const refuses = before.words.length > 0 && vocab.REFUSALS.covers(before.words) && !use.ordinaryWord;
  if (refuses && (closes || vocab.CONTRIBUTIONS.opens(after.words))) return true;
  if (vocab.EXCEPTIONS.closes(before.words)) return !isPossessive(use) && !isSubject(use);
  return isTold(vocab.NOT_YOU, use);
}

function isTold(orders: Lexicon, use: NameUse): boolean {
  const { earlier, before, after, later, opens, closes } = use;
  const says = ({ words }: Phrase): boolean =>
    [TAGS.trimEnd(words), LEAD_INS.trimStart(TAGS.trimEnd(words))].some(
      (core) => core.length > 0 && orders.lengthAt(core, 0) === core.length,
    );
  if (isPossessive(use)) return false;
  if (says(before)) return !isSubject(use) && (!use.ordinaryWord || before.words.length > 1);
  if (!opens) return false;
  if (!closes) return says(after);
  if (/^[,-]$/.test(before.marks) && says(earlier)) return true;
  // In "Kofi, not you, Aris" the "not you" is for the name after it.
  return /^[,:-]$/.test(after.marks) && says(later) && !(later.marks === ',' && use.beyond.words.length === 1);
}

/** "I'd like to hear from Kofi", "question for Ben:", "what does Maya think?", "*turns to Vex*". */
export function isAskedFor(use: NameUse): boolean {
  const { before, after } = use;
  const lead = LEAD_INS.trimStart(before.words);
  if (use.referents[0] === 'everyone') return lead.join(' ') === 'what does' && vocab.CONTRIBUTIONS.opens(after.words);
  if (use.opens || use.ordinaryWord) return false;
  if (lead.join(' ') === 'is') return after.words.length > 0 && vocab.PRESENCE.covers(after.words);
  if (vocab.WISHES.covers(lead)) return vocab.CONTRIBUTIONS.opens(after.words);
  return vocab.REQUESTS.closes(lead) && !isPossessive(use);
}

/** A persona is only pinged to address it. People are also pinged in passing: "I had lunch with @Sam". */
export function isPinged(use: NameUse): boolean {
  if (!use.pinged) return false;
  if (use.referents[0] !== 'human' || use.opens) return true;
  return !isSubject(use) && !vocab.PREPOSITIONS.closes(use.before.words);
}

/** "What do you all think", "everyone except Aris, any ideas?", "everyone say one word". */
export function addressesEveryone(use: NameUse): boolean {
  const { referents, kind, words, opens, after, later } = use;
  if (referents[0] !== 'everyone') return false;
  if (kind === 'pronoun') return words.at(-1) !== 'all' || !vocab.AFTER_QUANTITY.opens(after.words);
  const exception = vocab.EXCEPTIONS.lengthAt([...words, ...after.words], 0);
  if (!opens || exception === 0) return asksEach(use);
  const rest = { words: after.words.slice(exception), question: after.question };
  return (isAsking(rest) || !rest.words.some(isTensed)) && !isPredicate(later);
}

/** "Each of you", "everyone say one word": an answer is wanted from every one of them. */
export function asksEach({ words, opens, after, later }: NameUse): boolean {
  const [verb = ''] = after.words.length > 0 ? after.words : later.words;
  const orders = opens && canBeVerb(verb) && !isTensed(verb) && !vocab.FUNCTION_WORDS.has(verb);
  return words[0] === 'each' || (/^every/.test(words[0] ?? '') && orders);
}

// A name that punctuation sets off.

/** The last line of a letter. After a question or a plain line of chat, a name on its own line addresses that person. */
export function isSignature({ earlier, before, after, later }: NameUse): boolean {
  if (before.words.length + after.words.length > 0 || earlier.words.length === 0 || /[?,:]/.test(after.marks))
    return false;
  return before.marks.startsWith(',\n') || (/[.!?\n]-+$/.test(before.marks) && later.words.length === 0);
}

/** "Kofi, …", "…, Kofi?", "ok Kofi." An ordinary word takes more: "two hours, max" and "max: 40" call nobody. */
export function isSetOff({ earlier, before, after, later, opens, closes, ordinaryWord }: NameUse): boolean {
  if (!opens || !closes) return false;
  if (!ordinaryWord || vocab.GREETINGS.closes(before.words)) return true;
  if (before.words.length > 0) return vocab.ACKNOWLEDGEMENTS.closes(before.words);
  const [next = ''] = later.words;
  if (after.marks === ':' && (next === CITED || /^\d/.test(next))) return false;
  return before.marks !== ',' || after.question || LEAD_INS.covers(earlier.words);
}

/**
 * Commas also set off a name in a list, a heading or a description: "my brother, Ben, is late", "Sent by: Ben",
 * "Maya Chen, our founder", "Lena, however, disagrees".
 */
export function mayBeAnAside(use: NameUse): boolean {
  const { kind, earlier, before, after, later, beyond } = use;
  if (!isSetOff(use) || vocab.GREETINGS.closes(before.words) || after.question) return false;
  // "Thanks" on one line and a name on the next may end a letter.
  if (before.marks.includes('\n')) return later.words.length === 0 && !before.question && earlier.marks !== '';
  const inSentence = /^[,:(]$/.test(before.marks) && !LEAD_INS.covers(earlier.words);
  if (inSentence && (before.marks !== ',' || isPredicate(later))) return true;
  if (inSentence && vocab.PERSON_NOUNS.closes(earlier.words)) return !earlier.words.includes('you');
  if (inSentence && earlier.touchesName) return after.marks === ',' && !isClause(later);
  if (kind === 'full' && inSentence) return true;
  if (!/^[,(-]$/.test(after.marks) || isClause(later) || TAGS.covers(later.words)) return false;
  const describes = vocab.PERSON_NOUNS.occursIn(later.words) && !later.words.some(isTensed);
  if (kind === 'full' && describes) return true;
  return (
    (describes || vocab.ASIDES.covers(later.words) || /^\w+ing$/.test(later.words.join(' '))) && isPredicate(beyond)
  );
}

/** What follows may be about them: "Kofi, who ran it, disagrees", "Kofi Mensah: A Life", "Kofi (in legal) has it". */
function mayBeDescribed({ kind, plural, before, after, later, beyond }: NameUse): boolean {
  if (later.words.length === 0 || later.question || vocab.GREETINGS.closes(before.words)) return false;
  if (after.marks === '(' || (after.marks === ',' && /^s?he$/.test(later.words[0] ?? ''))) return true;
  if (isClause(later) || LEAD_INS.opens(later.words) || !/^[,:-]$/.test(after.marks)) return false;
  return kind === 'full' || plural || (later.marks === after.marks && isPredicate(beyond));
}

/** With nothing but greetings before it in its sentence, or last in a sentence that speaks to someone. */
export function isPlainVocative(use: NameUse): boolean {
  const { earlier, before, after, later, beyond } = use;
  if (!isSetOff(use) || before.marks.includes('\n')) return false;
  const mayGoOn =
    later.touchesName && (later.words[1] === 'and' || (later.words.length === 1 && beyond.words[0] === 'and'));
  if ((after.marks === ',' && mayGoOn) || mayBeDescribed(use)) return false;
  if (before.marks !== ',' || LEAD_INS.covers(earlier.words) || earlier.words.includes('you')) return true;
  return after.marks !== ',' && (after.question || !vocab.ARTICLES.occursIn(earlier.words.slice(-3)));
}

// A name among other words, as in chat without commas.

/** "Ben Franklin". */
export function isSomeoneElse({ capitalised, referents, after }: NameUse): boolean {
  if (!capitalised || !after.touchesName || referents[0] === 'everyone') return false;
  return !vocab.COORDINATORS.opens(after.words) && !isClause(after);
}

/** "Maya's idea", "Ben's here". */
export function isPossessive({ after }: NameUse): boolean {
  return after.words[0] === "'s";
}

/** "Hey kofi can you", "thanks Ben for that"; but not "hi hope you are well". */
export function isGreeted(use: NameUse): boolean {
  const { before, after, opens, closes, ordinaryWord, kind, referents } = use;
  if (!vocab.GREETINGS.closes(before.words) || after.words[0] === 'and' || isSubject(use)) return false;
  if (!ordinaryWord || closes) return opens || (closes && kind !== 'full');
  const needsQuestion = kind === 'verb' && referents[0] !== 'everyone';
  return opens && (after.words[0] === 'for' || (needsQuestion ? isAsking(after) : isClause(after)));
}

/** "Kofi what do you think", "ok Lena I tried"; "will can you help", but not "will you help". */
export function opensClause({ after, opens, ordinaryWord, kind }: NameUse): boolean {
  if (!opens) return false;
  return ordinaryWord && kind === 'verb' ? isAsking(after) && after.words[0] !== 'please' : isClause(after);
}

/** "gm i open the door", where the GM is a persona. */
export function doublesAsGreeting({ words, opens, after }: NameUse): boolean {
  return opens && vocab.GREETINGS.covers(words) && isClause(after);
}

/** An ordinary word that opens a line: "doc roast sam", "mark tldr"; but not "will you help". */
export function mayBeNameAfterAll({ ordinaryWord, opens, words }: NameUse): boolean {
  return ordinaryWord && opens && !vocab.AUXILIARIES.has(words[0]);
}

/** "What do you think kofi". */
export function closesInvitation({ before, closes }: NameUse): boolean {
  return closes && vocab.INVITATIONS.closes(before.words);
}

/** "That's not a circle Maya", "try it now ben": the sentence is complete without the name. */
export function followsWholeSentence({ before: { words }, after, closes, kind }: NameUse): boolean {
  const last = words.at(-1);
  if (!closes || kind !== 'given' || after.marks === ',' || words.length < 3) return false;
  if (vocab.BEFORE_A_NAME.closes(words) || vocab.PREPOSITIONS.has(last) || isTensed(last)) return false;
  if (vocab.SENTENCE_ENDS.has(last)) return !vocab.NAMING.occursIn(words.slice(-3));
  const noun = words.slice(-3, -1);
  const isNoun = vocab.ARTICLES.closes(noun) || (vocab.ARTICLES.opens(noun) && !canBeVerb(last ?? ''));
  return isNoun && !vocab.NAMING.occursIn(words) && !last?.endsWith('ing');
}

/** "Ben said", "Maya and Lena are away", "Ben and I talked". */
export function isSubject({ after, plural, closes, capitalised }: NameUse): boolean {
  if (closes || isClause(after)) return false;
  if (after.words[0] === 'and') return !isClause({ ...after, words: after.words.slice(1) }) || after.words[1] === 'i';
  const [verb = ''] = after.words;
  return isPredicate(after) || (plural && (vocab.AUXILIARIES.has(verb) || (capitalised && canBeVerb(verb))));
}

/** A subject in a written sentence. In chat, "ben is a hotdog a sandwich" and "kofi got it" only look like one. */
export function isPlainSubject(use: NameUse): boolean {
  const { kind, capitalised, opens, before, after } = use;
  if (!isSubject(use)) return false;
  if (use.plural && use.opens && !after.words.slice(0, 2).some(isTensed)) return false;
  if (kind === 'full' || vocab.REPORTING.opens(after.words)) return true;
  if (!opens) return capitalised || vocab.SUBORDINATORS.closes(before.words);
  return capitalised && /^[.,!]/.test(after.marks) && after.words.length > 1 && !after.words.includes('you');
}

/** "I spoke to Ben", "my friend Lena", "we met Maya". */
export function isPlainObject({ kind, capitalised, before, after, closes }: NameUse): boolean {
  const last = before.words.at(-1);
  if (kind === 'full') return before.words.length > 0;
  // "What are you looking at Lena" has used up its preposition.
  if (vocab.PREPOSITIONS.has(last)) return !vocab.PARTICLES.has(last) && !(closes && after.question && last !== 'of');
  if (vocab.ARTICLES.has(last) || vocab.PERSON_NOUNS.has(last)) return !closes || before.words.includes('my');
  if (!capitalised || vocab.AUXILIARIES.has(last)) return false;
  if (closes) return vocab.REPORTING.has(last) && !vocab.SUBJECTS.has(before.words.at(-2));
  // "Get Kofi in here" and "ask Ben" call for him.
  return isTensed(last) || (vocab.TRANSITIVE.has(last) && before.words.includes('i'));
}

/** The word before it takes a name: "ask Maya", "is that Ben", "I'm Ben". */
export function mayBeObject({ before: { words }, capitalised, kind }: NameUse): boolean {
  const last = words.at(-1);
  if (kind === 'full' || (capitalised && isTensed(last))) return true;
  if (vocab.PREPOSITIONS.has(last)) return !vocab.PARTICLES.has(last) && !vocab.QUESTION_WORDS.has(words[0]);
  if (vocab.TRANSITIVE.has(last)) return !vocab.ARTICLES.has(words.at(-2)) && words[0] !== 'what';
  return vocab.BEFORE_A_NAME.closes(words);
}

/** "Maya, ask Ben", "Maya, what would Ben say?" */
export function mayBeDrawnIn({ before, after }: NameUse): boolean {
  if (vocab.MODALS.closes(before.words) || vocab.DO.closes(before.words)) return true;
  return !isTensed(before.words.at(-1)) && !isPredicate(after) && !before.words.includes('i');
}

/** "ben is a hotdog a sandwich", "kofi got it": typed in a hurry, with not even a capital. */
export function opensHurriedLine({ before, opens, capitalised }: NameUse): boolean {
  return opens && before.marks === '' && !capitalised;
}

/** First or last in its phrase, which is where a name stands when someone is called by it. */
export function isAtAnEdge({ opens, closes, after }: NameUse): boolean {
  return closes || isClause(after) || (opens && !vocab.PREPOSITIONS.opens(after.words));
}
