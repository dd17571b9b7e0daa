import type { Persona } from '../domain/cast.js';
import { firstName, namesOf } from '../domain/names.js';
import type { Block, Sentence } from './segments.js';
import { blocksOf, dropSentences, sentencesOf } from './segments.js';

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

/** The prompt's closing directions, echoed whole or until the text ran out. */
const NOTE =
  /\[Note to (?:[^[\]]|\[[^[\]]{0,80}\]){0,4000}(?:\]|$)[ \t]*|\(Note to [^\n():]{1,80}:[^()]{0,1000}\)[ \t]*/gi;

/** `[Maya] ` or `<Maya> `, as chat logs have it. */
const NAME_TAG = /^[[<]([^[\]<>]{1,80})[\]>] +(?!:)/;

/** Labels that a model puts before its reply instead of its name. */
const OPENING_LABELS = new Set(['assistant', 'reply', 'response', 'your reply', 'my reply']);

/** A completion up to the first line written for someone else, without the speaker's labels or echoes of the prompt. */
function ownLines(
  completion: string,
  ownNames: string[],
  otherNames: string[],
): { text: string; interrupted: boolean } {
  const own = new Set(ownNames.map(asLabel));
  const theirs = new Set(otherNames.flatMap((name) => [name, firstName(name)]).map(asLabel));
  theirs.delete('');
  const lines: string[] = [];
  const wordsSoFar = new Set<string>();
  let hasHeadings = false;
  // Until the reply has begun, others' lines are the transcript echoed back, and the speaker's may yet follow.
  let state: 'waiting' | 'echoing' | 'begun' = 'waiting';

  const isOthers = (label: Label): boolean => {
    if (label.listed) return false;
    if (theirs.has(label.name) || isRole(label)) return true;
    // "Lisbon: I'd go for the sun" is a heading where the reply has been comparing cities.
    return state === 'begun' && !hasHeadings && !wordsSoFar.has(label.name) && soundsLikeSpeech(label);
  };

  for (const block of blocksOf(completion)) {
    if (block.fence && state !== 'echoing') {
      lines.push(block.text);
      state = 'begun';
    }
    for (const line of block.fence ? [] : block.text.replace(NOTE, '').split('\n')) {
      const text = withoutOwnLabel(line, own, state === 'begun');
      // After the speaker's own label, "Dana: try this" speaks to Dana rather than for her.
      const label = text === line ? labelOf(line) : null;
      if ((label && isOthers(label)) || theirs.has(nameAlone(text) ?? '')) {
        if (state === 'begun') return { text: lines.join('\n'), interrupted: true };
        state = 'echoing';
      }
      if (state === 'echoing' && text === line) continue;

      const end = otherSpeakerAt(text, theirs);
      lines.push(text.slice(0, end));
      if (end < text.length) return { text: lines.join('\n'), interrupted: true };
      if (text.trim()) state = 'begun';
      else if (state === 'echoing') state = 'waiting';
      hasHeadings ||= label !== null && /^\p{Lu}\p{Ll}+$/u.test(label.typed);
      for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? []) wordsSoFar.add(word);
    }
  }
  return { text: lines.join('\n'), interrupted: false };
}

function asLabel(name: string): string {
  return bareName(name).toLowerCase();
}

function withoutOwnLabel(line: string, own: ReadonlySet<string>, begun: boolean, times = 3): string {
  if (own.has(nameAlone(line) ?? '')) return '';
  const [tag = '', tagged = ''] = NAME_TAG.exec(line) ?? [];
  if (tag && own.has(asLabel(tagged))) return line.slice(tag.length);
  const label = labelOf(line);
  if (!label || times === 0 || (begun && label.listed)) return line;
  const isOwn = own.has(label.name) || (!begun && OPENING_LABELS.has(label.name));
  return isOwn ? withoutOwnLabel(label.rest, own, begun, times - 1) : line;
}

