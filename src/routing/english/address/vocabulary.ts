import type { Lexicon } from './tokens.js';
import { lexicon } from './tokens.js';

// Set phrases of conversation. See `lexicon` for the notation.

/** Whatever follows the name after one of these, it is being spoken to: "thanks ben worked a treat". */
export const THANKS_OR_HELLO = lexicon('thanks cheers thank_you hi hello hiya');

/** A name straight after one of these is being spoken to. */
export const GREETINGS = lexicon(`
  hi|hey|hello|heya|hiya|howdy|yo|oi|greetings_there|again| heyy hii sup wassup what_'s_up dear welcome_back|
  good|_morning|afternoon|evening|night gm gn wb brb goodnight bye goodbye see_you_later|soon| take_care happy_birthday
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
export const CONTRASTS = lexicon(`
  however meanwhile on_the_other_hand by|in_contrast for_one for_example|instance of_course as_usual|always|ever too
  in_particular for_his|her_part you_know
`);

/** A question that ends in one of these has used up its preposition: "what are you looking at, Ben". */
export const STRANDED = lexicon(`
  focus|work|working_on talking|on|worried_about looking|getting|laughing_at waiting|looking|that|it|this_for up_to come|are_from you_from|on|in|at made_of
  play|playing_with look|looks|it|that|you_like
`);
/** Here the last word is no preposition: "what's going on, Ben". */
export const PARTICLES = lexicon(`
  going|go|come|hold|hang|carry|spot|moving_on it|them|that|this_on|in|over|around|through come|coming_in|over
  turn|turned_around|over move|fall|fell|roll_over light|lights|telly|tv_on
  link|command|message_above|below your_hat|coat|shoes|socks|clothes_on
`);

export const TITLES = lexicon('dr mr mrs ms mx prof st sr sra capt sgt rev the');
/** Titles that can stand for the name. */
export const RANKS = lexicon(`
  doctor professor coach captain chef sir dame lady lord madam miss mister aunt auntie uncle grandma grandpa father
  sister brother master judge detective sergeant general señor señora herr frau monsieur madame
`);
export const HONORIFICS = lexicon(`
  san sama chan kun sensei senpai ssi nim ji さん さま 様 ちゃん くん 君 先生 先輩 老师 老師 小姐 同学 姐 哥 씨 님 선생님 जी
`);

/** In other languages, what follows a name that is spoken to: the word for "you", a request, or a question. */
export const FOREIGN_OPENERS = lexicon(`
  tú puedes podrías qué_opinas|piensas|crees|dices cómo_estás ayúdame dime você o_que_você|acha tu vous peux-tu
  pouvez-vous aide-moi quen_penses-tu du kannst hast|bist|weißt_du was_denkst|meinst|sagst|hältst hilf puoi
  cosa_ne_pensi
  ты вы что_ты|вы|думаешь|скажешь|делать|мне как_ты|вы|дела|думаешь|мне помоги подскажи скажи посмотри глянь можешь
  ما_رأيك ماذا هل كيف ساعدني أنت מה_דעתך आप तुम คุณ ช่วย
  你 您 妳 请 請 帮我 幫我 在吗 在嗎 怎么看 怎麼看 能不能 可以帮 我该 我想 我觉得 は|_どう_思|です|か 教えて 助けて お願い あなた
  너 당신 도와 어떻게 은|는_어떻게 야 아
`);
/** And what ends a question just before one. */
export const FOREIGN_CLOSERS = lexicon(`
  qué_opinas|piensas|crees|dices cómo_estás penses-tu tu_en_penses_quoi denkst|meinst|sagst_du ne_pensi você_acha
  думаешь скажешь как_дела رأيك 呢 吗 嗎 吧 怎么看 思う ですか ますか 생각해
`);

/** Asking for someone in the third person, before their name. */
export const REQUESTS = lexicon(`
  i|we_'d|would_really|_like|love_to_hear_more|_from i|we_want|need_to_hear_from can|could_i|we_hear_from
  let_'s_hear_from
  i|we_'d|would_like|love_to_ask i|we_want_to_ask can|could|may_i|we_ask let_'s|me_ask
  i_'d|would_like_to_talk|speak_to|with can|could|may_i_talk|speak_to|with i_want|need_to_talk|speak_to|with
`);
/** The same, when they are all that stands before the name. */
export const HEADINGS = lexicon(`
  a|another|one|_quick|_question|q_for|to i_have|got_a_question_for this_one|question|_is|'s_for one_for over|back_to
  paging calling i_meant i_was_asking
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
/** And before these. */
export const PLEAS = lexicon('help_me tell|give|show_me explain thoughts thanks thank_you');

export const EXCEPTIONS = lexicon(`
  anyone|anybody|everyone|everybody|someone|somebody|all|you_else|_but|except|besides|bar except_for|from| other_than
  apart|aside_from but|just_not
`);
/** The same, where they are all that stands before the name: "please not Aris", "I don't want Aris's view". */
export const REFUSALS = lexicon('please|_not|without i|_dont_want|need');
/** Telling someone to keep out. Each must be a whole phrase: "it's not you, Aris" is none of them. */
export const KEEP_OUT = lexicon(`
  not_you not|nothing_from_you| no_more_from_you| shut_up be|keep|stay_quiet quiet stfu hush shush shh butt_out go_away
  stay|keep_out_of_this|it sit_this_one|_out dont_answer|reply|respond do_not_answer|reply|respond stop_talking
  i|_didnt_ask_you| i_wasnt_asking_you| i_wasnt_talking_to_you| i_'m|am_not_asking_you| i_'m|am_not_talking_to_you|
  not_asking_you| nobody_asked_you| no_one_asked_you| i|_dont_want_to_hear_from_you|
  tú_no pas_toi du_nicht nicht_du не_ты только_не кроме
`);

export const HEADERS = lexicon('to from cc bcc attn');

/** How letters end, and greetings never begin. */
export const LETTER_CLOSINGS = lexicon(`
  best all_the_best best|kind|warm|warmest|with|_regards best_wishes sincerely_yours| yours_truly|sincerely|faithfully|
  love warmly respectfully cordially
`);
export const CLOSINGS = lexicon('talk_soon thanks_in_advance', LETTER_CLOSINGS, GREETINGS);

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

/** How chat opens a sentence whose "I", "it" or "have you" it drops. Nobody says these of a third person. */
const CLIPPED_OPENERS = lexicon(`
  got_a_sec|second|minute|min|moment|question just|_wanted_to_say_thanks|thank|hi just|_wanted_to_ask|tell|thank_you
  would_love|like|appreciate_your did|tried_what_you looks|sounds|seems_like_you|your|it|i|we|there
  feeling_a|so|really|kinda|like|better|low having_a thinking_of|about stuck_on|with depends_on|what|how|if|which cant_decide still_nothing|no|not as_discussed|requested|promised per_your|our
`);

/** A question that ends in one of these needs no question mark: "ben is my plan realistic". */
export const JUDGEMENTS = lexicon(`
  too_low|high|much|little|late|soon|risky|expensive|cheap enough worth_it ok normal realistic fair doable any_good
  a_good|bad_idea
`);

/** Reports on someone's advice, from which chat drops the "I" or "it". */
export const REPORTS = lexicon(`
  got_it will_do no_luck tried|did_it|that|this already_tried|did works worked that|it_helped|worked
  doesn't|didn't|won't|doesnt|didnt|wont_work|help sounds|looks|seems_good|fine|great|ok|okay|right
  makes_sense will_try|check|look seems_to_work cant_find_it
`);
export const AFTER_REPORTS = lexicon(`
  now great fine perfectly either already too again though here thanks thx thank_you for|to_me it that
`);

// Pronouns, articles, prepositions and other function words.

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

/** Words that cannot come between a name and a clause that is about that person. */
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

// Verbs.

export const IRREGULAR_PAST = lexicon(`
  ate awoke became began bent bit bled blew bore bought broke brought built burnt came caught chose clung crept dealt
  drank dreamt drew drove dug fed fell felt fled flew forbade forgave forgot fought found froze gave got grew heard held
  hid hung kept knelt knew laid leapt learnt led left lent lit lost made meant met mistook overheard paid ran rang rode
  rose lay said sang sank sat saw sent shook shot slept slid sold sought spat spent spoke spun stole stood struck stuck
  swam swept swore swung taught thought threw told took tore understood went wept withdrew woke won wore wrote
`);

/** An order and a report look the same: "Ben put it there". */
export const UNCHANGED_PAST = lexicon('put let cut hit hurt quit read set shut beat bet cost split spread upset');

/** Said of someone, though they show no tense. */
export const ODD_PREDICATES = lexicon('be_like better_be|not|hurry|get|go|come');

/** Orders that are common before words that no dictionary has. */
export const ORDERS = lexicon(
  'try use run type check look see tell give help show explain install open paste read go do come',
);

/** Verbs that often have a person as their object. */
export const TRANSITIVE = inflected(
  `ask tell call see meet love like hate miss trust blame thank invite email text message ping contact phone visit help
  give show send bring take get want need let make find hear watch follow join marry date hire fire pay teach remind
  recommend mention mean choose pick prefer kiss hug hit hurt leave keep use add remove mute ban beat believe include
  feed wake catch push pull kick bite tickle chase hold carry lift bathe wash tuck poke pinch punch
  slap shoot kill attack grab touch cuddle scare frighten upset annoy bother bore surprise disturb interrupt tease bully
  mock insult offend ignore avoid dump ghost unfollow unmute dm ring copy notify inform warn advise
  consult interview quote cite praise congratulate welcome greet introduce nominate elect appoint
  promote employ recruit replace sack support defend protect save rescue serve treat accompany escort
  convince persuade encourage urge force allow forgive owe lend offer answer expect await approach
  confront criticise criticize accuse sue arrest admire adore respect envy resent dislike fancy appreciate suspect
  recognise recognize notice describe involve portray resemble represent assist assign summon fetch
  collect adopt raise bury photograph seek consider suggest tag block draw disable edit reset rename test`,
  `given shown taken seen gotten chosen pick|picked|wake_up call|called|name|named_him|her|me|it`,
);

export const TWO_OBJECTS = inflected('tell give show send ask owe', 'told gave sent');

/** Verbs that are complete without an object, so that a name after them is not theirs. */
export const INTRANSITIVE = inflected(
  `go come agree disagree think know try work sleep wait look listen talk speak happen matter care worry mind stop start
  begin do say sit stand stay eat drink play sing cry laugh smile lie joke kid guess suppose hope wonder understand
  remember forget explain elaborate continue decide apologize apologise swear quit fail win lose fall run walk
  jump read write count finish hurry relax breathe focus cope struggle crash boot exist reply respond feel sound seem
  paint swim dance climb cook move change check reboot restart load depend suck fit break freeze hang rain snow
  share shout scream hide pretend manage shop overthink vent spiral pass`,
  `went came thought knew slept did done said sat ate fell won understood forgot gone i_see let_me|'s_see
  it|that|this_really|_helps|hurts|helped
  spiralling not_helping point_taken much_appreciated please_help will_do need|want|some|any_help did|does_it|that_help|hurt`,
);

/** They end like verbs, and are not. */
export const ADJECTIVES_AND_NOUNS = lexicon(`
  tired confused scared worried excited bored stressed exhausted overwhelmed depressed interested surprised embarrassed
  frustrated disappointed complicated married dressed stuck lost appreciated noted indeed interesting amazing exciting
  boring confusing annoying funny thing something nothing anything everything morning evening bed red need feed speed
  thoughts ideas suggestions yes its this thanks oops news congrats sometimes always perhaps unless his plus
`);

/** Whoever said it may be named last: "oh no, cried Ben". */
export const NARRATING = lexicon(
  'said says asked asks cried cries shouted shouts yelled yells whispered whispers replied replies thought along_came',
);
export const REPORTING = lexicon(
  'he|she|they|i|and_said|says|yelled|wrote he|she|they_asked|goes told_me was|were_like',
);
/** Verbs that are mostly complete, in phrases where they are not: "I know, Ben", but "do you know Ben". */
export const ALWAYS_OF_SOMEONE = lexicon(`
  you_know|remember|forgot people|we_know cant_stand to_understand turn|switch_off you_drive that|this|it_surprised|worries
`);

/** Adds regular endings by rule. The forms that this invents, such as "taked", do no harm. */
function inflected(verbs: string, irregular: string): Lexicon {
  const forms = verbs.split(/\s+/).flatMap((verb) => {
    const stems = [verb, verb.replace(/e$/, ''), verb.replace(/y$/, 'i'), verb + verb.at(-1)];
    return [verb, `${verb}s`, ...stems.flatMap((stem) => [`${stem}es`, `${stem}ed`, `${stem}ing`])];
  });
  return lexicon(`${forms.join(' ')} ${irregular}`);
}
