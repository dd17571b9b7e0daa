import { type Lexicon, lexicon } from '../lexicon.js';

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
