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
  for (const end of sentenceEnds(own)) {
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

/** The text without the sentences that ask something. It may be empty. */
export function withoutQuestions(text: string): string {
  if (!asksQuestion(text)) return text;
  return blocksOf(text)
    .map((block) => (block.fence ? block.text : dropSentences(block.text, isQuestion)))
    .join('\n')
    .trim();
}

function isQuestion({ own }: Sentence): boolean {
  return QUESTION_MARK.test(own);
}
