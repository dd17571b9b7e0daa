import { expect, test } from 'vitest';
import { lineOf } from '../../src/text/format.js';
import { BOT, FULL_APP, listening } from './harness.js';

const text = (words: string) => ({ type: 'mrkdwn', text: words });
const rich = (...elements: object[]) => ({ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] });

test('a message reads as a member sees it', async () => {
  const { slack, inbox, settled } = await listening('socket', FULL_APP);
  const bob = slack.users.bob.id;
  const cases: [string, object, string][] = [
    [`see <#${slack.channels.random}> and <#C0GONE|>`, {}, 'see #random and #channel'],
    ['typed', { blocks: [rich({ type: 'text', text: 'typed' })] }, 'typed'],
    [
      'Deploy',
      {
        blocks: [
          { type: 'header', text: { type: 'plain_text', text: 'Build 12' } },
          {
            type: 'section',
            text: text(`by <@${bob}>`),
            fields: [text('a &lt; b')],
            accessory: { type: 'button', text: text('Logs') },
          },
          { type: 'table', rows: [[{ type: 'raw_text', text: '<1 s' }, rich({ type: 'emoji', name: 'tada' })]] },
          { type: 'never_seen_before', text: 7, elements: 'odd' },
        ],
      },
      'Deploy\n(embed)\n> Build 12\n> by @bob\n> a < b\n> [button: Logs]\n> <1 s | 🎉',
    ],
    [
      'read',
      { attachments: [{ from_url: 'https://example.com/a', title: 'Rents', fields: [{ title: 'Up', value: 4 }] }] },
      'read\n(link preview)\n> Rents\n> https://example.com/a\n> Up: 4',
    ],
    ['', { attachments: [{ fallback: `${BOT} disk full` }] }, '(embed)\n> disk full'],
    [
      'ok',
      { reactions: [{ name: '+1', count: 2, users: [bob] }], files: [{ id: 'F1', mode: 'tombstone' }] },
      'ok\n[👍 2]',
    ],
  ];
  for (const [words, extra] of cases) slack.say({ text: words, extra });
  await settled();
  expect(inbox.received.map(lineOf)).toEqual(cases.map(([, , line]) => line));
  expect(inbox.received.some(({ mentionsBot, mentionsPeople }) => mentionsBot || mentionsPeople)).toBe(false);
});

test("what a person sends through an app is theirs, and a bot's post is nobody's, even if Slack will not say which it is", async () => {
  const { slack, inbox, settled } = await listening();
  slack.failNext({ match: 'users.info', error: 'fatal_error' });
  slack.say({ text: 'unsure', bot: true });
  slack.say({ text: 'beep', bot: true });
  slack.say({ text: 'by app', extra: { bot_id: 'B0APP' } });
  await settled();
  expect(inbox.received).toMatchObject([{ text: 'by app', author: { id: slack.users.alice.id } }]);
  expect(inbox.byBots.map(({ text }) => text)).toEqual(['unsure', 'beep']);
});

test('a file from Slack Connect is looked up', async () => {
  const { slack, inbox, settled } = await listening('socket', FULL_APP);
  const [{ id }] = slack.say({ files: [{ name: 'plan.md', content: 'May' }] }).files;
  slack.say({ subtype: 'file_share', extra: { files: [{ id, file_access: 'check_file_info' }] } });
  await settled();
  expect(inbox.received[1]!.attachments).toMatchObject([{ name: 'plan.md', size: 3 }]);
});
