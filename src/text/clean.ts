import type { Persona } from '../domain/cast.js';
import { type Block, blocksOf } from './fences.js';
import { namesOf } from './names.js';
import { ownLines } from './own-lines.js';
import { dropSentences, type Sentence, sentencesOf } from './segments.js';

interface CleanOptions {
  speaker: Pick<Persona, 'id' | 'name' | 'aliases'>;
  /** Display names of the other personas and of the people present. */
  others: string[];
  /** The model ran into its token limit. */
  cutOff: boolean;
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

const SENTENCE_END = /[\p{Sentence_Terminal}…\p{Extended_Pictographic}]\ufe0f?["'”’»」)\]*_]{0,4}$/u;
const LIST_NUMBER = /^\d{1,3}\.$/;

/** Shorter sentences, such as "Go.", are repeated on purpose. */
const SHORTEST_REPEAT = 12;

/** What a persona may post of a model's completion: its own words, once, ending cleanly. It may be nothing. */
export function cleanReply(raw: string, context: CleanOptions): string {
  const completion = unquoted(raw.replace(/\r\n?/g, '\n').trim(), false);
  const { text: own, interrupted } = ownLines(completion, namesOf(context.speaker), context.others);
  const cutOff = context.cutOff && !interrupted;
  const blocks = blocksOf(unquoted(own.trim(), cutOff));
  const said = new Set<string>();
  const unwanted = (sentence: Sentence): boolean => HUMAN_CLAIM.test(sentence.own) || isRepeat(sentence, said);
  const tidy = ({ text, fence }: Block, index: number): string => {
    if (fence?.closed) return text;
    if (fence) return fence.code.trim() ? `${text.trimEnd()}\n${fence.marker}` : '';
    const ragged = cutOff && index === blocks.length - 1;
    return dropSentences(ragged ? wholeSentences(text, index === 0) : text, unwanted);
  };
  const reply = blocks.map(tidy).join('\n').trim();
  return /[\p{L}\p{N}\p{S}]/u.test(reply) ? reply : '';
}

function unquoted(text: string, mayBeUnclosed: boolean): string {
  const match = /^["“„«「]([^"“”„«»「」]*)(["”“»」]?)$/.exec(text);
  return match && (match[2] || mayBeUnclosed) ? (match[1] ?? '').trim() : text;
}

/** Without its unfinished end. A reply that never finished a sentence trails off, which is better than silence. */
function wholeSentences(prose: string, isWholeReply: boolean): string {
  const sentences = sentencesOf(prose).map(({ text }) => text);
  const last = sentences.findLastIndex((sentence) => {
    const text = sentence.trim();
    const isWholeItem = sentence.endsWith('\n') && /^(?:[-*•]|\d+\.) ./.test(text) && !text.endsWith(':');
    return isWholeItem || (SENTENCE_END.test(text.slice(-8)) && !LIST_NUMBER.test(text));
  });
  if (last !== -1 || !isWholeReply) return sentences.slice(0, last + 1).join('');
  const words = prose.trim().split(' ');
  return words.length > 8
    ? `${words
        .slice(0, -1)
        .join(' ')
        .replace(/[,;:]$/, '')}…`
    : '';
}

function isRepeat({ text }: Sentence, said: Set<string>): boolean {
  const words =
    text
      .toLowerCase()
      .replace(/^\s*\d{1,3}\. /, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const key = words.join(' ');
  if (Buffer.byteLength(key) < SHORTEST_REPEAT) return false;
  if (said.has(key)) return true;
  said.add(key);
  return false;
}
