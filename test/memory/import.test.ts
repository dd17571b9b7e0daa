import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openTranscript } from '../../src/cli/import/files.js';
import { importTranscript } from '../../src/cli/import/import.js';
import { zip as zipOf } from '../cast/card-files.js';
import { DM, scratchFolder, setStage } from '../support/stage.js';

const json = (value: unknown) =>
  typeof value === 'string' || value instanceof Buffer ? value : JSON.stringify(value, null, 2);

/** Writes the files, imports `path` among them, and returns what memory then holds. */
async function load(files: Record<string, unknown>, path = Object.keys(files)[0]!) {
  const { core, store } = await setStage();
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), json(content));
  }
  const errors: string[] = [];
  const transcript = await openTranscript(join(folder, path));
  const reporter = { error: (at: number, cause: string) => void errors.push(`${at} ${cause}`), progress() {} };
  const { caveats } = await importTranscript(core, DM, transcript, reporter).finally(transcript.close);
  const rows = (await store.memories.find({})).sort((a, b) => a.order - b.order);
  return {
    errors,
    caveats,
    said: rows.map(({ at, authorName, text }) => `${new Date(at).toISOString().slice(0, 16)} ${authorName}: ${text}`),
  };
}

describe('a Slack export', () => {
  const day = [
    { type: 'message', subtype: 'channel_join', user: 'U1', ts: '1772441000.000100', text: '<@U1> has joined' },
    { type: 'message', user: 'U1', ts: '1772442000.000100', text: '<@U2>, R&amp;D is in <#C1>' },
    { type: 'message', user: 'U2', ts: '1772442060.000200', text: 'Thanks', user_profile: { real_name: 'Eli' } },
    { type: 'message', subtype: 'bot_message', bot_id: 'B1', ts: '1772442120.000300', text: 'Build passed' },
  ];
  const whole = {
    'general/2026-03-02.json': day,
    'hr/2026-03-02.json': [{ type: 'message', user: 'U1', ts: '1772443000.000100', text: 'A secret' }],
    'users.json': [{ id: 'U1', name: 'dana', profile: { display_name: 'Dana' } }],
    'channels.json': [{ id: 'C1', name: 'general' }],
    'groups.json': [{ id: 'G1', name: 'hr' }],
  };
  const said = ['2026-03-02T09:00 Dana: @Eli, R&D is in #general', '2026-03-02T09:01 Eli: Thanks'];

  test.each(['general/2026-03-02.json', 'general', '.', 'lines.jsonl', 'export.zip'])(
    'is read from %s',
    async (path) => {
      const lines = day.map((message) => JSON.stringify(message)).join('\r\n');
      const zip = zipOf(
        Object.fromEntries(Object.entries(whole).map(([name, content]) => [name, Buffer.from(json(content))])),
      );
      expect(await load({ ...whole, 'lines.jsonl': lines, 'export.zip': zip }, path)).toMatchObject({
        said,
        errors: [],
      });
    },
  );

  test('says whom it could not name, and what it left out', async () => {
    const { said, caveats } = await load({ 'day.json': `\uFEFF${json(day)}` });
    expect(said[0]).toContain('U1: @Eli');
    expect(caveats).toEqual([expect.stringMatching(/^Left out.*: 2/), expect.stringMatching(/users\.json.*: 1/)]);
  });

  test('that is cut short gets one error', async () => {
    const { errors } = await load({ 'day.json': json(day).slice(0, -40) });
    expect(errors).toEqual([expect.stringContaining('cut short')]);
  });
});

describe('a Discord export', () => {
  test("is read in DiscordChatExporter's form, with two people of one name kept apart", async () => {
    const message = (id: string, author: object, type = 'Default') => ({
      id,
      type,
      author,
      content: `m${id}`,
      timestamp: `2026-03-02T10:0${id}:00.123+01:00`,
    });
    const messages = [
      message('1', { id: '7', name: 'sam_k', nickname: 'Sam' }),
      message('2', { id: '8', name: 'Sam' }, 'Reply'),
      message('3', { id: '9', name: 'Dice', isBot: true }),
      message('4', { id: '7', name: 'sam_k' }, 'ChannelPinnedMessage'),
    ];
    expect((await load({ 'a.json': { guild: {}, messages } })).said).toEqual([
      '2026-03-02T09:01 Sam: m1',
      '2026-03-02T09:02 Sam (8): m2',
    ]);
  });

  test('is read from a data package, oldest first', async () => {
    const messages = [2, 1].map((ID) => ({
      ID,
      Timestamp: `2026-03-0${ID} 09:00:00`,
      Contents: `m${ID}`,
      Attachments: '',
    }));
    const files = { 'messages/c1/messages.json': messages, 'account/user.json': { id: '7', username: 'sam' } };
    expect((await load(files)).said).toEqual(['2026-03-01T09:00 sam: m1', '2026-03-02T09:00 sam: m2']);
  });

  test('keeps apart ids that are too long for a number', async () => {
    const line = (n: number) =>
      `{"ID": 123456789012345678${n}, "Timestamp": "2026-03-01 09:00:00", "Contents": "m${n}"}`;
    for (const content of [`[${line(1)}, ${line(2)}]`, `${line(1)}\n${line(2)}`])
      expect((await load({ 'messages.json': content })).said).toHaveLength(2);
  });

  test('in another format is refused with the remedy', async () => {
    await expect(load({ 'a.csv': 'AuthorID,Author,Date,Content' })).rejects.toThrow('choose JSON');
  });
});

test('other lines keep their author and time under the usual names, and what is missing is counted', async () => {
  const { said, caveats } = await load({
    'a.jsonl': '{"User": "Dana", "timestamp": "2026-03-02", "content": "Hi"}\n{"text": "Hello"}',
  });
  expect(said).toEqual(['2026-03-02T00:00 Dana: Hi', '2026-03-02T00:00 User: Hello']);
  expect(caveats).toEqual([expect.stringContaining('no time'), expect.stringContaining('"User"')]);
});
