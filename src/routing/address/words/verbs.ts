import { type Lexicon, lexicon } from '../lexicon.js';

export const IRREGULAR_PAST = lexicon(`
  ate awoke became began bent bit bled blew bore bought broke brought built burnt came caught chose clung crept dealt
  drank dreamt drew drove dug fed fell felt fled flew forbade forgave forgot fought found froze gave got grew heard held
  hid hung kept knelt knew laid leapt learnt led left lent lit lost made meant met mistook overheard paid ran rang rode
  rose said sang sank sat saw sent shook shot slept slid sold sought spat spent spoke spun stole stood struck stuck
  swam swept swore swung taught thought threw told took tore understood went wept withdrew woke won wore wrote
`);

/** An order and a report look the same: "Ben put it there". */
export const UNCHANGED_PAST = lexicon('put let cut hit hurt quit read set shut beat bet cost split spread upset');

/** Orders that are common before words that no dictionary has. */
export const ORDERS = lexicon(
  'try use run type check look see tell give help show explain install open paste read go do',
);

/** Verbs that often have a person as their object. */
export const TRANSITIVE = inflected(
  `ask tell call see meet love like hate miss trust blame thank invite email text message ping contact phone visit help
  give show send bring take get want need let make find hear watch follow join marry date hire fire pay teach remind
  recommend mention mean choose pick prefer kiss hug hit hurt leave keep use add remove mute ban beat believe include
  feed wake catch`,
  `given shown taken seen gotten chosen pick|picked|wake_up call|called|name|named_him|her|me|it`,
);

export const TWO_OBJECTS = inflected('tell give show send ask owe', 'told gave sent');

/** Verbs that are complete without an object, so that a name after them is not theirs. */
export const INTRANSITIVE = inflected(
  `go come agree disagree think know try work sleep wait look listen talk speak happen matter care worry mind stop start
  begin do say sit stand stay eat drink play sing cry laugh smile lie joke kid guess suppose hope wonder understand
  remember forget explain elaborate continue decide apologize apologise promise swear quit fail win lose fall run walk
  jump read write count finish hurry relax breathe focus cope struggle crash boot exist reply respond feel sound seem
  paint swim dance climb cook move change check reboot restart load depend suck fit break freeze hang rain snow`,
  `went came thought knew slept did done said sat ate fell won understood forgot gone i_see let_me|'s_see
  it|that|this_helps|hurts|helped
  please_help will_do`,
);

/** They end like verbs, and are not. */
export const ADJECTIVES_AND_NOUNS = lexicon(`
  tired confused scared worried excited bored stressed exhausted overwhelmed depressed interested surprised embarrassed
  frustrated disappointed complicated married dressed stuck lost appreciated noted indeed interesting amazing exciting
  boring confusing annoying funny thing something nothing anything everything morning evening bed red need feed speed
  thoughts ideas suggestions yes its this thanks oops news congrats sometimes always perhaps unless his plus
`);

/** Whoever said it may be named last: "oh no, cried Ben". */
export const NARRATING = lexicon('said says asked cried shouted yelled whispered replied');
export const REPORTING = lexicon(
  'he|she|they|i|and_said|says|yelled|wrote he|she|they_asked|goes told_me was|were_like',
);
/** With "you" as subject these ask about a person; otherwise they are remarks: "I know, Ben". */
export const KNOWING = lexicon('you_know|remember');

/** Adds regular endings by rule. The forms that this invents, such as "taked", do no harm. */
function inflected(verbs: string, irregular: string): Lexicon {
  const forms = verbs.split(/\s+/).flatMap((verb) => {
    const stems = [verb, verb.replace(/e$/, ''), verb.replace(/y$/, 'i'), verb + verb.at(-1)];
    return [verb, `${verb}s`, ...stems.flatMap((stem) => [`${stem}es`, `${stem}ed`, `${stem}ing`])];
  });
  return lexicon(`${forms.join(' ')} ${irregular}`);
}
