import { writeFile } from 'node:fs/promises';
import { COMMANDS } from '../commands/list.js';
import { packagePath } from '../src/util/package.js';
import { commandManual } from './command-manual.js';
import { exampleEnvFile, settingsManual } from './settings-manual.js';

await writeFile(packagePath('docs/commands.md'), commandManual(COMMANDS));
await writeFile(packagePath('docs/settings.md'), settingsManual());
await writeFile(packagePath('.env.example'), exampleEnvFile());
