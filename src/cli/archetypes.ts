import {
  mergeArchetype,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
} from '../features/learning/admin/archetypes.js';
import { archetypeRows } from '../features/learning/admin/overview.js';
import type { Editing } from '../features/learning/admin/scope.js';
import { describeArchetype } from '../features/learning/admin/wording.js';
import { type Report, table } from './kit/library.js';

const CHANGES = { rename: renameArchetype, merge: mergeArchetype, retire: retireArchetype, restore: restoreArchetype };

export async function list(editing: Editing): Promise<Report> {
  const data = await archetypeRows(editing);
  const rows = data.map((row) => [row.id, row.name, describeArchetype(row)]);
  return { data, lines: table(['id', 'name', 'description'], rows) };
}

export async function change(
  editing: Editing,
  action: keyof typeof CHANGES,
  id: string,
  to: string = '',
): Promise<Report> {
  const { key } = await CHANGES[action](editing, id, to);
  const rows = (await archetypeRows(editing)).filter((row) => row.id === key);
  return { data: rows[0], lines: rows.map((row) => `${row.name} (${key}): ${describeArchetype(row)}`) };
}
