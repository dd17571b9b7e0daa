import { writeFile } from 'node:fs/promises';
import { COMMANDS } from '../commands/list.js';
import { packagePath } from '../src/util/package.js';
import { commandManual } from './command-manual.js';

await writeFile(packagePath('docs/commands.md'), commandManual(COMMANDS));
