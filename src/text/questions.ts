import { blocksOf } from './fences.js';
import { dropSentences, type Sentence, sentencesOf } from './segments.js';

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
