/** The first row is the heading. */
export function markdownTable([heading = [], ...rows]: (string | number)[][]): string {
  return [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
