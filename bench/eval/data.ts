import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, UsageError } from '../../src/domain/errors.js';
import { packagePath } from '../../src/util/package.js';

/** One line of the evaluation's table, with the rows that went wrong. */
export interface Finding {
  measure: string;
  result: string;
  baseline: string;
  target: string;
  misses: string[];
  /** Whoever reads the misses of a held-out set is tuning on it, so they are shown only on request. */
  heldOut?: boolean;
}

/** One of the model-labelled sets that ship with Coterie. */
export function ownSet(name: string): string {
  return packagePath('assets', 'evaluation', `${name}.jsonl`);
}

export function share(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})`;
}

/** Reads a JSON Lines file. A row that does not fit the schema is an error that names its line. */
export async function readRows<Row>(path: string | URL, schema: z.ZodType<Row>): Promise<Row[]> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  });
  const lines = new TextDecoder().decode(bytes).split('\n');
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      return [schema.parse(JSON.parse(line))];
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new UsageError(`${path}, line ${index + 1}: ${cause}`);
    }
  });
}

/** Splits rows in half by id alone, so that a row never changes sides. Nothing is tuned on the held-out half. */
export function isHeldOut(id: string): boolean {
  return createHash('sha256').update(id).digest().readUInt8(0) % 2 === 1;
}
