/** A run of whole lines: prose, or a fenced code block with its fence lines. */
export interface Block {
  text: string;
  /** Null for prose. */
  fence: { opening: string; marker: string; code: string; closed: boolean } | null;
}

const OPENING = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))/;

/** Cuts Markdown into prose and code. A fence that opens at the end of a sentence gets a line of its own. */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let lines: string[] = [];
  let open: { opening: string; marker: string } | null = null;
  const endProse = (): void => {
    if (lines.length > 0) blocks.push({ text: lines.join('\n'), fence: null });
    lines = [];
  };

  for (const line of text.split('\n')) {
    if (open) {
      lines.push(line);
      if (!line.trimEnd().endsWith(open.marker)) continue;
      blocks.push(codeBlock(open, lines, true));
      lines = [];
      open = null;
      continue;
    }
    const [leadIn, opening] = aroundFence(line);
    const marker = OPENING.exec(opening)?.[1];
    if (marker === undefined || leadIn) lines.push(marker === undefined ? line : leadIn);
    if (marker === undefined) continue;
    endProse();
    open = { opening, marker };
  }
  if (open) blocks.push(codeBlock(open, lines, false));
  else endProse();
  return blocks;
}

/** Chat apps, unlike CommonMark, let a fence open after other words. */
function aroundFence(line: string): [leadIn: string, opening: string] {
  const index = line.indexOf('```');
  const leadIn = line.slice(0, Math.max(0, index)).trimEnd();
  return leadIn && /^```[\w+#-]*\s*$/.test(line.slice(index)) ? [leadIn, line.slice(index)] : ['', line];
}

function codeBlock(open: { opening: string; marker: string }, lines: string[], closed: boolean): Block {
  const body = lines.join('\n');
  let end = body.trimEnd().length;
  while (closed && body[end - 1] === open.marker[0]) end--;
  return { text: [open.opening, ...lines].join('\n'), fence: { ...open, code: body.slice(0, end).trimEnd(), closed } };
}

const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });
const GRAPHEMES = new Intl.Segmenter('en', { granularity: 'grapheme' });

/** Each step of `Intl.Segmenter` costs as much as its whole input is long, so it is only ever shown this much. */
const WINDOW = 1024;

const ABBREVIATION = /(?:^|[\s(])(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e|approx)\. $/;
const LIST_NUMBER = /^\s{0,8}\d{1,3}\. $/;
/** The segmenter would give the star in `*She sits.* Well` to the next sentence. */
const CLOSING_EMPHASIS = /^\S([*_~]{1,3}(?:\s|$))/;

/** Inline code, links and quotations: text that is not the writer's own words. Bounded, to stay linear. */
const QUOTED =
  /`[^`\n]{1,500}`|\[[^[\]\n]{0,300}\]\([^\s()]{1,2000}\)|(?:https?:\/\/|www\.)\S{0,2000}[^\s?!.,)]|"[^"\n]{1,500}"|“[^“”\n]{1,500}”|„[^„“\n]{1,500}“|«[^«»\n]{1,500}»|「[^「」\n]{1,500}」|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\p{N}])/gu;

export interface Sentence {
  /** With the space that follows it. */
  text: string;
  /** The same length, with code, links and quotations blanked out. */
  own: string;
}

/** The sentences of some prose. None ends inside a quotation, and joined they are the prose again. */
export function sentencesOf(prose: string): Sentence[] {
  const own = prose.replace(QUOTED, blank).replace(/^ {0,3}> .*/gm, blank);
  const sentences: Sentence[] = [];
  let start = 0;
  for (const found of sentenceEnds(own)) {
    const end = found + (CLOSING_EMPHASIS.exec(own.slice(found - 1, found + 8))?.[1]?.length ?? 0);
    if (end <= start) continue;
    const tail = own.slice(Math.max(start, end - 16), end);
    if (end < own.length && (ABBREVIATION.test(tail) || LIST_NUMBER.test(tail))) continue;
    sentences.push({ text: prose.slice(start, end), own: own.slice(start, end) });
    start = end;
  }
  return sentences;
}

