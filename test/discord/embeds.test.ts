import { expect, test } from 'vitest';
import { incomingOf } from '../../adapters/discord/in/incoming.js';
import { lineOf } from '../../src/text/format.js';
import { GENERAL } from '../support/stage.js';

const SAM = { id: '7', username: 'sam' };
const guild: any = { channels: { cache: new Map([['5', { name: 'Truck or stall?' }]]) }, roles: { cache: new Map() } };

function read(fields: object) {
  const message: any = { id: '1', channel_id: '2', author: SAM, content: '', mentions: [SAM], ...fields };
  return incomingOf(message, GENERAL, { botId: '9', guild });
}

test.each([
  [
    { embeds: [{ title: 'Disk full', fields: [{ name: 'Owner', value: '<@7>' }], footer: { text: 'db-2' } }] },
    '(embed)\n> Disk full\n> Owner: @sam\n> db-2',
  ],
  [
    { content: 'see', embeds: [{ type: 'article', provider: { name: 'Gazette' }, description: 'Rents rise.' }] },
    'see\n(link preview)\n> Gazette\n> Rents rise.',
  ],
  [{ content: 'see', flags: 4, embeds: [{ type: 'article', title: 'Hidden' }] }, 'see'],
  [
    {
      components: [
        {
          type: 17,
          components: [
            { type: 9, components: [{ type: 10, content: 'Build 12' }], accessory: { type: 2, label: 'Logs' } },
          ],
        },
        { type: 12, items: [{ media: {}, description: 'a graph' }] },
      ],
    },
    '(embed)\n> Build 12\n> [button: Logs]\n> [image: a graph]',
  ],
  [
    {
      poll: {
        question: { text: 'Lunch?' },
        answers: ['Soup', 'Pie'].map((text, answer_id) => ({ answer_id, poll_media: { text } })),
        results: { answer_counts: [{ id: 1, count: 3 }] },
      },
    },
    '(poll)\n> Lunch?\n> - Soup (0 votes)\n> - Pie (3 votes)',
  ],
  [{ id: '5', channel_id: '5', content: 'Thoughts?' }, 'Thoughts?\n(title)\n> Truck or stall?'],
  [{ content: '23', interaction: { name: 'roll', user: SAM } }, '23\n(in answer to /roll from sam)'],
  [{ content: 'Done', reactions: [{ emoji: { id: null, name: '👍' }, count: 2 }] }, 'Done\n[👍 2]'],
  [{ message_snapshots: [{ message: { content: 'Look', embeds: [{ title: 'Sale' }] } }] }, '> Look\n(embed)\n> Sale'],
  [{ attachments: [{ filename: 'a.png', description: 'My van' }] }, '(attached a.png: My van)'],
  [{ flags: 8192, attachments: [{ filename: 'voice-message.ogg' }] }, '(voice message)'],
])('a message reads as a member sees it (%#)', (fields, line) => {
  expect(lineOf(read(fields))).toBe(line);
});

test('an embed addresses nobody, and a bot is marked as one', () => {
  const alert = read({ author: { ...SAM, bot: true }, embeds: [{ description: '<@9> Ben, answer <@7>' }] });
  expect(alert).toMatchObject({ text: '', mentionsBot: false, mentionsPeople: false, byBot: true });
});
