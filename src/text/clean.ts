import type { Persona } from '../domain/cast.js';
import { type Block, blocksOf } from './fences.js';
import { isStranger, labelOf, nameAlone } from './labels.js';
import { dropSentences, type Sentence, sentencesOf } from './segments.js';

export interface ReplyContext {
  speaker: Pick<Persona, 'id' | 'name' | 'aliases'>;
  /** Display names of the other personas and of the people present. */
  others: string[];
  /** The model ran into its token limit. */
  cutOff: boolean;
}

/** The prompt's closing directions, echoed whole or until the text ran out. */
const NOTE = /\[Note to [^\]]{0,4000}(?:\]|$)[ \t]*|\(Note to [^\n):]{1,80}:[^)]{0,1000}\)[ \t]*/gi;
const OPENING_LABELS = ['assistant', 'reply', 'response', 'your reply', 'my reply'];

const HUMAN_CLAIM = new RegExp(
  [
    String.raw`(?:i['’]m|i am) (?:(?:just|only|really|actually|also|definitely|indeed|100%) )?(?:an? )?(?:(?:real|actual|living|regular|normal),? ){0,2}(?:human(?: being)?(?![-\w]| (?:resources|rights))|flesh and blood)`,
    String.raw`(?:i['’]m|i am) (?:(?:just|really|actually) )?an? (?:real|actual|living) (?:live )?(?:person|man|woman)\b`,
    String.raw`(?:i['’]m|i am) (?:not|no) (?:an? |some )?(?:ai|bot|chatbot|robot|machine|language model|computer program)\b(?![- ](?:expert|researcher|specialist|engineer|learning))`,
    String.raw`as a (?:fellow|real) (?:human|person)\b`,
    'soy (?:una? )?(?:humana|humano|persona real)|je suis (?:une? )?(?:humaine?|vraie personne)',
    'ich bin ein (?:echter )?mensch[.!]|я (?:живой|настоящий) человек|我是(?:真人|人类)',
  ]
    .map((claim) => String.raw`(?<![a-z]|(?:if|think|pretend|say|claim|that|like|whether) )(?:${claim})`)
    .join('|'),
  'i',
);

const SENTENCE_END = /[\p{Sentence_Terminal}…\p{Extended_Pictographic}]\ufe0f?["'”’»」)\]*_]{0,4}$/u;
const LIST_NUMBER = /^\d{1,3}\.$/;

/** Shorter sentences, such as "Go.", are repeated on purpose. */
const SHORTEST_REPEAT = 12;

/** What a persona may post of a model's completion: its own words, once, ending cleanly. It may be nothing. */
export function cleanReply(raw: string, context: ReplyContext): string {
  const { blocks, interrupted } = ownBlocks(raw.replace(/\r\n?/g, '\n'), context);
  const said = new Set<string>();
  const unwanted = (sentence: Sentence): boolean => HUMAN_CLAIM.test(sentence.own) || isRepeat(sentence, said);
  const tidy = ({ text, fence }: Block, index: number): string => {
    if (fence?.closed) return text;
    if (fence) return fence.code.trim() ? `${text.trimEnd()}\n${fence.marker}` : '';
    const ragged = context.cutOff && !interrupted && index === blocks.length - 1;
    return dropSentences(ragged ? wholeSentences(text, index === 0) : text, unwanted);
  };
  const reply = blocks.map(tidy).join('\n').trim();
  return /[\p{L}\p{N}\p{S}]/u.test(reply) ? reply : '';
}

/** The completion up to the first line that is someone else's, without labels, notes or wrapping quotes. */
function ownBlocks(raw: string, { speaker, others, cutOff }: ReplyContext): { blocks: Block[]; interrupted: boolean } {
  const own = new Set([speaker.name, speaker.id, ...speaker.aliases].flatMap(spellings));
  const theirs = new Set(others.flatMap(spellings));
  const lines: string[] = [];
  let begun = false;
  // Until the reply has begun, others' lines are the transcript echoed back, and the speaker's may yet follow.
  let echoing = false;
  const result = (interrupted: boolean): { blocks: Block[]; interrupted: boolean } => ({
    blocks: blocksOf(unquoted(lines.join('\n').trim(), cutOff && !interrupted)),
    interrupted,
  });

  for (const block of blocksOf(unquoted(raw.trim(), false))) {
    if (block.fence) {
      if (!echoing) lines.push(block.text);
      begun ||= !echoing;
      continue;
    }
    for (const line of block.text.replace(NOTE, '').split('\n')) {
      let label = labelOf(line);
      let text = line;
      for (let i = 0; i < 3 && label && (own.has(label.name) || (!begun && OPENING_LABELS.includes(label.name))); i++) {
        if (begun && label.listed) break;
        text = label.rest;
        label = labelOf(text);
        echoing = false;
      }
      const alone = nameAlone(text);
      if (alone !== null && own.has(alone)) {
        echoing = false;
        continue;
      }
      // After the speaker's own label, "Dana: try this" speaks to Dana rather than for her.
      const labelled =
        text === line && label && !label.listed && (theirs.has(label.name) || (begun && isStranger(label)));
      if (labelled || (alone !== null && theirs.has(alone))) {
        if (begun) return result(true);
        echoing = true;
      }
      if (echoing) continue;
      lines.push(text);
      begun ||= text.trim() !== '';
    }
  }
  return result(false);
}

function spellings(name: string): string[] {
  const whole = name.toLowerCase().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, '');
  return whole ? [whole, whole.split(' ')[0] ?? whole] : [];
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
