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
