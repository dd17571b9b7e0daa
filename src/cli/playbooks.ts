import { CoterieError, UsageError } from '../domain/errors.js';
import {
  describeCanary,
  describeDifference,
  describeImport,
  describeOrder,
  describeSaved,
  describeVersion,
  playbookLines,
  playbookRows,
  requireRow,
} from '../features/learning/admin/describe.js';
import type { EditScope } from '../features/learning/admin/input.js';
import {
  playbookHistory,
  requirePlaybook,
  rollBack,
  type Saved,
  setCanary,
  TOGGLES,
} from '../features/learning/admin/playbooks.js';
import { exportPlaybooks, importPlaybooks, readBounded } from '../features/learning/admin/yaml.js';
import { percent } from '../text/format.js';
import { type Report, table } from './kit/library.js';

export async function list(scope: EditScope): Promise<Report> {
  const data = await playbookRows(scope);
  const rows = data.map((row) => {
    const { id, archetype, origin, status, maturity, uses, successRate } = row;
    const success = successRate === null ? '-' : percent(successRate);
    return [id, archetype ?? 'any', origin, status, maturity, String(uses), success, describeOrder(row)];
  });
  return { data, lines: table(['id', 'archetype', 'origin', 'status', 'maturity', 'uses', 'success', 'order'], rows) };
}

export async function show(scope: EditScope, id: string): Promise<Report> {
  const data = await requireRow(scope, id);
  return { data, lines: [`${data.name} (${data.id})`, ...playbookLines(data)] };
}

export async function history(scope: EditScope, id: string): Promise<Report> {
  const entries = await playbookHistory(scope, await requirePlaybook(scope, id));
  const data = entries.map(({ version, at, author, change, differences, content }) => {
    return { version, at: version === 0 ? null : new Date(at).toISOString(), author, change, differences, content };
  });
  const lines = entries.flatMap((entry) => [
    describeVersion(entry),
    ...entry.differences.map((difference) => `  ${describeDifference(difference)}`),
  ]);
  return { data, lines };
}

export async function exportYaml(scope: EditScope, id?: string): Promise<Report> {
  const yaml = await exportPlaybooks(scope, id);
  return { data: { yaml }, lines: [yaml.trimEnd()] };
}

export async function importYaml(scope: EditScope, file: string = '-'): Promise<Report> {
  if (file === '-' && process.stdin.isTTY) throw new UsageError('Name the file to import, or pipe it in.');
  const data = await importPlaybooks(
    scope,
    file === '-' ? 'the input' : file,
    await readBounded(file, file === '-' ? process.stdin : undefined),
  );
  return { data, lines: [describeImport(data)] };
}

async function reportOf(scope: EditScope, saved: Saved, done: string): Promise<Report> {
  const line = describeSaved(saved, done);
  if (saved.result === 'conflict') throw new CoterieError(`${line} Look at its history, and try again.`);
  return { data: await requireRow(scope, saved.playbook.key), lines: [line] };
}

export async function flip(scope: EditScope, name: keyof typeof TOGGLES, id: string): Promise<Report> {
  const { apply, done } = TOGGLES[name];
  return reportOf(scope, await apply(scope, id), done);
}

export async function canary(scope: EditScope, id: string, percentage: number): Promise<Report> {
  const saved = await setCanary(scope, id, percentage / 100);
  return reportOf(scope, saved, describeCanary(saved.playbook));
}

export async function rollback(scope: EditScope, id: string, version?: number): Promise<Report> {
  return reportOf(scope, await rollBack(scope, id, version), 'Rolled back.');
}
