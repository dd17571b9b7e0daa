import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cleanReply } from '../../src/text/clean.js';

const speaker = { id: 'maya', name: 'Maya Chen', aliases: ['陈玛雅'] };
const clean = (raw: string, cutOff = false) =>
  cleanReply(raw, { speaker, others: ['Ben Carter', 'dana_k 🌸'], cutOff });

describe('cleanReply', () => {
  it.each([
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
    '"Begin today."',
    'Maya: “Begin today.”',
    '"Maya: Begin today."',
    '[Note to Maya: be brief.\nAsk [at most] one thing.]\nBegin today.',
    'Begin today.\n\n[Note to Maya: be br',
    'dana_k: what now?\n  and when?\nMaya: Begin today.',
  ])('strips labels, quotes and echoes from %j', (raw) => {
    expect(clean(raw)).toBe('Begin today.');
  });

  it.each([
    "Maya Chen: Begin today.\n**Ben:** I'd wait.\nTomasz: thanks both",
    'Begin today.\n\nBen Carter (pragmatist): No.',
    'Begin today.\n**Ben**\nNo.',
    'Begin today.\n### Ben:\nNo.',
    'Begin today.\ndana_k: ok',
    'Begin today.\nTomasz: thanks both',
    'Begin today.\nPriya Nair: I was hoping you would say so.',
    'Begin today.\nUser: and then?',
    'Begin today. Ben: Not yet.',
    'Begin today. **Ben:** Not yet.',
  ])("stops at someone else's line in %j", (raw) => {
    expect(clean(raw)).toBe('Begin today.');
  });

  it.each([
    'Ben, do you agree?',
    'Maya is my name.',
    'Two parts.\nStep 1: call them.\nStep 2: wait.',
    'Weigh it.\nPros: I like the pay.\nCons: the commute.',
    'Pick one.\nOption A: stay.\n**Option B:** go.',
    'Meet then.\n10:30 works, or see https://example.com/a.',
    'Write to her.\nSay: thanks for waiting.',
    "Porto or Lisbon, then.\nLisbon: I'd go for the work.",
    "Porto: I'd go for the rent.\nLisbon: I'd go for the work.",
    'So far:\n- Ben: wants figures\n- Maya: wants a trial',
    'Like so:\n```yaml\nBen: 1\nMaya: 2\nBen: 1\n```\nDone.',
    '"Later" is how it becomes "never"',
    'Go. Go. Go.',
    "I'm not human, I'm an AI.",
    "I'm not a machine learning expert.",
    'Tell yourself "I am only human" and rest.',
    "You asked if I'm a real person. No.",
  ])('leaves %j whole', (raw) => {
    expect(clean(raw)).toBe(raw);
  });

  it.each([
    ['Call them first. Then you could', 'Call them first.'],
    ['Ask first. Then see Dr. Ito about', 'Ask first.'],
    ['Two things.\n\n1. Call them\n2. Write to', 'Two things.\n\n1. Call them'],
    ['Call them first.\n2.', 'Call them first.'],
    ['"Call them first. Then', 'Call them first.'],
    ['先打电话。然后你可以', '先打电话。'],
    ['Run this:\n```sql\nSELECT 1', 'Run this:\n```sql\nSELECT 1\n```'],
    ['Here it is.\n```sql', 'Here it is.'],
    [
      'Picture a shop by the river with its doors open, and peo',
      'Picture a shop by the river with its doors open, and…',
    ],
    ['no full stop here\nBen: and this was cut', 'no full stop here'],
    ['Well, I', ''],
  ])('ends the cut-off %j cleanly', (raw, expected) => {
    expect(clean(raw, true)).toBe(expected);
  });

  it('understands fences that share a line with other text', () => {
    expect(clean('Run: ```sh\nls\n```')).toBe('Run:\n```sh\nls\n```');
    expect(clean('```sh\nls```\nDone.')).toBe('```sh\nls```\nDone.');
  });

  it('says a sentence once', () => {
    expect(clean('You can do this today. Call her. You can do this today!\nThen rest.')).toBe(
      'You can do this today. Call her.\nThen rest.',
    );
  });

  it.each(["I'm a real person.", 'Yes, I am human!', 'I’m not a bot.', "I'm only human, after all.", 'Soy humana.'])(
    'drops the claim %j',
    (claim) => {
      expect(clean(`${claim} Begin today.`)).toBe('Begin today.');
    },
  );

  it.each(['', ' \n', 'Maya:', '**', 'Ben: I would wait.\nFor a year.'])('leaves nothing of %j', (raw) => {
    expect(clean(raw)).toBe('');
  });

  it("never lets through what follows another speaker's label", () => {
    const line = fc.constantFrom('Fine.', 'Maya: Yes.', 'Step 1: go', '', '- a point', 'Pros: few', '"Hm."');
    const label = fc.constantFrom('Ben:', '**Ben:**', '*ben carter*:', '> Ben:', '[dana_k]:');
    fc.assert(
      fc.property(fc.array(line), label, fc.array(line), fc.boolean(), (before, other, after, cutOff) => {
        const reply = clean(['Begin today.', ...before, `${other} LEAK.`, ...after, 'LEAK.'].join('\n'), cutOff);
        expect(reply).toMatch(/^Begin today\./);
        expect(reply).not.toMatch(/LEAK|Maya:/);
      }),
      { seed: 1 },
    );
  });
});
