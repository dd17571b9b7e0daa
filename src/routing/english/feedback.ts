// Explicit remarks on the last reply. They serve at once, and where no model reads the conversation afterwards.

import { withoutNames } from '../../cast/names.js';
import type { Cast } from '../../domain/cast.js';
import type { Feeling } from '../../domain/feedback.js';
import { withoutCode, withoutQuotations } from './words.js';

const LONGEST_READ = 600;
/** A remark on the reply opens or closes a message. */
const CLAUSES_READ = { first: 3, last: 1 };
const CLAUSE = /(?:(?! but | and | - )[^.,;:!?…—–\n])+\??/g;
const FILLER =
  /^(?:(?:oh|ah|ok|okay|well|wow|ugh|um|yes|yeah|yep|no|nope|hm+|now|sorry|please|but|and|lol|i think|i feel like) )+/;
const EMPHASIS =
  /\b(?:really|very|so much|a lot|super|way(?= too)|far(?= too)|much(?= too)|a (?:bit|little)|actually|honestly|genuinely|truly|incredibly|totally|just|quite|pretty|such|at all|still|please)\b/g;

const REPLY = '(?:answer|reply|response|advice|explanation|suggestion|point|idea|take|tip|question|insight|call|one)s?';
/** A bare "it" is as often their own matter: "it was too long". */
const THAT = `(?:(?:that|this|your|the last) ${REPLY}|that|this)`;
/** May be left out, so "too long" counts and "the commute is too long" does not. */
const THAT_IS = `(?:thats |${THAT} (?:is|was|are|were|feels?|felt|sounds?|seems?) |youre (?:being )?|you are (?:being )?)?(?:so )?`;
const GOOD =
  '(?:great|good|perfect|brilliant|excellent|awesome|amazing|wonderful|fantastic|lovely|nice|smart|clever|insightful|solid|better|clearer|spot on)';
