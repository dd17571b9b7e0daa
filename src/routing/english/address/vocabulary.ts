import type { Lexicon } from './tokens.js';
import { lexicon } from './tokens.js';

// Set phrases of conversation. See `lexicon` for the notation.

/** A name straight after one of these is being spoken to. */
export const GREETINGS = lexicon(`
  hi|hey|hello|heya|hiya|howdy|yo|oi|greetings_there|again| heyy hii sup wassup what_'s_up dear welcome_back|
  good|_morning|afternoon|evening|night gm gn wb goodnight bye goodbye see_you_later|soon| take_care happy_birthday
  thanks|cheers_again|anyway|anyways|though| thank_you_again| thanks_a_lot|bunch|ton|million many_thanks
  thanks_so|very_much thank_you_so|very_much sorry my_bad excuse|pardon_me congrats congratulations please np yw
  no_problem|worries|prob you_'re_welcome|right well_done|said
  good|great|nice|fair_point|idea|job|work|call|catch|one|luck
  sorry_to_bother|bug|ask|interrupt_you|_again| one|just_a|_sec|second|moment|minute will_do
  way_to_go come_on cmon love|miss_you help_me
  hola gracias oye buenas buenos_días buenas_tardes|noches por_favor adiós olá obrigado obrigada bom_dia boa_tarde|noite
  salut bonjour bonsoir coucou merci_beaucoup| dis-moi hallo danke_schön|dir| vielen_dank guten_morgen|tag|abend moin
  servus
  bitte sag_mal ciao grazie_mille| buongiorno scusa hoi bedankt dank_je hej hei tack takk kiitos cześć dzięki dziękuję
  merhaba selam teşekkürler namaste salam shalom aloha halo terima_kasih xin_chào cảm_ơn γεια_σου| ευχαριστώ
  привет здравствуй здравствуйте спасибо_большое| пожалуйста слушай эй пока доброе_утро добрый_день|вечер привіт дякую
  يا مرحبا أهلا شكرا سلام السلام_عليكم שלום היי תודה नमस्ते धन्यवाद สวัสดี ขอบคุณ
  你好 您好 谢谢_你| 謝謝_你| 多谢 请问 請問 嗨 嘿 早上好 晚安 こんにちは こんばんは おはよう ありがとう_ございます| ねえ ねぇ
  안녕 안녕하세요 고마워 고마워요 감사합니다
`);

/** Words that may lead up to a vocative, and to a subject just as well. */
export const INTERJECTIONS = lexicon(`
  ok yes yeah yea yep yup no nope nah sure right alright all_right oh ah aw aww ooh oops uh um er hm hmm huh wow
  whoa ugh yay lol lmao haha hahaha hehe heh omg well so now then and but also anyway btw actually honestly seriously
  cool great nice good fine perfect awesome true exactly agreed indeed of_course wait look listen you_know damn gosh
  bro bruh dude man ngl tbh i_mean fyi here careful oh_my_god|gosh|goodness
  bueno vale sí alors oui ja nein да нет ну а
`);
/** Enough to make an ordinary word a vocative, as "no" in "no hope" is not. */
export const ACKNOWLEDGEMENTS = lexicon('ok yes yeah yep alright all_right so well');
export const LEAD_INS = lexicon('', GREETINGS, INTERJECTIONS);

/** Words that may trail a vocative. */
export const TAGS = lexicon(`
  please lol lmao haha hehe though tho ok eh huh right thanks dear honey sweetie sweetheart darling love buddy mate man
  brb rn fr dude bro sir my_friend|man|dear|love isnt|wasnt|doesnt_it arent|dont|didnt|havent_you|they|we
`);

/** Asides that stand between a subject and its verb. */
export const ASIDES = lexicon('however meanwhile on_the_other_hand for_one|example of_course as_usual|always too');

/** Prepositions that also end a clause: "what's going on, Ben". */
export const PARTICLES = lexicon('on in over around through above below');

export const TITLES = lexicon('dr mr mrs ms mx prof st sr sra capt sgt rev the');
/** Titles that can stand for the name. */
export const RANKS = lexicon(`
  doctor professor coach captain chef sir dame lady lord madam miss mister aunt auntie uncle grandma grandpa father
  sister brother master judge detective sergeant general señor señora herr frau monsieur madame
`);
export const HONORIFICS = lexicon(`
  san sama chan kun sensei senpai ssi nim ji さん さま 様 ちゃん くん 君 先生 先輩 老师 老師 小姐 同学 姐 哥 씨 님 선생님 जी
`);

