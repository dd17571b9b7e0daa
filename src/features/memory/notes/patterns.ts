import { sentencesOf } from '../../../text/segments.js';
import { LONGEST_NOTE, type Memory, type NewNote, type NoteKind } from '../schemas.js';

const READ_CHARACTERS = 2000;
const MOST_PER_MESSAGE = 4;
const I_AM = "i(?:'?m| am)";
const I_HAVE = "(?:i|we)(?:'?ve| have)?";
const ADVERBS = '(?: (?:just|now|really|finally|also|still|currently|actually|recently))*';
const RELATIVE =
  'wife|husband|partner|boyfriend|girlfriend|boss|manager|landlord|mother|father|mum|mom|dad|dog|cat|son|daughter|sister|brother';

/** A topic may hold the pattern's first group. */
type Rule = [kind: NoteKind, pattern: string, topic?: string];

const OF_A_PERSON: Rule[] = [
  ['fact', `my name(?: is|'s)|^(?:please )?call me`, 'name'],
  [
    'fact',
    `(?:i|we)${ADVERBS} (?:no longer |don't )?live in|${I_HAVE}${ADVERBS} (?:moved|relocated) (?:back )?to|${I_AM}${ADVERBS} (?:living|based) in`,
    'home',
  ],
  [
    'fact',
    `i${ADVERBS} (?:no longer |don't )?work (?:at|for|as)|${I_AM}${ADVERBS} working (?:at|as)|${I_HAVE}${ADVERBS} (?:(?:started|got|took) a (?:new )?job|(?:quit|left|lost) my job)`,
    'work',
  ],
  ['fact', `${I_AM}${ADVERBS} \\d{1,3} years old|i${ADVERBS} turned \\d{1,3}`, 'age'],
  ['fact', `${I_AM}${ADVERBS}(?: not| no longer)?(?: an?)? (?:vegan|vegetarian|pescatarian)`, 'diet'],
  [
    'fact',
    `${I_AM}${ADVERBS}(?: not| no longer)? (?:married|single|engaged|divorced)|(?:i|we)${ADVERBS} got (?:married|engaged|divorced)`,
    'relationship',
  ],
  ['fact', `${I_AM}(?: not| no longer)? allergic to (\\p{L}+)`, 'allergy $1'],
  ['fact', `my (${RELATIVE})(?:'s name is| is (?:called|named))`, '$1 name'],
  [
    'fact',
    'my (birthday|budget|salary|rent|deadline|address|time ?zone|job|major)(?: now)? (?:is|has changed|went (?:up|down))',
    '$1',
  ],
  ['fact', 'my favou?rite (\\p{L}+)(?: now)? is', 'favourite $1'],
  [
    'focus',
    `${I_AM}${ADVERBS} (?:working on|focus(?:s?ing|s?ed) on|trying to (?:decide|choose))|my (?:main )?(?:focus|priority)(?: now| right now)? is`,
  ],
  [
    'goal',
    `my (?:goal|aim|plan|dream) is|i${ADVERBS} (?:want|plan|hope|intend|aim) to(?! (?:know|ask|say|talk|hear)\\b)|${I_AM}${ADVERBS} (?:planning|hoping|aiming) to|${I_HAVE} decided to`,
  ],
  [
    'accomplishment',
    `${I_HAVE}${ADVERBS} (?:finished|completed|launched|shipped|passed|signed|submitted|managed to|graduated|got the (?:job|offer))`,
  ],
  ['lesson', `${I_HAVE}${ADVERBS} (?:learn(?:ed|t)|reali[sz]ed) (?:that|to|how|i)`],
  ['preference', `i${ADVERBS} (?:prefer|hate|dislike|can't stand)|i(?:'d| would) rather`],
  [
    'question',
    `(?:${I_AM}${ADVERBS} (?:not sure|unsure|wondering)|i${ADVERBS} (?:wonder|can't decide|don't know)) (?:whether|if|between|how to)`,
  ],
];

const OF_A_PERSONA: Rule[] = [
  ['promise', `i(?:'ll| will) (?:check|ask|remind|follow up|hold you|remember|come back|be asking)|i promise`],
  [
    'advice',
    `i(?:'d| would)? (?:suggest|recommend)|my advice|you (?:should|need to)|your (?:next|first) step|^(?:try|start (?:by|with))`,
  ],
];

/** What is supposed, reported or asked states nothing. */
const UNREAL = /\b(?:if|suppose|imagine|pretend|wish|unless|said|says|used to|maybe)\b/;

const NEXT_STATEMENT = /(?:,? (?:and|but|so)|[,;]) (?=(?:i|we|my)\b)/i;

type Compiled = { kind: NoteKind; pattern: RegExp; topic?: string };

function compile(rules: Rule[]): Compiled[] {
  return rules.map(([kind, pattern, topic]) => ({ kind, topic, pattern: new RegExp(`\\b(?:${pattern})\\b`, 'u') }));
}

const RULES = { person: compile(OF_A_PERSON), persona: compile(OF_A_PERSONA) };

function matchesIn(words: string, rules: Compiled[]): Pick<NewNote, 'kind' | 'topic'>[] {
  return rules.flatMap(({ kind, pattern, topic }) => {
    const match = pattern.exec(words);
    if (!match || UNREAL.test(words.slice(0, match.index))) return [];
    return { kind, topic: topic?.replace('$1', match[1] ?? '') };
  });
}

/** The notes that a message states in so many words, in English. They keep the context where no model can. */
export function statedIn({ text, persona }: Pick<Memory, 'text' | 'persona'>): NewNote[] {
  const rules = persona ? RULES.persona : RULES.person;
  const plain = (words: string): string => words.trim().toLowerCase().replaceAll('’', "'");
  return sentencesOf(text.slice(0, READ_CHARACTERS))
    .flatMap((sentence): NewNote[] => {
      const words = plain(sentence.own);
      if (words.endsWith('?') || words.length > 2 * LONGEST_NOTE) return [];
      const found = matchesIn(words, rules);
      // Each of two statements gets its own clause, so that replacing one leaves nothing of it in the other.
      const clauses = found.length > 1 ? sentence.text.split(NEXT_STATEMENT) : [];
      return found.map(({ kind, topic }) => {
        const states = (clause: string): boolean =>
          matchesIn(plain(clause), rules).some((match) => match.kind === kind && match.topic === topic);
        return { kind, topic, persona, text: clauses.find(states) ?? sentence.text };
      });
    })
    .slice(0, MOST_PER_MESSAGE);
}
