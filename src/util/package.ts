import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const manifest = require.resolve('coterie/package.json');

export const VERSION: string = require(manifest).version;

/** A file that ships with Coterie, found the same way from the source and from the build. */
export function packagePath(...segments: string[]): string {
  return join(dirname(manifest), ...segments);
}

export function isInstalled(optionalPackage: string): boolean {
  try {
    return Boolean(require.resolve(optionalPackage));
  } catch {
    return false;
  }
}
