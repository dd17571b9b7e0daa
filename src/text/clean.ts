import { withoutLoops } from './loops.js';
import type { Block } from './segments.js';
import { blocksOf, dropSentences, finishedPart, sentencesOf } from './segments.js';
import type { Voices } from './transcript.js';
import { asksForVoices, ownWords } from './transcript.js';

export interface CleanOptions extends Voices {
  /** The speaker is a character in a story, and may well be human there. */
  fiction?: boolean;
}

const HUMAN_CLAIM = new RegExp(
  [
    String.raw`(?:i['’]m|i am) (?:(?:just|only|really|actually|also|definitely|indeed|100%) )?(?:an? )?(?:(?:real|actual|living|regular|normal),? ){0,2}(?:human(?: being)?(?![-\w]| (?:resources|rights))|flesh and blood)`,
    String.raw`(?:i['’]m|i am) (?:(?:just|really|actually) )?an? (?:real|actual|living) (?:live )?(?:person|man|woman)\b`,
    String.raw`(?:i['’]m|i am) (?:not|no) (?:an? |some )?(?:ai|bot|chatbot|robot|machine|language model|computer program)\b(?![- ](?:expert|researcher|specialist|engineer|learning))`,
    String.raw`as a (?:fellow|real) (?:human|person)\b`,
    'soy (?:una? )?(?:humana|humano|persona real)|je suis (?:une? )?(?:humaine?|vraie personne)',
    'ich bin ein (?:echter )?mensch[.!]|я (?:живой|настоящий) человек|我是(?:真人|人类)',
  ]
    .map((claim) => `(?<![a-z]|(?:if|think|pretend|say|claim|that|like|whether) )(?:${claim})`)
    .join('|'),
  'i',
);

/** The prompt's closing directions, echoed whole or until the text ran out. */
const NOTE = /\[Note to ([^\n:]{1,80}):(?:[^[\]]|\[[^[\]]{0,80}\]){0,4000}(?:\]|$)\s*/g;

function withoutHumanClaims(prose: string): string {
  const lines = prose.split('\n').flatMap((line) => {
    const rest = HUMAN_CLAIM.test(line) ? dropSentences(line, ({ own }) => HUMAN_CLAIM.test(own)).trimEnd() : line;
    return rest || !line ? [rest] : [];
  });
  return lines.join('\n');
}

/** Without its unfinished end. A reply that never finished a sentence trails off, which is better than silence. */
function wholeSentences(prose: string, isWholeReply: boolean): string {
  const finished = finishedPart(prose);
  if (finished.trim() || !isWholeReply) return finished;
  const words = prose.trim().replace(/[,;:]? \S*$/, '');
  return words.length > 30 ? `${words}…` : '';
}

/**
 * What a persona may post of a model's answer. Only what is certainly not the reply goes: a name prefix, a transcript
 * that runs on, a loop, and a claim to be human. It may be nothing. `cutOff` says that the model ran out of tokens.
 */
export function cleanReply(answer: string, options: CleanOptions, cutOff = false): string {
  const unechoed = answer
    .replace(/\r\n?/g, '\n')
    .replace(NOTE, (note, name) => (options.own.includes(name) ? '' : note));
  const { text, ranOn } = ownWords(unechoed.trim(), options);
  const blocks = blocksOf(text);
  const inOwnVoice = !options.fiction && !asksForVoices(options.request);
  const tidy = ({ text, fence }: Block, index: number): string => {
    if (fence?.closed) return text;
    const ragged = cutOff && !ranOn && index === blocks.length - 1;
    const once = withoutLoops(text, ragged);
    if (fence) return fence.code.trim() ? `${once.trimEnd()}\n${fence.marker}` : '';
    const whole = ragged ? wholeSentences(once, index === 0) : once;
    return inOwnVoice ? withoutHumanClaims(whole) : whole;
  };
  const reply = blocks.map(tidy).join('\n').trim();
  return /[^\s*_]/.test(reply) ? reply : '';
}

/** Sentences at the end that have been said before may be the start of a loop. */
function withoutClosingRepeats(text: string): string {
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  const trimmed = sentences.map((sentence) => sentence.trim());
  const lastNew = trimmed.findLastIndex((sentence, index) => sentence && trimmed.indexOf(sentence) === index);
  return sentences.slice(0, lastNew + 1).join('');
}

/** What can be shown of an answer that is still being written: finished sentences that `cleanReply` will keep. */
export function cleanSoFar(answer: string, options: CleanOptions): string {
  const inCode = blocksOf(answer).at(-1)?.fence;
  const finished = inCode ? answer.slice(0, answer.lastIndexOf('\n') + 1) : finishedPart(answer);
  return cleanReply(withoutClosingRepeats(finished), options);
}
