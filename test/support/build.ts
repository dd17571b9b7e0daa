import { execFileSync } from 'node:child_process';

/** Some tests run the built command line. Types are `npm run typecheck`'s job. */
export default function build(): void {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { stdio: 'inherit' });
  execFileSync(process.execPath, ['web/build.js'], { stdio: 'inherit' });
}
