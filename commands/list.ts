import { help } from './help.js';
import type { Command } from './kit/command.js';

/** In the order of `help` and the manual. */
export const COMMANDS: readonly Command[] = [help];