/** Asking for someone in the third person, before their name. */
export const REQUESTS = lexicon(`
  i|we_'d|would_really|_like|love_to_hear_more|_from i|we_want|need_to_hear_from can|could_i|we_hear_from
  let_'s_hear_from
  i|we_'d|would_like|love_to_ask i|we_want_to_ask can|could|may_i|we_ask let_'s|me_ask
  question|q_for one_'s|is_for over_to paging i_was_asking turns|turning|whispers_to|towards looks|looking_at asks
  i_'d|would_like_to_talk|speak_to|with can|could|may_i_talk|speak_to|with i_want|need_to_talk|speak_to|with
`);
export const WISHES = lexicon(`
  i|we_'d|would_really|_like|love|appreciate i|we_want|need can|could_i|we_get|have|hear what_'s|is|are let_'s_get|hear
  i|we_'d|would_like|love_to_hear|get|know_what| i|we_want_to_hear|know_what| what_does|would can|could is let
`);
/** What is wished for, after the name. */
export const CONTRIBUTIONS = lexicon(`
  's_take|opinion|view|thoughts|advice|input|perspective|help think thinks suggest recommend
  to|_answer|respond|explain|help to|_weigh|chime_in take_this
`);
export const PRESENCE = lexicon('here there around online');
/** Even an ordinary word is a vocative after these. */
export const INVITATIONS = lexicon(`
  what_do_you_think|say|reckon|suggest|mean how_are_you what|how_about_you any_thoughts|ideas|advice thoughts
  what_should_i_do can_you_help_me
`);

export const EXCEPTIONS = lexicon(`
  anyone|anybody|everyone|everybody|someone|somebody|all|you_else|_but|except|besides|bar except_for|from| other_than
  apart|aside_from but|just_not
`);
/** The same, where they are all that stands before the name: "please not Aris", "I don't want Aris's view". */
export const REFUSALS = lexicon('please|_not|without i|_dont_want|need');
/** Each must be a whole phrase: "it's not you, Aris" is none of them. */
export const NOT_YOU = lexicon(`
  not_you not|nothing_from_you| sit_this_one|_out dont_answer|reply|respond do_not_answer|reply|respond
  i|_didnt_ask_you| i_wasnt_asking_you| i_wasnt_talking_to_you| i_'m|am_not_asking_you| i_'m|am_not_talking_to_you|
  not_asking_you| nobody_asked_you| no_one_asked_you| i|_dont_want_to_hear_from_you|
  tú_no pas_toi du_nicht nicht_du не_ты только_не кроме
`);
export const BE_QUIET = lexicon(`
  shut_up|it shut_the_hell|fuck_up be|keep|stay_quiet quiet stfu hush shush shh butt_out go_away pipe_down zip_it
  stay|keep_out_of_this|it stop_talking no_more_from_you| that_'s|is_enough enough
`);

/** Always the listeners. */
export const YOU_ALL = lexicon(
  'yall you_all|guys|lot|folks|people|both|two all|any|each|both_of_you @_everyone|here|channel',
);
/** After "you all", these show that "all" belongs to what follows: "I told you all about it". */
export const AFTER_QUANTITY = lexicon('about the of that this my along day night week morning evening');
/** The listeners only as a vocative. */
export const EVERYONE = lexicon(`
  everyone everybody anyone anybody all team gang crew friends people chat todos tous alle всем все 大家 みんな 皆さん 여러분
`);
export const EVERYONE_FAMILIAR = lexicon('guys folks ребята');

/** Names that can head a clause of their own as a verb: "will you", "hope so", "mark it done". */
export const VERB_NAMES = lexicon(`
  will may hope mark bill pat rob sue chase grant guide echo spark drew wade chuck skip dash page scout pace nudge ping
  april june august summer
`);
/** A capital does not make these a person. */
export const MONTHS = lexicon('april may june august');

// Pronouns, articles, prepositions and other function words.