const USEFUL = '(?:helpful|useful|(?:a )?(?:big |great |huge )?help)';
const WANTED = 'what i (?:needed|need|wanted|was (?:after|looking for|hoping for))';

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join('|')})\\b`);
}

/** The first that fits a clause is taken. */
const REMARKS: [Feeling, RegExp][] = [
  [
    'unwanted',
    anyOf(
      'not (?:you|him|her) again',
      'you again$',
      'anyone but you',
      'i (?:dont|do not) want to (?:hear from|talk to) you',
      'stop (?:answering|replying to) me',
    ),
  ],
  [
    'too-long',
    anyOf(
      `${THAT_IS}too (?:long|wordy|verbose|much (?:text|to read))(?: (?:for me|didnt read|to read))?$`,
      '(?:a |what a )?wall of text',
      '(?:(?:can|could) you )?(?:be|keep (?:it|them|(?:your )?(?:answers|replies))) (?:more )?(?:short(?:er)?|brief(?:er)?|concise)',
      `(?:i (?:prefer|like|want) )?short(?:er)? ${REPLY}$|shorter$|you (?:talk|write) too much`,
    ),
  ],
  [
    'too-short',
    anyOf(
      `${THAT_IS}too (?:short|brief|terse)$`,
      `(?:i (?:prefer|like|want) )?(?:long(?:er)?|more detailed) ${REPLY}$`,
    ),
  ],
  [
    'too-harsh',
    anyOf(
      `${THAT_IS}(?:too (?:blunt|mean|aggressive)|(?:too )?(?:harsh|rude))$`,
      '(?:(?:can|could) you )?(?:be (?:more )?(?:gentler?|kinder|nicer)|go eas(?:y|ier) on me)',
    ),
  ],
  [
    'too-soft',
    anyOf(
      `${THAT_IS}too (?:soft|gentle|nice|fluffy)$`,
      '(?:(?:can|could) you )?be (?:more )?(?:blunt(?:er)?|direct)',
      '(?:stop|dont|no) sugar ?coat(?:ing)?|give it to me straight|get to the point',
    ),
  ],
  [
    'repetitive',
    anyOf('you (?:already said|said (?:that|this) (?:already|before)|keep (?:saying|repeating))', 'youre repeating'),
  ],
  [
    'unhelpful',
    anyOf(
      `(?:${THAT} |it |you )?(?:didnt|doesnt|did not|does not|dont) (?:help(?: me)?(?: much| either)?$|answer (?:my|the) question)`,
      `${THAT} (?:didnt|doesnt|did not|does not) (?:help|land|work for me)`,
      `(?:${THAT_IS}(?:not|no)|${THAT} (?:isnt|wasnt)) (?:that |so |much )?(?:${USEFUL}|helping|use$|it$|${WANTED}|what i (?:asked|meant))`,
      `${THAT_IS}(?:useless|unhelpful|pointless|nonsense|irrelevant)$`,
      `${THAT_IS}(?:a )?(?:bad|terrible|awful|useless) ${REPLY}`,
      `(?:${THAT} |youre |you )miss(?:ed|es|ing) (?:the|my) point|youre not listening`,
      `i (?:dont|didnt|do not|did not) (?:like|find) (?:that|this|your) (?:${REPLY}|${USEFUL})`,
      'thanks for nothing|(?:can i (?:get|have|hear from) |id rather hear from )?some(?:one|body) else(?: answer)?$',
    ),
  ],
  ['brushed-off', anyOf('(?:meh|whatever|if you say so|no thanks|not for me)$')],
  [
    'helped',
    anyOf(
      `(?:${THAT}|it|you|youve|(?:hearing|putting|seeing) (?:it|that)[a-z ]{0,20}) (?:has |does |did )?help(?:s|ed)?(?! (?:that|to|if|when|us|him|her|them|with)\\b)(?= me| a|$)`,
      `${THAT_IS}(?:${USEFUL}|(?:exactly |precisely )?${WANTED})(?<!^help)(?= ${REPLY}| to| thank|$)`,
      `${THAT_IS}(?:what )?(?:an? )?(?:much )?${GOOD}(?: ${REPLY}| way (?:to|of)| thanks| thank you|$)`,
      `(?:i )?(?:love[ds]?|like[ds]?|appreciate) (?:${THAT}$|it$|(?:that|this|your) ${REPLY}|(?:how|the way) you|talking (?:to|with) you)`,
      `(?:${THAT} )?makes (?:perfect |total )?sense|${THAT} (?:clears|cleared|clicked|resonates|hits home)`,
      'exactly$|well (?:said|put)|(?:you )?nailed it|youre (?:so )?right|you are right|you get (?:me|it)|youre (?:the best|my favou?rite)',
    ),
  ],
  ['thanked', anyOf('(?:many )?(?:thanks|thank you|thx|ty|cheers)(?! (?:to|anyway|in advance|i guess))')],
];

const EMOJI: [Feeling, RegExp][] = [
  ['helped', /[👍❤💯🙏🙌👏🔥🎯😍]/u],
  ['unhelpful', /[👎🙄🥱]/u],
];

/** What a reaction says of a reply, if anything. */
export function feelingOfEmoji(text: string): Feeling | undefined {
  return EMOJI.find(([, pattern]) => pattern.test(text))?.[0];
}

function feelingOfClause(clause: string): Feeling | undefined {
  const words = (clause.replace(EMPHASIS, ' ').match(/[\p{L}\d]+/gu) ?? []).join(' ');
  // "Would that help?" says nothing of the reply, and "can you be brief?" does.
  if (clause.endsWith('?') && !/^(?:can|could|not you|you again)\b/.test(words.replace(FILLER, ''))) return undefined;
  if (words === '') return feelingOfEmoji(clause);
  return REMARKS.find(([, pattern]) => pattern.test(words) || pattern.test(words.replace(FILLER, '')))?.[0];
}

/** What a message says outright about the reply before it. */
export function remarksIn(text: string, cast: Cast): Feeling[] {
  const own = withoutNames(withoutQuotations(withoutCode(text.slice(0, LONGEST_READ))), cast);
  const clauses = own.toLowerCase().replace(/['’]/g, '').match(CLAUSE) ?? [];
  const read = clauses.filter((_, at) => at < CLAUSES_READ.first || at >= clauses.length - CLAUSES_READ.last);
  const feelings = new Set(read.flatMap((clause) => feelingOfClause(clause) ?? []));
  // "Thanks, but that is not it" is only good manners.
  if (feelings.size > 1) feelings.delete('thanked');
  return [...feelings];
}
