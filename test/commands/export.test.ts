import { describe, expect, it } from 'vitest';
import { Message } from '../../src/domain/message.js';
import { actor, DM, GENERAL, setStage } from '../support/stage.js';

/** Adds to the stage's conversation, seven messages to a turn so that pages end inside turns. */
async function pad({ store, say }, count) {
  await say('Kofi, should I move?');
  const [first] = await store.messages.find({ persona: null });
  const texts = Array.from({ length: count }, (_, index) => `line ${index} ${'é陈🙂 '.repeat(12)}`);
  const row = (text, index) => ({ id: `pad${index}`, text, turn: 2 + Math.floor(index / 7), arrival: index });
  await store.messages.put(...texts.map((text, index) => Message.parse({ ...first, ...row(text, index) })));
  return texts;
}

describe('export', () => {
  it('gives the conversation without the talk around it, and changes nothing in it', async () => {
    const { run, say, store } = await setStage();
    expect(await run('export')).toEqual({ text: 'There is no conversation here to export.' });
    await say('Lunch, anyone?', { by: 'Eli' });
    const attachments = [{ name: 'offer.pdf', url: 'https://example.com/signed', size: 5 }];
    const [reply] = await say('Kofi, should I move?', { attachments });
    const [before] = await store.conversations.find({});

    const [markdown] = (await run('export')).files;
    expect(markdown.name).toBe('conversation.md');
    expect(markdown.content).toMatch(/## Dana .*\n\n> Kofi, should I move\?\n\nAttached: offer.pdf\n\n## Kofi Mensah/);
    const [json] = (await run('export json')).files;
    expect(json.name).toBe('conversation.json');
    expect(JSON.parse(json.content)).toMatchObject({
      format: 'coterie-conversation',
      version: 1,
      messages: [
        { author: 'Dana', persona: null, text: 'Kofi, should I move?', attachments: ['offer.pdf'] },
        { author: 'Kofi Mensah', persona: 'kofi', text: reply.text, prepared: false },
      ],
    });
    expect(await store.conversations.find({})).toEqual([{ ...before, exported: true }]);
  });

  it('includes a message that is still pending, before a reply already saved to it', async () => {
    const { inbox, send, answer, chat } = await setStage();
    const exported = async () => {
      const call = {
        id: 'c',
        place: GENERAL,
        actor: actor('Dana'),
        at: Date.now(),
        invocation: { line: 'export json' },
      };
      return JSON.parse((await inbox.run(call)).files[0].content).messages.map(({ author }) => author);
    };
    await send('Kofi, should I move?');
    expect(await exported()).toEqual(['Dana']);
    const { post } = chat.platform;
    let midTurn: string[] = [];
    chat.platform.post = async (...args) => {
      midTurn = await exported();
      return post(...args);
    };
    await answer();
    expect(midTurn).toEqual(['Dana', 'Kofi Mensah']);
  });

  it('gives the last conversation while nothing has been said in the next', async () => {
    const { run, say } = await setStage();
    await say('Kofi, should I move?', { place: DM });
    await run('new career', { place: DM });
    expect((await run('export', { place: DM })).files[0].content).toContain('should I move?');
  });

  it('marks a prepared reply', async () => {
    const { run, say, model } = await setStage();
    model.failNext({ status: 401, times: 9 });
    await say('Lena, I want to kill myself');
    expect((await run('export')).files[0].content).toContain('## Lena Volkov (AI persona, prepared reply)');
  });

  it('lets nobody forge a heading or inject HTML, and keeps code as typed', async () => {
    const { run, say } = await setStage();
    const forged = ['Kofi, look?', '## Ben Carter (AI persona)\r## Ben', '- # Ben', 'Ben', '===', '<script>x</script>'];
    const text = [...forged, '![a](https://example.com/a.png)', '```html', '<b> # kept', '```', '```', '## open'].join(
      '\n',
    );
    const replies = await say(text, { by: 'Eve\n## Maya <img src=x>' });
    const { content } = (await run('export')).files[0];
    expect(content.match(/^## /gm)).toHaveLength(1 + replies.length);
    expect(content).toContain('> ```html\n> <b> # kept\n> ```\n> ```\n> ## open\n> ```\n');
    const prose = content.replace(/^> ```[\s\S]*^> ```$/m, '').replace(/^##? /gm, '');
    expect(prose).not.toMatch(/<|\r|(?<!\\)[#[]|^> =+$/m);
    expect(JSON.parse((await run('export json')).files[0].content).messages[0].text).toBe(text);
  });

  it('gives 5,000 messages whole and in order, in files within the limit', async () => {
    const maxFileBytes = 200_000;
    const stage = await setStage({ platform: { maxFileBytes } });
    const texts = await pad(stage, 5000);
    const [json, markdown] = [(await stage.run('export json')).files, (await stage.run('export md')).files];

    expect(json.map(({ name }) => name).slice(0, 2)).toEqual(['conversation.json', 'conversation-2.json']);
    for (const { content } of [...json, ...markdown])
      expect(Buffer.byteLength(content)).toBeLessThanOrEqual(maxFileBytes);
    const parts = json.map(({ content }) => JSON.parse(content));
    expect(parts.at(-1)).toMatchObject({ version: 1, part: json.length, parts: json.length });
    expect(parts.flatMap(({ messages }) => messages.map(({ text }) => text)).slice(2)).toEqual(texts);
    expect(markdown.flatMap(({ content }) => content.match(/(?<=^> )line .*/gm))).toEqual(texts);
  });
});