/** Where a line runs on into "Ben: ...", or else its length. */
function otherSpeakerAt(line: string, theirs: ReadonlySet<string>): number {
  if (!/[:：]/.test(line)) return line.length;
  let index = 0;
  for (const { text, own } of sentencesOf(line)) {
    if (index > 0 && theirs.has(labelOf(own)?.name ?? '')) break;
    index += text.length;
  }
  return index;
}

/** A line that opens with a speaker's name: `Ben: text`, in whatever Markdown. */
export interface Label {
  /** In lower case, without Markdown or a note in brackets. */
  name: string;
  /** As it was typed. */
  typed: string;
  rest: string;
  /** It is a list item, which is how a reply lays out its own points. */
  listed: boolean;
}

const LABEL = /^[ \t]{0,8}(?:> ?)?(?<bullet>[-*•] |\d{1,2}\. )?(?<head>[^:：\n]{1,100})[:：](?!\/\/)/u;
const ALONE = /^[ \t]{0,8}(?:#{1,6} [^\n]{1,100}|(?:\*\*|__|\[)[^\n]{1,100}(?:\*\*|__|\]))\s{0,8}$/;

/** What chat templates and transcripts call their speakers. */
const ROLES = new Set(['user', 'human', 'assistant', 'narrator']);

/** Openings that are typical of speech, and not of the text after a heading. */
const TALK =
  /^(?:thanks|thank you|thx|hi|hey|hello|yeah|yep|ok|okay|oh|wow|hmm+|haha|lol|agreed|i agree|i disagree|good point|great idea|that makes sense|you['’]re right|sounds good|got it)\b/i;
const FIRST_PERSON = /^(?:(?:yes|no|well|but|and|so),? )?(?:i|i['’](?:m|d|ll|ve))\s/i;

/** Labels that a reply gives to its own parts, and that are often followed by talk. */
const HEADING =
  /\b(?:step|option|plan|pros?|cons?|notes?|tips?|examples?|answer|question|verdict|summary|update|edit|warning|reminder|try|say|ask|text|send|write|draft|script|message|subject|opener|opening|closing|reply|response|template|mantra|goal|idea|thought|fear|belief|claim|assumption|reframe|truth|problem|reason|result|risk|caveat|catch|take|line|version|before|after|first|second|third|next|then|finally|instead|honestly|seriously|frankly|remember|imagine|picture|consider|notice|listen|look|also|translation|correction|confession|disclaimer|ps|today|tonight|tomorrow|morning|evening|\w{3,6}day)\b/i;

export function labelOf(line: string): Label | null {
  const match = LABEL.exec(line);
  if (!match) return null;
  const head = match.groups?.head ?? '';
  const rest = line.slice(match[0].length);
  // In `**Ben:** text` the emphasis closes after the colon, and in `**Ben: text**` at the end of the line.
  const open = /^[*_`]+/.exec(head)?.[0] ?? '';
  const unclosed = open !== '' && !head.trimEnd().endsWith(open);
  const typed = bareName(head);
  const listed = match.groups?.bullet !== undefined;
  return { name: typed.toLowerCase(), typed, rest: (unclosed ? rest.replace(open, '') : rest).trimStart(), listed };
}

/** The name, if a line is nothing but a bold name or a heading. */
function nameAlone(line: string): string | null {
  return ALONE.test(line) ? bareName(line).toLowerCase() : null;
}

function isRole({ name }: Label): boolean {
  return ROLES.has(name);
}

/** Whether a label that names nobody present still reads as somebody speaking. */
function soundsLikeSpeech({ name, typed, rest }: Label): boolean {
  const looksLikeName = /^\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)?$/u.test(typed) && !HEADING.test(name);
  return looksLikeName && (TALK.test(rest) || FIRST_PERSON.test(rest));
}

/** A name without Markdown, emoji or a note in brackets. */
function bareName(head: string): string {
  return head
    .replace(/\([^()]*\)/g, '')
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, '')
    .replace(/ (?:says|said|replies|responds)$/, '');
}
