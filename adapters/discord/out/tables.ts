import { blocksOf } from '../../../src/text/segments.js';

/** What a phone shows of a code block without wrapping it. */
const WIDEST = 44;
const RULE = /^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$/;
/** Two or more lines with bars in them. */
const CANDIDATE = /^.*\|.*(?:\n.*\|.*)+$/gm;
/** Markdown, which a code block would show as typed, and letters that are not one column wide. */
const UNFIT_FOR_CODE = /[*`~[\]<\\\u0590-\u1dff\u2600-\uffff]|[\u0300-\u036f]/;

function cellsOf(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, '');
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim());
}

function aligned(rows: string[][]): string | undefined {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return lines.every((line) => line.length <= WIDEST && !UNFIT_FOR_CODE.test(line))
    ? `\`\`\`\n${lines.join('\n')}\n\`\`\``
    : undefined;
}

/** Each row as an item, with the columns' names beside their cells. */
function labelled(header: string[], rows: string[][]): string {
  const item = ([first = '', ...cells]: string[]): string => {
    const named = cells.map((cell, index) => [header[index + 1], cell].filter(Boolean).join(': '));
    return `- ${[bold(first), ...named].filter(Boolean).join(' · ')}`;
  };
  return [bold(header[0] ?? ''), ...rows.map(item)].filter(Boolean).join('\n');
}

function bold(cell: string): string {
  return cell && `**${cell.replaceAll('**', '')}**`;
}

/** `spare` is how much longer the table may become. */
function readable(table: string, spare: number): string {
  const lines = table.split('\n');
  const rule = lines.findIndex((line) => RULE.test(line));
  // A table that was split between two posts has no heading in the second.
  if (rule < 1 && !lines.every((line) => /^\|[^|].*\|$/.test(line))) return table;
  const before = lines.slice(0, Math.max(0, rule - 1));
  const rows = lines
    .slice(before.length)
    .filter((line) => !RULE.test(line))
    .map(cellsOf);
  const [header = [], ...body] = rows;
  const layouts = [
    aligned(rows),
    rule > 0 && body.length > 0 && labelled(header, body),
    rows.map((cells) => cells.join(' · ')).join('\n'),
  ];
  const whole = layouts.flatMap((layout) => (layout ? [...before, layout].join('\n') : []));
  return whole.find((layout) => layout.length <= table.length + spare) ?? table;
}

/** Discord shows a Markdown table as raw bars, so a narrow one becomes aligned code and a wide one a list. */
export function withReadableTables(markdown: string, limit: number): string {
  if (!markdown.includes('|')) return markdown;
  let spare = limit - markdown.length;
  const convert = (table: string): string => {
    const layout = readable(table, spare);
    spare -= layout.length - table.length;
    return layout;
  };
  return blocksOf(markdown)
    .map(({ text, fence }) => (fence ? text : text.replace(CANDIDATE, convert)))
    .join('\n');
}
