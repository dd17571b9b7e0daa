import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Database, Keyed } from '../ports/database.js';
import { BACKUP_VERSION, damaged, type Header, readLines, tooNew, writeLines } from './backup-file.js';
import { type Counts, fill, PAGE_ROWS, pagesOf, rawTable, type Snapshot, type TableDone, verifyCount } from './copy.js';
import { FORMAT_VERSION, migrate, TABLE_NAMES } from './migrations.js';

/** A file that has been read to its end and found whole. */
interface CheckedBackup {
  file: string;
  key: string | undefined;
  header: Header;
  counts: Counts;
}

export async function writeBackup(
  snapshot: Snapshot,
  file: string,
  progress: TableDone,
  key?: string,
): Promise<Counts> {
  const header: Header = {
    coterie: 'backup',
    version: BACKUP_VERSION,
    format: FORMAT_VERSION,
    id: randomUUID(),
    createdAt: new Date().toISOString(),
    consistent: snapshot.consistent,
  };
  const counts: Counts = {};

  async function* batches(): AsyncGenerator<object[]> {
    yield [header];
    for (const table of TABLE_NAMES) {
      let rows = 0;
      for await (const page of pagesOf(rawTable(snapshot.database, table))) {
        rows += page.length;
        yield page.map((row) => ({ table, row }));
      }
      counts[table] = rows;
      progress(table, rows);
    }
    yield [{ counts }];
  }

  await writeLines(file, batches(), key);
  return counts;
}

export async function checkBackup(file: string, key?: string): Promise<CheckedBackup> {
  const found = new Map<string, number>();
  let header: Header | undefined;
  let counts: Counts | undefined;
  for await (const line of readLines(file, key)) {
    if (counts) throw damaged(file, 'it goes on after its end');
    if ('row' in line) found.set(line.table, (found.get(line.table) ?? 0) + 1);
    else if ('counts' in line) counts = line.counts;
    else if (line.format > FORMAT_VERSION) throw tooNew(file);
    else header = line;
  }
  if (!header || !counts) throw damaged(file, 'its end is missing');
  for (const table of [...found.keys(), ...Object.keys(counts)]) {
    if ((found.get(table) ?? 0) !== counts[table]) throw damaged(file, `the rows of ${table} do not match their count`);
  }
  return { file, key, header, counts };
}

async function* pagesIn({ file, key }: CheckedBackup): AsyncGenerator<{ table: string; rows: Keyed[] }> {
  let page = { table: '', rows: [] as Keyed[] };
  for await (const line of readLines(file, key)) {
    if (!('row' in line)) continue;
    if (line.table !== page.table || page.rows.length === PAGE_ROWS) {
      if (page.rows.length > 0) yield page;
      page = { table: line.table, rows: [] };
    }
    page.rows.push(line.row);
  }
  if (page.rows.length > 0) yield page;
}

/** Setting the store back to the rows' format makes the migrations since then run over them. */
async function upgradeRows(target: Database, format: number): Promise<void> {
  const meta = target.table('meta', z.object({ id: z.string(), version: z.number() }).parse);
  await meta.put({ id: 'format', version: format });
  await migrate(target);
}

/** False if this backup has been restored there already, and nothing was written. */
export function restoreBackup(backup: CheckedBackup, target: Database, progress: TableDone): Promise<boolean> {
  const { file, header, counts } = backup;
  return fill(target, { source: header.id, command: `coterie restore ${file}` }, async () => {
    for (const table of Object.keys(counts)) {
      // An older backup may have tables that today's format lacks, and an earlier run may have left rows.
      await target.createTable(table, []);
      await rawTable(target, table).delete({});
    }
    for await (const { table, rows } of pagesIn(backup)) await rawTable(target, table).put(...rows);
    for (const [table, rows] of Object.entries(counts)) {
      await verifyCount(target, table, rows);
      progress(table, rows);
    }
    await upgradeRows(target, header.format);
  });
}
