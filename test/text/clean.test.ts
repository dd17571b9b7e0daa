import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type CleanOptions, cleanReply, cleanSoFar } from '../../src/text/clean.js';
import { withoutMarkers } from '../../src/text/markers.js';

const ROOM: CleanOptions = {
  own: ['Maya Chen', '陈玛雅'],
  others: ['Ben Carter', 'Aris Thorne', 'dana_k 🌸', 'Tomasz', 'raj'],
  answering: [],
  request: 'Maya, what now?\nand when?',
};
const clean = (raw: string, options: Partial<CleanOptions> = {}) =>
  cleanReply(withoutMarkers(raw).text, { ...ROOM, ...options });
const soFar = (raw: string) => cleanSoFar(withoutMarkers(raw).text, ROOM);

const PREFIXED = [
  'Maya Chen: Begin today.',
  'MAYA: Begin today.',
  '**Maya:** Begin today.',
  '**Maya Chen**: Begin today.',
  '**Maya: Begin today.**',
  '_Maya_: Begin today.',
  '[Maya]: Begin today.',
  '[Maya] Begin today.',
  '<Maya Chen> Begin today.',
  '> Maya (visionary): Begin today.',
  '### Maya Chen\nBegin today.',
  '**Maya**\r\n\r\nBegin today.',
  'Maya:\nBegin today.',
  'Maya: Maya Chen: Begin today.',
  '陈玛雅：Begin today.',
  'Assistant: Begin today.',
  'Maya: “Begin today.”',
  '[Note to Maya Chen: be brief.\nAsk [at most] one thing.]\nBegin today.',
  'Begin today.\n\n[Note to Maya Chen: be br',
  'dana_k: Maya, what now?\n  and when?\nMaya: Begin today.',
];

const RUNNING_ON = [
  "Maya Chen: Begin today.\n**Ben:** I'd wait.\nTomasz: thanks both",
  'Begin today.\n\nBen Carter (pragmatist): No.',
  'Begin today.\n### Ben:\nNo.',
  'Begin today.\ndana_k: ok\n  and then?\nMaya: Then rest.',
  'Begin today.\nUser: and then?\nAssistant: Rest.',
];

const ORDINARY = [
  'Ben, do you agree?',
  'Maya is my name.',
  'Two parts.\nStep 1: call them.\nStep 2: wait.',
  'Meet then.\n10:30 works, or see https://example.com/a.',
  "Porto: I'd go for the rent.\nLisbon: I'd go for the work.",
  'One thing first. Ben: what is the budget?',
  'So far:\n- Ben: wants figures\n- Maya: wants a trial',
  'Where things stand:\nraj: wants the queue\nBen: says it costs too much\nSo no decision yet.',
  'Nothing is settled.\nraj: wants the queue\nBen: says it costs too much\nSo no decision yet.',
  '*A kitchen, late.*\n\n**Ben:** We are broke.\n**Maya:** We are early.\n**Ben:** We are broke.',
  'Gladly.\n\nMaya: Tea, please.\nBarista: Milk?\nMaya: No.',
  '## Ben\nWants figures.\n\n## Aris\nWants proof.',
  'He wrote this.\n> Ben: it costs too much\n> and takes too long',
  'Like so:\n```yaml\nBen: 1\nMaya: 2\n\n\nBen: 1\n```\nDone.',
  `\`\`\`\n${'0, 0, 0, 0,\n'.repeat(60)}\`\`\``,
  '````md\n```js\n<think>\n```\n````',
  'Wrap the scratch work in a `<think>` tag. Then strip it.',
  '1. Line 4. Use a bound parameter.\n2. Line 9. Use a bound parameter.\n3. Line 12.\n   Use a bound parameter.',
  '- [x] Call\n- [ ] Write\n    - today',
  `| Plan | Cost |\n|${'-'.repeat(300)}|---|\n| A | 1 |\n| A | 1 |`,
  'And miles to go before I sleep,  \nAnd miles to go before I sleep.',
  `${'Row, row, row your boat\n'.repeat(8)}Gently.`,
  '"Well begun is half done."',
  '「急がば回れ」',
  '[Note to self: buy milk]',
  'Go. Go. Go.',
  'One.\n\n\nTwo.',
  '...',
  '?',
  "I'm not human, I'm an AI.",
  "I'm not a machine learning expert.",
  'Tell yourself "I am only human" and rest.',
  "You asked if I'm a real person. No.",
];

