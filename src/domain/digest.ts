import { createHash } from 'node:crypto';

/** Stands for a key in rows that outlive an erasure, so that they name nobody. */
export function digest(key: string): string {
  return createHash('sha256').update(key).digest('base64url').slice(0, 22);
}
