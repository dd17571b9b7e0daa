import type { TextFile } from '../domain/command.js';

interface Part {
  part: number;
  parts: number;
}

/** How entries become a file that can be read without the others. */
export interface Layout {
  name: string;
  extension: string;
  separator: string;
  wrap(body: string, part: Part): string;
}

/** As few files as hold the entries within the limit: `name.ext`, then `name-2.ext` and so on. */
export function packFiles(layout: Layout, entries: readonly string[], maxBytes: number): TextFile[] {
  const room = maxBytes - Buffer.byteLength(layout.wrap('', { part: entries.length, parts: entries.length + 1 }));
  let group: string[] = [];
  let used = 0;
  const groups = [group];
  for (const entry of entries) {
    const size = Buffer.byteLength(entry + layout.separator);
    if (used > 0 && used + size > room) {
      group = [];
      used = 0;
      groups.push(group);
    }
    group.push(entry);
    used += size;
  }
  return groups.map((members, index) => ({
    name: `${layout.name}${index > 0 ? `-${index + 1}` : ''}.${layout.extension}`,
    content: layout.wrap(members.join(layout.separator), { part: index + 1, parts: groups.length }),
  }));
}

/** A JSON object of `head`, the part's number, and a list under `key` with an entry on each line. */
export function jsonLayout(name: string, head: { format: string; version: number }, key: string): Layout {
  return {
    name,
    extension: 'json',
    separator: ',\n',
    wrap: (body, part) =>
      `${JSON.stringify({ ...head, ...part }, null, 2).slice(0, -2)},\n  "${key}": [\n${body}\n  ]\n}\n`,
  };
}

export function jsonEntry(value: object): string {
  return `    ${JSON.stringify(value)}`;
}
