import { CoterieError, UsageError } from '../domain/errors.js';
import { exportPlaybooks } from '../features/learning/admin/export.js';
import { readBounded } from '../features/learning/admin/file.js';
import { playbookHistory } from '../features/learning/admin/history.js';
import { importPlaybooks } from '../features/learning/admin/import.js';
import { playbookRows, requireRow } from '../features/learning/admin/overview.js';
import { requirePlaybook, rollBack, type Saved, setCanary } from '../features/learning/admin/playbooks.js';
import type { Editing } from '../features/learning/admin/scope.js';
import { SWITCHES } from '../features/learning/admin/switches.js';
import {
  describeCanary,
  describeDifference,
  describeImport,
  describeOrder,
  describeSaved,
  describeVersion,
  playbookLines,
} from '../features/learning/admin/wording.js';
import { percent } from '../text/format.js';
import { type Report, table } from './kit/library.js';

export async function list(editing: Editing): Promise<Report> {
  const data = await playbookRows(editing);
  const rows = data.map((row) => {
    const { id, archetype, origin, status, maturity, uses, successRate } = row;
    const success = successRate === null ? '-' : percent(successRate);
    return [id, archetype ?? 'any', origin, status, maturity, String(uses), success, describeOrder(row)];
  });
  return { data, lines: table(['id', 'archetype', 'origin', 'status', 'maturity', 'uses', 'success', 'order'], rows) };
}

export async function show(editing: Editing, id: string): Promise<Report> {
  const data = await requireRow(editing, id);
  return { data, lines: [`${data.name} (${data.id})`, ...playbookLines(data)] };
}

export async function history(editing: Editing, id: string): Promise<Report> {
  const entries = await playbookHistory(editing, await requirePlaybook(editing, id));
  const data = entries.map(({ version, at, author, change, differences, content }) => {
    return { version, at: version === 0 ? null : new Date(at).toISOString(), author, change, differences, content };
  });
  const lines = entries.flatMap((entry) => [
    describeVersion(entry),
    ...entry.differences.map((difference) => `  ${describeDifference(difference)}`),
  ]);
  return { data, lines };
}

export async function exportYaml(editing: Editing, id?: string): Promise<Report> {
  const yaml = await exportPlaybooks(editing, id);
  return { data: { yaml }, lines: [yaml.trimEnd()] };
}

export async function importYaml(editing: Editing, file: string = '-'): Promise<Report> {
  if (file === '-' && process.stdin.isTTY) throw new UsageError('Name the file to import, or pipe it in.');
  const data = await importPlaybooks(
    editing,
    file === '-' ? 'the input' : file,
    await readBounded(file, file === '-' ? process.stdin : undefined),
  );
  return { data, lines: [describeImport(data)] };
}

async function reportOf(editing: Editing, saved: Saved, done: string): Promise<Report> {
  const line = describeSaved(saved, done);
  if (saved.result === 'conflict') throw new CoterieError(`${line} Look at its history, and try again.`);
  return { data: await requireRow(editing, saved.playbook.key), lines: [line] };
}

export async function flip(editing: Editing, name: keyof typeof SWITCHES, id: string): Promise<Report> {
  const { apply, done } = SWITCHES[name];
  return reportOf(editing, await apply(editing, id), done);
}

export async function canary(editing: Editing, id: string, percentage: number): Promise<Report> {
  const saved = await setCanary(editing, id, percentage / 100);
  return reportOf(editing, saved, describeCanary(saved.playbook));
}

export async function rollback(editing: Editing, id: string, version?: number): Promise<Report> {
  return reportOf(editing, await rollBack(editing, id, version), 'Rolled back.');
}
