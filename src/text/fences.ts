/** A run of whole lines: prose, or a fenced code block with its fence lines. */
export interface Block {
  text: string;
  /** Null for prose. */
  fence: { opening: string; marker: string; code: string; closed: boolean } | null;
}

const OPENING = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))/;

/** Cuts Markdown into prose and code. Joined with line breaks, the blocks are the text again. */
export function blocksOf(text: string): Block[] {
  const lines = text.split('\n');
  const blocks: Block[] = [];
  let start = 0;
  while (start < lines.length) {
    const opening = lines[start] ?? '';
    const marker = OPENING.exec(opening)?.[1];
    let end = start + 1;
    if (marker === undefined) {
      while (end < lines.length && !OPENING.test(lines[end] ?? '')) end++;
      blocks.push({ text: lines.slice(start, end).join('\n'), fence: null });
    } else {
      while (end < lines.length && !closes(lines[end] ?? '', marker)) end++;
      const fence = { opening, marker, code: lines.slice(start + 1, end).join('\n'), closed: end < lines.length };
      end++;
      blocks.push({ text: lines.slice(start, end).join('\n'), fence });
    }
    start = end;
  }
  return blocks;
}

function closes(line: string, marker: string): boolean {
  const bare = line.trim();
  return bare.startsWith(marker) && /^(?:`+|~+)$/.test(bare);
}