/** A quotation that ends as a sentence does may end the sentence around it too. */
function blank(shown: string): string {
  return /[.?!。？！]["'”’“»」]$/.test(shown) ? `${'X'.repeat(shown.length - 2)}."` : 'X'.repeat(shown.length);
}

function* sentenceEnds(text: string): Generator<number> {
  let start = 0;
  while (start < text.length) {
    const ends = Array.from(SENTENCES.segment(text.slice(start, start + WINDOW)), ({ index }) => start + index).slice(
      1,
    );
    yield* ends;
    if (start + WINDOW >= text.length) break;
    start = ends.at(-1) ?? start + WINDOW - 1;
  }
  if (text) yield text.length;
}

const SENTENCE_END =
  /(?:[\p{Sentence_Terminal}…\p{Extended_Pictographic}]\ufe0f?["'”’»)\]*_~]{0,4}(?: |(?<!\d\.)$)|[。！？][」』）*]{0,3}|\p{sc=Thai} )/gu;

/** Whether code, emphasis or a link has been opened and not yet closed. */
function leavesMarksOpen(line: string): boolean {
  const count = (marks: RegExp): number => line.match(marks)?.length ?? 0;
  return count(/`+/g) % 2 === 1 || count(/(?<=\S)\*+|\*+(?=[^\s*])/g) % 2 === 1 || /\[[^\]]*$|:\/\/\S*$/.test(line);
}

/** Text that may go on, up to its last finished sentence or line. */
export function finishedPart(text: string): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart);
  const ends = line.startsWith('|') ? [] : [...line.matchAll(SENTENCE_END)];
  const finished = ends
    .slice(-8)
    .map((end) => line.slice(0, end.index + end[0].length))
    .findLast((part) => {
      const tail = `${part.trimEnd().slice(-16)} `;
      return !ABBREVIATION.test(tail) && !LIST_NUMBER.test(tail) && !leavesMarksOpen(part);
    });
  return text.slice(0, lineStart) + (finished ?? '');
}

/** The last place at or before `index` that is not inside a grapheme. */
export function graphemeStart(text: string, index: number): number {
  return GRAPHEMES.segment(text.slice(0, index + 2)).containing(index)?.index ?? text.length;
}

/** The first place at or after `index` that is not inside a grapheme. */
export function graphemeEnd(text: string, index: number): number {
  const grapheme = GRAPHEMES.segment(text).containing(index);
  return grapheme && grapheme.index < index ? grapheme.index + grapheme.segment.length : index;
}

/** Prose without the sentences that `unwanted` picks. The lines around them keep their shape. */
export function dropSentences(prose: string, unwanted: (sentence: Sentence) => boolean): string {
  const kept: string[] = [];
  for (const sentence of sentencesOf(prose)) {
    const previous = kept.at(-1);
    const blankLine = sentence.text.trim() === '';
    if (blankLine && previous?.trim() === '') continue;
    if (blankLine || !unwanted(sentence)) kept.push(sentence.text);
    else if (previous && !previous.endsWith('\n')) {
      kept[kept.length - 1] = sentence.text.endsWith('\n') ? `${previous.trimEnd()}\n` : previous;
    }
  }
  return kept.join('');
}

/** Latin, full-width, Spanish, Arabic, Armenian, Ethiopic and Greek. A `?` with a letter after it is part of a word. */
const QUESTION_MARK = /\?(?![A-Za-z\d=])|[？﹖¿؟՞፧\u037e⁇⁈⁉‽❓❔]|\p{Script=Greek};/u;

/** Whether the writer asks something. Question marks in code, links and quotations do not count. */
export function asksQuestion(text: string): boolean {
  return blocksOf(text).some((block) => !block.fence && sentencesOf(block.text).some(isQuestion));
}

/** The text without the questions that it ends on, unless they are items of a list. It may be empty. */
export function withoutClosingQuestions(text: string): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart);
  if (/^\s*(?:[-*•+|]|\d+[.)]) /.test(line)) return text;
  const sentences = sentencesOf(line);
  const kept = sentences.slice(0, sentences.findLastIndex((sentence) => !isQuestion(sentence)) + 1);
  return (text.slice(0, lineStart) + kept.map((sentence) => sentence.text).join('')).trimEnd();
}

function isQuestion({ own }: Sentence): boolean {
  return QUESTION_MARK.test(own);
}