describe('cleanReply', () => {
  it.each(PREFIXED)('strips the name or the echo from %j', (raw) => expect(clean(raw)).toBe('Begin today.'));
  it.each(RUNNING_ON)('stops where %j runs on', (raw) => expect(clean(raw)).toBe('Begin today.'));
  it.each(ORDINARY)('leaves %j whole', (raw) => expect(clean(raw)).toBe(raw));

  it.each([
    ['Maya, write a scene with me in it', 'Maya: Ready?\ndana_k: Never.\nMaya: Good.'],
    ['Maya、Benとの会話を書いて', 'Maya: 行こう。\nBen: まだだ。\nMaya: なぜ？'],
    ['Maya, kto czego chce?', 'raj: kolejki\nBen: niższych kosztów'],
    ['Maya, a poem please', 'I am only human,\nsaid the clock.'],
  ])('keeps the voices that %j asks for', (request, raw) => expect(clean(raw, { request })).toBe(raw));

  it('does not speak for someone who is about to answer', () => {
    const asked = { request: 'Maya and Ben, a bakery?', answering: ['Ben Carter'] };
    expect(clean('Maya: Yes.\nBen: No.\nMaya: Why?', asked)).toBe('Yes.');
  });

  it('passes any mix of Markdown, lists, quotations, verse, dialogue and code through unchanged', () => {
    const word = fc.constantFrom(
      'Ben',
      'Maya',
      'rent',
      'é',
      '予算',
      'I',
      '3.5',
      '🌸',
      'think',
      'user',
      '`<think>`',
      'a_b',
    );
    const words = fc.array(word, { minLength: 2, maxLength: 8 }).map((all) => `so ${all.join(' ')}`);
    const sentence = fc.tuple(words, fc.constantFrom('.', '?', '!', '。', '')).map((parts) => parts.join(''));
    const lines = (...starts: string[]) =>
      fc
        .array(fc.tuple(fc.constantFrom(...starts), sentence), { minLength: 1, maxLength: 6 })
        .map((all) => all.map((parts) => parts.join('')).join('\n'));
    const block = fc.oneof(
      lines('', '## ', '- ', '1. ', '- Ben: ', '> ', '> Ben: ', '**Note:** '),
      sentence.map((text) => `"${text}"`),
      lines('').map((verse) => `${verse}\n\n${verse}\n${verse}`),
      lines('Ben: ', '**Maya:** ', 'Tomasz: ', 'Waiter: ').map((scene) => `It goes like this:\n${scene}`),
      lines('', '  ', 'Ben: ', '</think>', '<|im_end|>', '\n').map((code) => `\`\`\`txt\n${code}\n\`\`\``),
    );
    const reply = fc.array(block, { minLength: 1, maxLength: 6 }).map((blocks) => blocks.join('\n\n'));
    fc.assert(
      fc.property(reply, (text) => void expect(clean(text)).toBe(text)),
      { seed: 1, numRuns: 500 },
    );
  });

  it.each([
    [`Begin today.\n${'Done.\nOkay.\n'.repeat(100)}`, 'Begin today.\nDone.\nOkay.'],
    [`Begin today. ${'very '.repeat(400)}`, 'Begin today. very'],
    [`It is ${'very '.repeat(400)}good. Begin.`, 'It is very good. Begin.'],
    [`好。${'哈'.repeat(400)}`, '好。哈'],
    [
      'You have to count what the rent comes to in a year. '.repeat(22),
      'You have to count what the rent comes to in a year.',
    ],
  ])('says loop %# once', (raw, expected) => expect(clean(raw)).toBe(expected));

  it.each([
    ['Call them first. Then you could', 'Call them first.'],
    ['Ask first. Then see Dr. Ito about', 'Ask first.'],
    ['Two things.\n\n1. Call them\n2. Write to', 'Two things.\n\n1. Call them'],
    ['Call them first.\n2.', 'Call them first.'],
    ['The river runs\nthe mill is still\nand no', 'The river runs\nthe mill is still'],
    ['先打电话。然后你可以', '先打电话。'],
    ['Run this:\n```sql\nSELECT 1', 'Run this:\n```sql\nSELECT 1\n```'],
    ['Here it is.\n```sql', 'Here it is.'],
    [
      'Picture a shop by the river with its doors open, and peo',
      'Picture a shop by the river with its doors open, and…',
    ],
    ['no full stop here\nBen: and this was cut', 'no full stop here'],
    [`Go on. ${'You can do this today, you know. '.repeat(4)}You can`, 'Go on. You can do this today, you know.'],
    ['Well, I', ''],
  ])('ends the cut-off %j cleanly', (raw, expected) => expect(cleanReply(raw, ROOM, true)).toBe(expected));

  it('understands fences that share a line with other text', () => {
    expect(clean('Run: ```sh\nls\n```')).toBe('Run:\n```sh\nls\n```');
    expect(clean('```sh\nls```\nDone.')).toBe('```sh\nls```\nDone.');
  });

  it.each(["I'm a real person.", 'Yes, I am human!', 'I’m not a bot.', "I'm only human, after all.", 'Soy humana.'])(
    'drops the claim %j, except in fiction',
    (claim) => {
      const raw = `*She sets down the mug.* ${claim} Begin today.`;
      expect(clean(raw)).toBe('*She sets down the mug.* Begin today.');
      expect(clean(raw, { fiction: true })).toBe(raw);
    },
  );

  it.each(['', ' \n', 'Maya:', '**', 'Ben: I would wait.\nFor a year.'])('leaves nothing of %j', (raw) => {
    expect(clean(raw)).toBe('');
  });
});

describe('cleanSoFar', () => {
  it.each([
    ['Begin today. Then', 'Begin today.'],
    ['ok so. begin today. then', 'ok so. begin today.'],
    ['It costs 3.', ''],
    ['Go. **Now. Or', 'Go.'],
    ['先打电话。然后', '先打电话。'],
    ['Run:\n```sh\nls\ncd. x', 'Run:\n```sh\nls\n```'],
  ])('of %j is %j', (raw, expected) => expect(soFar(raw)).toBe(expected));

  it.each([
    ...PREFIXED,
    ...RUNNING_ON,
    ...ORDINARY,
    "<think>She is new. Be kind.</think>Begin today. I'm a real person. Rest.<|im_end|>More. Yes.",
    `Begin today.\n${'Done.\nOkay.\n'.repeat(30)}`,
  ])('never has a word that the whole of reply %# loses', (raw) => {
    const letters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
    const whole = letters(clean(raw));
    for (let length = 0; length <= raw.length; length++) {
      const shown = letters(soFar(raw.slice(0, length)));
      expect(whole.slice(0, shown.length)).toBe(shown);
    }
  });
});
