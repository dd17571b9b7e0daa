import { withoutControls } from '../../../adapters/terminal/screens.js';
import { openStoreAlone } from '../../app/backend.js';
import { createCasts, loadCastRegistry } from '../../app/casts.js';
import type { Settings } from '../../app/settings.js';
import { UsageError } from '../../domain/errors.js';
import { suggest } from '../../domain/fields.js';
import type { EditScope } from '../../features/learning/admin/input.js';
import { systemClock } from '../../ports/clock.js';
import { loadSpace } from '../../store/spaces.js';
import { checkSpace } from './space.js';

interface LibraryOptions {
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
export async function withLibrary(
  settings: Settings,
  { space, cast: castId, json }: LibraryOptions,
  work: (scope: EditScope) => Promise<Report>,
): Promise<void> {
  const registry = await loadCastRegistry(settings);
  const offered = registry.all().map(({ id }) => id);
  if (castId !== undefined && !offered.includes(castId)) {
    throw new UsageError(`There is no cast "${castId}". ${suggest(castId, offered)}`);
  }
  const store = await openStoreAlone(settings);
  try {
    await checkSpace(store, space);
    const cast = await createCasts(registry, store).of(await loadSpace(store, space), castId ?? null);
    const { data, lines } = await work({ core: { store, clock: systemClock }, space, cast, by: OPERATOR });
    console.log(json ? JSON.stringify(data) : withoutControls(lines.join('\n')));
  } finally {
    await store.database.close();
  }
}

/** Columns, each as wide as its widest cell. */
export function table(head: string[], rows: string[][]): string[] {
  const all = [head, ...rows];
  const widths = head.map((_, column) => Math.max(...all.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return all.map((row) => line(row).trimEnd());
}
