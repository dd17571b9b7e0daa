import { expect, test } from 'vitest';
import { textScreen } from '../../adapters/terminal/screens.js';
import { persona } from '../contracts/adapter-support.js';

test('prose is wrapped, and code is left whole', () => {
  const printed: string[] = [];
  const screen = textScreen({ print: (text) => printed.push(text), status() {} });
  const [prose, code] = ['word ', 'a = 1; '].map((piece) => piece.repeat(30).trim());
  screen.reply(persona('Kofi Mensah'), `${prose} \`${code}\`\n\`\`\`js\n${code}\n\`\`\``);
  expect(printed[0]).not.toContain(prose);
  expect(printed[0]!.split(code!)).toHaveLength(3);
});
