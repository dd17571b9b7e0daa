const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });
const GRAPHEMES = new Intl.Segmenter('en', { granularity: 'grapheme' });

/** Each step of `Intl.Segmenter` costs as much as its whole input is long, so it is only ever shown this much. */
const WINDOW = 1024;

const ABBREVIATION = /(?:^|[\s(])(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e|approx)\. $/;
const LIST_NUMBER = /^\s{0,8}\d{1,3}\. $/;

/** Inline code, links and quotations: what a writer shows rather than says. Bounded, to stay linear. */
const SHOWN =
  /`[^`\n]{1,500}`|\[[^[\]\n]{0,300}\]\([^\s()]{1,2000}\)|(?:https?:\/\/|www\.)\S{0,2000}[^\s?!.,)]|"[^"\n]{1,500}"|“[^“”\n]{1,500}”|„[^„“\n]{1,500}“|«[^«»\n]{1,500}»|「[^「」\n]{1,500}」|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\p{N}])/gu;

export interface Sentence {
  /** With the space that follows it. */
  text: string;
  /** The same length, with code, links and quotations blanked out. */
  own: string;
}

/** The sentences of some prose. None ends inside a quotation, and joined they are the prose again. */
export function sentencesOf(prose: string): Sentence[] {
  const own = prose.replace(SHOWN, blank).replace(/^ {0,3}> .*/gm, blank);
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
