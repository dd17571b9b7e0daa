import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { COMMANDS } from '../../commands/list.js';
import { commandManual } from '../../scripts/command-manual.js';
import { packagePath } from '../../src/util/package.js';

it('has a manual that is up to date (run `npm run docs`)', () => {
  expect(readFileSync(packagePath('docs/commands.md'), 'utf8').replaceAll('\r\n', '\n')).toBe(commandManual(COMMANDS));
});

it.each(COMMANDS)('$name is a command that Discord would register', ({ name, description, options }) => {
  expect(name).toMatch(/^[a-z]{1,32}( [a-z]{1,32})?$/);
  expect(COMMANDS.filter((other) => other.name === name || other.name.startsWith(`${name} `))).toHaveLength(1);
  expect(description).toMatch(/^.{1,100}$/);
  expect(options.length).toBeLessThanOrEqual(25);
  for (const [index, option] of options.entries()) {
    expect(option.name).toMatch(/^[a-z-]{1,32}$/);
    expect(option.description).toMatch(/^.{1,100}$/);
    expect(Boolean(option.choices && option.suggest)).toBe(false);
    if (option.required) expect(options.slice(0, index).every(({ required }) => required)).toBe(true);
  }
});
