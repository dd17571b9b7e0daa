import { expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { passagesOf } from '../../src/cast/passages.js';
import { estimateTokens } from '../../src/text/tokens.js';
import { DM, promptText, setStage } from '../support/stage.js';
import { folderOf, personaFile } from './folders.js';

it('splits notes by heading, outside code, and long sections further', () => {
  const passages = passagesOf(
    'tea.md',
    `Intro\n# A\n## B\n\`\`\`\n# code\n\`\`\`\n## C\n${'Steep it. '.repeat(100)}\n# D\nEnd`,
  );
  expect(passages.map(({ title }) => title)).toEqual(['', 'A / B', 'A / C', 'A / C', 'D']);
  expect(passages[2]!.text).toMatch(/it\.$/);
});

it('reads notes the same however they are saved', async () => {
  const read = async (notes: string) => (await loadCast(folderOf({ 'Reference/Tea.MD': notes }))).reference;
  expect(await read('\ufeff#\u00a0Tea \r\n\r\n\r\nSteep it.\r\n')).toEqual([
    { source: 'Tea.MD', page: 0, title: 'Tea', text: 'Steep it.' },
  ]);
});

it.each([
  ['how do I add two fractions?', 'Adding and subtracting fractions'],
  ['what is the discriminant', 'Quadratic equations'],
  ['how do I find the hypotenuse', "Pythagoras' theorem"],
  ['why do plants need light', 'Photosynthesis'],
  ['I keep procrastinating', 'Procrastination and focus'],
  ['when do I use a semicolon?', 'Commas and semicolons'],
  ['good morning everyone', undefined],
  ['who won the battle of Hastings?', undefined],
  ['thanks, that makes sense', undefined],
])('finds the notes for %j', async (message, heading) => {
  const { say, lastPrompt } = await setStage({ env: { COTERIE_CAST: 'academy' } });
  await say(`Imani, ${message}`);
  expect(/^Document, quoted.* \/ (.*)/m.exec(lastPrompt())?.[1]).toBe(heading);
});

it('quotes notes after the stable part of the prompt, and for a follow-up too', async () => {
  const { say, model, lastPrompt } = await setStage({ env: { COTERIE_CAST: 'academy' } });
  await say('Imani, hello there', { place: DM });
  expect(lastPrompt()).not.toContain('Document, quoted');
  const [system] = model.requests.at(-1)!.messages;
  await say('Imani, how does photosynthesis work?', { place: DM });
  expect(model.requests.at(-1)!.messages[0]).toEqual(system);
  expect(lastPrompt()).toContain(
    'Document, quoted as background: "science.md", Science / Photosynthesis\n  Chlorophyll',
  );
  await say('Imani, but why?', { place: DM });
  expect(lastPrompt()).toContain('Chlorophyll');
});

it('keeps notes and lore within a small window, the highest priority first', async () => {
  const entry = (text: string, priority: number) =>
    `    - { keys: tea, priority: ${priority}, text: ${text.repeat(400)} }`;
  const cast = folderOf({
    'ivo.md': personaFile('Ivo', 'lore:', '  entries:', entry('major ', 2), entry('minor ', 1)),
    'reference/tea.md': `# Tea\n${'Steep the tea. '.repeat(2000)}`,
  });
  const { say, model } = await setStage({ env: { COTERIE_CAST: cast, COTERIE_CONTEXT_TOKENS: '2048' } });
  await say('Ivo, how do I make tea?');
  const prompt = promptText(model.requests.at(-1));
  expect(prompt).toMatch(/major.*how do I make tea/s);
  expect(prompt).not.toContain('minor');
  expect(estimateTokens(prompt)).toBeLessThan(2048 - 320);
});