export const SUBJECTS = lexicon('i you we he she they yall');
const SECOND_PERSON = lexicon('you your yours yourself yall please');
const WRITER_OR_READER = lexicon('i me my we us', SECOND_PERSON);
export const POINTERS = lexicon(`
  it this that these those there anyone anybody anything someone something everything nothing nobody everyone
`);
export const ARTICLES = lexicon('a an the my your his our their its another every');
const DETERMINERS = lexicon('any some no which whose each', ARTICLES);
const OBJECT_QUESTION_WORDS = lexicon('what who whom which how_many|much');
export const QUESTION_WORDS = lexicon('where when why whose how', OBJECT_QUESTION_WORDS);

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
/** What follows one of these is the subject of a new clause. */
export const SUBORDINATORS = lexicon('if when whenever while because cause cuz unless whether although where why but');

/** Adverbs that can stand between a subject and its verb. */
export const ADVERBS = lexicon(`
  just also always never often sometimes still already even once only really actually probably definitely certainly
  ever almost now then too here there himself herself themselves both all not no_longer kinda kind|sort_of
`);

/** Words that cannot come between a name and a clause that is about that person. */
export const CLAUSE_OPENERS = lexicon(
  `please let_'s|me|us it its that|this|there|here_'s|is|was|are|sounds thanks thank_you sorry help|tell|give|show_me
  thoughts any_idea|ideas|thoughts|advice|tips|chance|suggestions|luck those|these_are`,
  SUBJECTS,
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
/** After one of these a sentence needs nothing more. */
export const SENTENCE_ENDS = lexicon('it me them one here there now today tonight tomorrow yesterday again too yet');
/** Except in "call me Ben" and "is it Ben". */
export const NAMING = lexicon("call calls called name named is|was_it it_'s|is|was");
/** Other words that lean on the name after them. */
export const BEFORE_A_NAME = lexicon(
  "named called said says asked cried met told saw gave heard only not classic is|was_that|this 's 'm is was and or",
  ARTICLES,
  PERSON_NOUNS,
  SUBORDINATORS,
  MODALS,
);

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

// Verbs.

export const IRREGULAR_PAST = lexicon(`
  ate awoke became began bent bit bled blew bore bought broke brought built burnt came caught chose clung crept dealt
  drank dreamt drew drove dug fed fell felt fled flew forbade forgave forgot fought found froze gave got grew heard held
  hid hung kept knelt knew laid leapt learnt led left lent lit lost made meant met mistook overheard paid ran rang rode
  rose lay said sang sank sat saw sent shook shot slept slid sold sought spat spent spoke spun stole stood struck stuck
  swam swept swore swung taught thought threw told took tore understood went wept withdrew woke won wore wrote
`);

/** Orders that are common before words that no dictionary has. */
export const ORDERS = lexicon(
  'try use run type check look see tell give help show explain install open paste read go do come',
);

/** Verbs that often have a person as their object. */
export const TRANSITIVE = inflected(`
  ask tell call see meet love like hate miss trust blame thank invite email text message ping contact phone visit help
  give show send bring take get want need let make find hear watch follow join marry hire fire pay teach remind
  recommend mention kiss hug hit hurt add remove mute ban disable beat believe feed wake push kick bite chase hold carry
`);

/** They end like verbs, and are not. */
export const ADJECTIVES_AND_NOUNS = lexicon(`
  tired confused scared worried excited bored stressed exhausted overwhelmed depressed interested surprised embarrassed
  frustrated disappointed complicated married dressed stuck lost appreciated noted indeed interesting amazing exciting
  boring confusing annoying funny thing something nothing anything everything morning evening bed red need feed speed
  thoughts ideas suggestions yes its this thanks oops news congrats sometimes always perhaps unless his plus
`);

export const REPORTING = lexicon('said says told tells thinks thought');

/** Adds regular endings by rule. The forms that this invents, such as "taked", do no harm. */
function inflected(verbs: string): Lexicon {
  const forms = verbs
    .trim()
    .split(/\s+/)
    .flatMap((verb) => {
      const stems = [verb, verb.replace(/e$/, ''), verb.replace(/y$/, 'i'), verb + verb.at(-1)];
      return [verb, `${verb}s`, ...stems.flatMap((stem) => [`${stem}es`, `${stem}ed`, `${stem}ing`])];
    });
  return lexicon(forms.join(' '));
}
