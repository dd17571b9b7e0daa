import type { Passage } from '../domain/cast.js';

/** About 200 tokens, so that two passages fit beside a conversation in a small window. */
const LONGEST_PASSAGE = 800;
const HEADING = /^ {0,3}(#{1,6}) +(\S.*)$/;
const FENCE = /^ {0,3}(?:```|~~~)/;

/** A long section is cut between paragraphs, or failing that between lines or sentences. */
function pieces(text: string): string[] {
  const result: string[] = [];
  let rest = text.replace(/\n{3,}/g, '\n\n').trim();
  while (rest.length > LONGEST_PASSAGE) {
    const start = rest.slice(0, LONGEST_PASSAGE);
    const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => start.lastIndexOf(mark) + 1);
    const end = ends.find((at) => at > LONGEST_PASSAGE / 4) ?? LONGEST_PASSAGE;
    result.push(start.slice(0, end).trim());
    rest = rest.slice(end).trimStart();
  }
  return rest ? [...result, rest] : result;
}

/** A document's sections, each titled with the headings above it. Form feeds separate a PDF's pages, which have no headings. */
export function passagesOf(source: string, text: string): Passage[] {
  if (/\.pdf$/i.test(source) || text.includes('\f')) {
    const pages = text.split('\f');
    return pages.flatMap((page, index) => pieces(page).map((text) => ({ source, page: index + 1, title: '', text })));
  }
  const sections = [{ title: '', lines: [] as string[] }];
  let headings: string[] = [];
  let fenced = false;
  for (const line of text.split(/\r\n?|\n/)) {
    if (FENCE.test(line)) fenced = !fenced;
    const [, marks, heading] = (!fenced && HEADING.exec(line)) || [];
    if (marks && heading) {
      headings = headings.slice(0, marks.length - 1);
      headings[marks.length - 1] = heading.trim().slice(0, 120);
      sections.push({ title: headings.filter(Boolean).join(' / '), lines: [] });
    } else sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ title, lines }) =>
    pieces(lines.join('\n')).map((text) => ({ source, page: 0, title, text })),
  );
}
