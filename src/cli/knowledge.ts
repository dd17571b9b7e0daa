import { withoutControls } from '../../adapters/terminal/screens.js';
import { createCasts, loadCastRegistry } from '../app/casts.js';
import type { Settings } from '../app/settings.js';
import { CoterieError, UsageError } from '../domain/errors.js';
import { suggest } from '../domain/fields.js';
import {
  archetypeRows,
  describeArchetype,
  describeCanary,
  describeDifference,
  describeImport,
  describeInsight,
  describeOrder,
  describeSaved,
  describeVersion,
  loadRepertoire,
  playbookLines,
  playbookRows,
  requireRow,
} from '../features/learning/admin/describe.js';
import { importPlaybooks } from '../features/learning/admin/import.js';
import type { EditScope } from '../features/learning/admin/input.js';
import {
  listInsights,
  mergeArchetype,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
} from '../features/learning/admin/knowledge.js';
import {
  playbookHistory,
  requirePlaybook,
  rollBack,
  type Saved,
  setCanary,
  TOGGLES,
} from '../features/learning/admin/playbooks.js';
import { describeStats, spaceStats } from '../features/learning/admin/stats.js';
import { exportPlaybooks, readBounded } from '../features/learning/admin/yaml.js';
import { systemClock } from '../ports/clock.js';
import { loadSpace } from '../store/spaces.js';
import { percent } from '../text/format.js';
import { withSpace } from './shared/space.js';

// What `playbooks`, `archetypes`, `insights` and `stats` do. knowledge-commands.ts declares them.

interface KnowledgeOptions {
  space: string;
  cast?: string;
  json?: boolean;
}

/** What a command prints: `data` with `--json`, else `lines`. */
export interface Report {
  data: unknown;
  lines: string[];
}

const OPERATOR = { id: 'operator', name: 'the command line' };

/** Opens a space's knowledge, with no model, and prints what `work` reports. */
export async function withKnowledge(
  settings: Settings,
  { space, cast: castId, json }: KnowledgeOptions,
  work: (scope: EditScope) => Promise<Report>,
): Promise<void> {
  const registry = await loadCastRegistry(settings);
  await withSpace(settings, space, async (store) => {
    const [casts, row] = [createCasts(registry, store), await loadSpace(store, space)];
    if (castId !== undefined && !casts.idsIn(row).includes(castId)) {
      throw new UsageError(`There is no cast "${castId}". ${suggest(castId, casts.idsIn(row))}`);
    }
    const cast = await casts.of(row, castId ?? null);
    const { data, lines } = await work({ core: { store, clock: systemClock }, space, cast, by: OPERATOR });
    console.log(json ? JSON.stringify(data) : withoutControls(lines.join('\n')));
  });
}

/** Columns, each as wide as its widest cell. */
function table(head: string[], rows: string[][]): string[] {
  const all = [head, ...rows];
  const widths = head.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return all.map((row) => line(row).trimEnd());
}

export async function showPlaybooks(scope: EditScope, guesses?: boolean): Promise<Report> {
  const data = await playbookRows(scope, { guesses });
  const rows = data.map((row) => {
    const { id, archetype, origin, status, maturity, uses, successRate } = row;
    const success = successRate === null ? '-' : percent(successRate);
    return [id, archetype ?? 'any', origin, status, maturity, String(uses), success, describeOrder(row)];
  });
  return { data, lines: table(['id', 'archetype', 'origin', 'status', 'maturity', 'uses', 'success', 'order'], rows) };
}

export async function showPlaybook(scope: EditScope, id: string): Promise<Report> {
  const data = await requireRow(scope, id);
  return { data, lines: [`${data.name} (${data.id})`, ...playbookLines(data)] };
}

export async function showHistory(scope: EditScope, id: string): Promise<Report> {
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

export async function importYaml(scope: EditScope, file: string = '-', preview?: boolean): Promise<Report> {
  if (file === '-' && process.stdin.isTTY) throw new UsageError('Name the file to import, or pipe it in.');
  const data = await importPlaybooks(
    scope,
    file === '-' ? 'the input' : file,
    await readBounded(file, file === '-' ? process.stdin : undefined),
    { preview },
  );
  const { headline, lines } = describeImport(data);
  return { data, lines: [headline, ...lines] };
}

async function reportOf(scope: EditScope, saved: Saved, done: string): Promise<Report> {
  const line = await describeSaved(scope, saved, done);
  if (saved.result === 'conflict') throw new CoterieError(`${line} Look at its history, and try again.`);
  return { data: await requireRow(scope, saved.playbook.key), lines: [line] };
}

export async function toggle(scope: EditScope, name: keyof typeof TOGGLES, id: string): Promise<Report> {
  const { apply, done } = TOGGLES[name];
  return reportOf(scope, await apply(scope, id), done);
}

export async function changeCanary(scope: EditScope, id: string, percentage: number): Promise<Report> {
  const saved = await setCanary(scope, id, percentage / 100);
  return reportOf(scope, saved, describeCanary(saved.playbook));
}

export async function rollBackPlaybook(scope: EditScope, id: string, version?: number): Promise<Report> {
  return reportOf(scope, await rollBack(scope, id, version), 'Rolled back.');
}

const ARCHETYPE_CHANGES = {
  rename: renameArchetype,
  merge: mergeArchetype,
  retire: retireArchetype,
  restore: restoreArchetype,
};

export async function showArchetypes(scope: EditScope): Promise<Report> {
  const data = await archetypeRows(scope);
  const rows = data.map((row) => [row.id, row.name, describeArchetype(row)]);
  return { data, lines: table(['id', 'name', 'description'], rows) };
}

export async function editArchetype(
  scope: EditScope,
  action: keyof typeof ARCHETYPE_CHANGES,
  id: string,
  to: string = '',
): Promise<Report> {
  const { key } = await ARCHETYPE_CHANGES[action](scope, id, to);
  const rows = (await archetypeRows(scope)).filter((row) => row.id === key);
  return { data: rows[0], lines: rows.map((row) => `${row.name} (${key}): ${describeArchetype(row)}`) };
}

export async function showStats(scope: EditScope, days?: number): Promise<Report> {
  const data = await spaceStats(scope, days);
  const { headline, lines } = describeStats(data);
  return { data, lines: [headline, ...lines] };
}

export async function showInsights(scope: EditScope, retired?: boolean): Promise<Report> {
  const found = await listInsights(scope, retired);
  const data = found.map(({ key, type, text, source, archetype, category, stage, role, ...record }) => {
    const { confidence, evidence, uses, successRate } = record;
    return { id: key, type, text, source, archetype, category, stage, role, confidence, evidence, uses, successRate };
  });
  const { archetypes } = await loadRepertoire(scope);
  const lines = found.map((insight) => `${insight.key}  ${describeInsight(insight, archetypes)}`);
  return { data, lines: lines.length > 0 ? lines : ['There are none.'] };
}
