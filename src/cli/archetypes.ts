import { archetypeRows, describeArchetype } from '../features/learning/admin/describe.js';
import type { EditScope } from '../features/learning/admin/input.js';
import {
  mergeArchetype,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
} from '../features/learning/admin/knowledge.js';
import { type Report, table } from './kit/library.js';

const CHANGES = { rename: renameArchetype, merge: mergeArchetype, retire: retireArchetype, restore: restoreArchetype };

export async function list(scope: EditScope): Promise<Report> {
  const data = await archetypeRows(scope);
  const rows = data.map((row) => [row.id, row.name, describeArchetype(row)]);
  return { data, lines: table(['id', 'name', 'description'], rows) };
}

export async function change(
  scope: EditScope,
  action: keyof typeof CHANGES,
  id: string,
  to: string = '',
): Promise<Report> {
  const { key } = await CHANGES[action](scope, id, to);
  const rows = (await archetypeRows(scope)).filter((row) => row.id === key);
  return { data: rows[0], lines: rows.map((row) => `${row.name} (${key}): ${describeArchetype(row)}`) };
}
