import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mentionedCommand, readLine, readText } from '../../adapters/slack/in/incoming.js';
import { type Content, toContent, toContents } from '../../adapters/slack/out/content.js';

const sections = ({ blocks }: Content): string[] =>
  blocks.flatMap((block) => (block.type === 'section' ? [block.text!.text] : []));

describe('Markdown for Slack', () => {
  it.each([
    [
      '## Plan\n**Friday**: read [the brief](https://example.com/b) if cost < 5 & time allows',
      '*Plan*\n\n*Friday*: read <https://example.com/b|the brief> if cost &lt; 5 &amp; time allows',
    ],
    ['*soft*, ~~gone~~ and ***both***', '_soft_, ~gone~ and _*both*_'],
    ['# The **real** plan', '*The real plan*'],
    ['**two\nlines**', '*two*\n*lines*'],
    ['- one\n  - inner\n- [x] done', '• one\n    • inner\n• ☑ done'],
    ['3. three\n4. four', '3. three\n4. four'],
    ['> said\n> twice', '> said\n> twice'],
    ['run `a < b && **c**`', 'run `a &lt; b &amp;&amp; **c**`'],
    ['see https://example.com/?a=1&b=2.', 'see <https://example.com/?a=1&amp;b=2>.'],
    ['[![logo](https://example.com/l.png)](https://example.com)', '<https://example.com|logo>'],
    ['| a | b |\n|---|---|\n| 1 | 2 |', '*a* | *b*\n1 | 2'],
    ['use List<String> or <b>this</b>', 'use List&lt;String&gt; or &lt;b&gt;this&lt;/b&gt;'],
    ['snake\\_case and 2 * 3', 'snake_case and 2 * 3'],
    ['[everyone](!channel) [you](@U0BOB)', 'everyone (!channel) you (@U0BOB)'],
    ['まず**予算**を', 'まず\u200b*予算*\u200bを'],
    ['まず**「予算」**を`a`、', 'まず\u200b*「予算」*\u200bを\u200b`a`\u200b、'],
    ['#', '#'],
    ['See [1].\n\n[1]: https://example.com', 'See [1].\n\n[1]: <https://example.com>'],
  ])('renders %j', (markdown, mrkdwn) => {
    expect(sections(toContent(markdown))).toEqual([mrkdwn]);
  });

  it('keeps code that begins on the line of its fence', () => {
    expect(toContent('```SELECT a\nFROM b\n```').text).toBe('```\nSELECT a\nFROM b\n```');
  });

  it('sends code as typed, with its language', () => {
    const { blocks, text } = toContent('Try:\n```sql\nSELECT 1 < 2; -- @here\n```');
    const elements = [{ type: 'text', text: 'SELECT 1 < 2; -- @here' }];
    expect(blocks[1]).toEqual({
      type: 'rich_text',
      elements: [{ type: 'rich_text_preformatted', language: 'sql', elements }],
    });
    expect(text).toContain('```sql\nSELECT 1 &lt; 2;');
  });

  it.each([
    '&'.repeat(3000),
    `${'>'.repeat(2999)}a`,
    `${'- '.repeat(1499)}a`,
    'a\n```\nb\n```\n'.repeat(250),
    '*a '.repeat(1000),
  ])("keeps to Slack's limits and loses nothing when the text swells (%#)", (markdown) => {
    const content = toContent(markdown);
    const count = (text: string) => text.replaceAll('&amp;', '&').replace(/&[lg]t;|[^&ab]/g, '').length;
    expect(content.blocks.length).toBeLessThan(50);
    expect(Math.max(...sections(content).map((text) => text.length))).toBeLessThanOrEqual(3000);
    expect(count(sections(content).join(''))).toBe(count(markdown));
  });

  it('shows a paragraph with hundreds of marks as typed, and still renders the next', () => {
    const crowded = '[a]('.repeat(700);
    expect(sections(toContent(`${crowded}\n\n**b**`))).toEqual([`${crowded}\n\n*b*`]);
  });

  it('keeps every word, in order, whatever marks surround it', () => {
    const mark = fc.constantFrom(
      ...'* ** _ ~~ ` [ ] ]: ( ) < > & \\ | # - 1.'.split(' '),
      ' ',
      '\n',
      '\n\n',
      '\n```\n',
    );
    const words = (text: string) => [...new Set(text.match(/語\d+語/g))];
    const property = fc.property(fc.array(fc.array(mark, { maxLength: 3 }), { maxLength: 12 }), (gaps) => {
      const markdown = gaps.map((marks, index) => `${marks.join('')}語${index}語`).join('');
      expect(words(JSON.stringify(toContents(markdown).map(({ blocks }) => blocks)))).toEqual(words(markdown));
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });

  it('never pings, whatever surrounds a mention', () => {
    const piece = fc.constantFrom(
      ...['<!channel>', '<!here|here>', '<@U0BOB>', '<!subteam^S0MODS>', '@everyone', '@here', '!channel', '@U0BOB'],
      ...[
        '<',
        '>',
        '&lt;',
        '&#60;',
        '|',
        '\\',
        '[',
        '](',
        ')',
        '![',
        ']: ',
        '`',
        '\n```',
        '\n',
        '\n\n',
        ' ',
        '**',
        '_',
      ],
      ...['~~', '# ', '- ', '\n|-|-|\n', '<pre>', '<a href="', 'https://example.com/', 'mailto:', 'word'],
    );
    const markdown = fc.array(piece, { minLength: 1, maxLength: 25, size: 'max' }).map((pieces) => pieces.join(''));
    const property = fc.property(markdown, (text) => {
      for (const content of toContents(text)) {
        for (const mrkdwn of [content.text, ...sections(content)]) {
          expect(mrkdwn).not.toMatch(/<(?!https?:\/\/|mailto:)/i);
          expect(mrkdwn).not.toBe('');
        }
        expect(content.text).not.toMatch(/@(here|channel|everyone)/);
        for (const block of content.blocks)
          if (block.type === 'section') expect(block.text).toMatchObject({ verbatim: true });
      }
    });
    fc.assert(property, { seed: 7, numRuns: 3000 });
  });
});

describe("Slack's wire text", () => {
  const read = (wire: string) => readText(wire, 'UBOT', new Map([['U1', 'Dana']]));

  it.each([
    ['<@UBOT> Kofi, is 1 &lt; 2 &amp;&amp; 3 &gt; 2?', 'Kofi, is 1 < 2 && 3 > 2?'],
    ['<@UBOT|coterie>: ask <@U1> in <#C1|design>', 'ask @Dana in #design'],
    ['<!here> <!subteam^S1|@mods>', '@here @mods'],
    ['<http://example.com|example.com> <mailto:a@example.com|a@example.com>', 'example.com a@example.com'],
    ['<https://example.com/?a=1&amp;b=2|this page>', '[this page](https://example.com/?a=1&b=2)'],
    ['&lt;@U1&gt; and &amp;lt;', '<@U1> and &lt;'],
    ['thanks :+1::skin-tone-3: :custom: at 10:x:30', 'thanks 👍 :custom: at 10:x:30'],
    ['so:disappointed::broken_heart: :thinking_face: :man-shrugging:', 'so😞💔 🤔 🤷‍♂️'],
    [':thumbsup: :thumbsdown::skin-tone-6: :-1: :x:', '👍 👎 👎 ❌'],
    ['`:cry:` <https://example.com/:cry:>', '`:cry:` https://example.com/:cry:'],
  ])('reads %j', (wire, text) => {
    expect(read(wire)).toBe(text);
  });

  it('gives people and groups in a command as ids, and an empty line as help', () => {
    expect(readLine('ask <@U1|dana> <!subteam^S1|@mods> a &amp; :cry:')).toBe('ask <@U1> <@S1> a & 😢');
    expect(readLine('  ')).toBe('help');
  });

  it.each([
    ['<@UBOT> /export json', 'export json'],
    [' <@UBOT>:\u00a0/coterie rate 4', 'rate 4'],
    ['<@UBOT> /coterie', 'help'],
    ['<@UBOT> export', undefined],
    ['<@UBOT> /usr/bin is full', undefined],
    ['<@U1> /export', undefined],
    ['try <@UBOT> /export', undefined],
  ])('takes %j for the command %j', (wire, line) => {
    expect(mentionedCommand(wire, 'UBOT')).toBe(line);
  });
});
