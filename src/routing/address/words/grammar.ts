/** The closed classes of English. */
import { lexicon } from '../lexicon.js';
import { CLIPPED_OPENERS } from './formulas.js';

export const SUBJECTS = lexicon('i you we he she they yall');
export const THIRD_PERSON = lexicon('he she they his her their who whose whom');
export const SECOND_PERSON = lexicon('you your yours yourself yall please');
export const WRITER_OR_READER = lexicon('i me my we us', SECOND_PERSON);
export const THINGS = lexicon('it this that');
export const SINGULAR_SUBJECTS = lexicon('he she who nobody everybody everyone', THINGS);
export const POINTERS = lexicon(`
  it this that these those there anyone anybody anything someone something everything nothing nobody everyone
`);
export const ARTICLES = lexicon('a an the my your his our their its another every');
const DETERMINERS = lexicon('any some no which whose each', ARTICLES);
/** Before a word for a person, these show that it describes a third party. */
export const THIRD_PARTY = lexicon(`the our his her their 's`);
/** What stands between one of these and a name is a noun: "thanks for the help Ben". */
export const BEFORE_NOUN = lexicon('good nice great lovely quick of go|went|back_to', DETERMINERS);
export const OBJECT_QUESTION_WORDS = lexicon('what who whom which how_many|much');
/** These ask for no object: "what time did you see Ben". */
export const CIRCUMSTANCES = lexicon(
  'what|which_time|day|year|made|makes|if how_many_times how_much_do_you_like|love|trust|miss',
);
export const QUESTION_WORDS = lexicon('where when why whose how', OBJECT_QUESTION_WORDS);
export const NUMBERS = lexicon('one two three four five six seven eight nine ten twenty thirty few couple');

export const COPULAS = lexicon(`is are am was were isnt arent wasnt werent aint be been being 's 're 'm`);
/** A participle after one of these has no object: "the door is locked". */
export const BEFORE_PASSIVE = lexicon('is|are|am|was|were_not| be been get got is|was|have|has|got_it|them says_not');
export const MODALS = lexicon(`
  can could will would shall should may might must cant couldnt wont wouldnt shouldnt mustnt 'll 'd
`);
export const DO = lexicon('do does did dont doesnt didnt');
/** Auxiliaries that one person's name cannot be the subject of. */
export const PLURAL_AUXILIARIES = lexicon('are am were arent werent do dont have havent');
export const AUXILIARIES = lexicon('is was isnt wasnt aint has hasnt had hadnt', PLURAL_AUXILIARIES, MODALS, DO);

export const PREPOSITIONS = lexicon(`
  about above across after against along among around as at before behind below beside besides between beyond by
  despite except for from in inside into like near of on onto over past per re regarding since than through to toward
  towards under unlike until upon versus via vs with without w cc aka including especially = / \\
`);
export const COORDINATORS = lexicon('and or nor & + / plus y e et und oder ou и или و 和 跟 と');
/** A verb comes next. */
export const BEFORE_VERB = lexicon(`i we they to dont didnt let_'s please`, MODALS);
/** A verb with its complement left out: "there you are", "yes it is". */
export const ELLIPSES = lexicon(`
  you|we|they_are i_am here|there|yes|no|yeah|what|where|how_it|he|she_is|isnt|was been
  i|you|we|they|it_do|does|did|dont|doesnt|didnt|can|cant|could|will|wont|would|should|have|has|havent dont
`);
/** What follows one of these is the subject of a new clause. */
export const SUBORDINATORS = lexicon('if when whenever while because cause cuz unless whether although where why but');

/** Adverbs that can stand between a subject and its verb. */
export const ADVERBS = lexicon(`
  just also always never often sometimes still already even once only really actually probably definitely certainly
  ever almost now then too here there himself herself themselves both all not no_longer kinda kind|sort_of
`);

/** Words that cannot come between a name and a clause that is about its bearer. */
export const CLAUSE_OPENERS = lexicon(
  `please let_'s|me|us it its that|this|there|here_'s|is|was|are|sounds
  thanks thank_you sorry any_idea|ideas|thoughts|advice|tips|chance|suggestions|luck
  either|both|any|one_of_you attached_is|are those|these_are mom mum dad mommy mummy daddy grandma grandpa those|these_arent let_go
  everything|nothing|nobody|everyone|today|tonight|work|life|school_'s|is|was|has|feels|sucks things_are|have|went|got`,
  SUBJECTS,
  CLIPPED_OPENERS,
);

/** Words for a person that their name may follow: "my sister Lena". */
export const PERSON_NOUNS = lexicon(`
  baby uncle aunt auntie cousin brother sister son daughter wife husband partner boyfriend
  girlfriend fiance fiancee ex mom mum mother dad father grandma grandpa niece nephew friend friends roommate flatmate
  neighbor neighbour colleague coworker co-worker boss manager assistant director president chair chairman ceo founder
  cofounder co-founder owner editor author writer lawyer attorney agent therapist teacher student client landlord
  guy dog cat saint king queen host guest chef waiter waitress server stylist technician mechanic driver nurse doctor
  dentist trainer instructor secretary officer professor senator governor actor singer artist player proprietor plumber
  electrician builder contractor receptionist realtor barber bartender vet coach tutor guide photographer designer
  analyst engineer developer accountant consultant supervisor spokesman spokesperson minister leader reporter rep salesman
  saleswoman salesperson associate clerk cashier groomer specialist surgeon physician hairdresser successor predecessor
  gentleman fellow grandson granddaughter grandmother grandfather classmate teammate mentor intern nanny pastor
`);
/** Other words that lean on the name after them. */
export const MODIFIERS = lexicon(
  "named called only even not just which classic typical team that_'s_so here|there_comes|goes",
  ARTICLES,
);
/** So do these, unless they end a remark: "it's too big, Lena". */
export const EPITHETS = lexicon('little big poor young');
export const BEFORE_ADJECTIVE = lexicon('too so very how a really pretty no', COPULAS);

export const FUNCTION_WORDS = lexicon(
  '',
  WRITER_OR_READER,
  SUBJECTS,
  POINTERS,
  DETERMINERS,
  QUESTION_WORDS,
  AUXILIARIES,
  PREPOSITIONS,
  SUBORDINATORS,
  ADVERBS,
);
/** Common in English, and rare in other languages. */
export const PLAINLY_ENGLISH = lexicon(
  'i you the it that this try use how what and of with then not your just using install',
);
