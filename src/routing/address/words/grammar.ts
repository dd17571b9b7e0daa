/** The closed classes of English. */
import { lexicon } from '../lexicon.js';

export const SUBJECTS = lexicon('i you we he she they yall');
export const THIRD_PERSON = lexicon('he she they his her their who whose whom');
export const SECOND_PERSON = lexicon('you your yours yourself yall please');
export const SPEAKER_OR_HEARER = lexicon('i me my we us our', SECOND_PERSON);
export const POINTERS = lexicon(`
  it this that these those there anyone anybody anything someone something everything nothing nobody everyone
`);
export const ARTICLES = lexicon('a an the my your his our their its another every');
export const DETERMINERS = lexicon('any some no which whose each', ARTICLES);
export const OBJECT_QUESTION_WORDS = lexicon('what who whom which how');
export const QUESTION_WORDS = lexicon('where when why whose', OBJECT_QUESTION_WORDS);
export const NUMBERS = lexicon('one two three four five six seven eight nine ten twenty thirty few couple');

export const COPULAS = lexicon(`is are am was were isnt arent wasnt werent aint be been being 's 're`);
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
  towards under unlike until upon versus via vs with without w cc aka including = / \\
`);
export const COORDINATORS = lexicon('and or nor & + / plus y e et und oder ou и или و 和 跟 と');
/** What follows one of these is the subject of a new clause. */
export const SUBORDINATORS = lexicon('if when whenever while because cause cuz unless whether although where why but');

/** Adverbs that can stand between a subject and its verb. */
export const ADVERBS = lexicon(`
  just also always never often sometimes still already even once only really actually probably definitely certainly
  ever almost now then too here there himself herself themselves both all not no_longer kinda kind|sort_of
`);

/** Words that cannot come between a name and a clause that is about its bearer. */
export const CLAUSE_OPENERS = lexicon(
  `please let_'s|me|us it_'s|is|was|does|doesnt|did|didnt|will|wont|would|'ll its that|this|there_'s|is|was|are|sounds
  thanks thank_you sorry any_idea|ideas|thoughts|advice|tips|chance|suggestions`,
  SUBJECTS,
);

/** Words for a person that their name may follow: "my sister Lena". */
export const PERSON_NOUNS = lexicon(`
  baby little big poor old young uncle aunt auntie cousin brother sister son daughter wife husband partner boyfriend
  girlfriend fiance fiancee ex mom mum mother dad father grandma grandpa niece nephew friend friends roommate flatmate
  neighbor neighbour colleague coworker co-worker boss manager assistant director president chair chairman ceo founder
  cofounder co-founder owner editor author writer lawyer attorney agent therapist teacher student client landlord
  guy named called name dog cat saint st king queen only even
`);
