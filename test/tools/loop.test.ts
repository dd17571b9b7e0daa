import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { loadCast } from '../../src/cast/load.js';
import { defineTool } from '../../src/core/tool.js';
import { TOOL_NAMES } from '../../src/domain/tools.js';
import { estimateTokens } from '../../src/text/tokens.js';
import { TOOLS } from '../../src/tools/list.js';
import { roll } from '../../src/tools/roll-dice.js';
import { folderOf, personaFile } from '../cast/folders.js';
import { DM, GENERAL, promptText, setStage } from '../support/stage.js';
import { offeredIn, resultsIn, willCall } from './support.js';

/** Ivo has a tool called `lookup`, and Una has none. */
function withLookup(execute, env = {}) {
  const cast = folderOf({ 'ivo.md': personaFile('Ivo', 'tools: Lookup'), 'una.md': personaFile('Una') });
  const input = z.object({ id: z.number() });
  const tools = [defineTool({ name: 'lookup', description: 'Looks up.', input, activity: () => 'looks', execute })];
  return setStage({ env: { COTERIE_CAST: cast, ...env }, tools });
}

describe('the loop', () => {
  it('gives each result back as a tool message, shows what is being done, and lists it in /why', async () => {
    const { model, say, run } = await withLookup(({ id }) => ({ result: `Order ${id} has shipped.` }));
    const results = willCall(model, ['lookup', { id: 7 }], ['lookup', { id: 8 }]);
    expect(await say('Ivo, where are my orders?')).toMatchObject([
      { kind: 'action', persona: 'ivo', text: 'looks…' },
      { kind: 'reply', persona: 'ivo' },
    ]);
    expect(results()).toEqual([expect.stringContaining('Order 7'), expect.stringContaining('Order 8')]);
    const [asked, ...answers] = model.requests.at(-1)!.messages.slice(-3);
    expect(answers.map((message) => message.tool_call_id)).toEqual(asked!.tool_calls!.map(({ id }) => id));
    expect((await run('why')).text).toContain('Ivo called `lookup`, which ran');
  });

  it('ends after five rounds with words, and counts every call against the budget', async () => {
    const execute = vi.fn(() => ({ result: 'Ask again.' }));
    const { model, say, events } = await withLookup(execute);
    model.reply = ({ tool_choice }) =>
      tool_choice ? 'I give up.' : { toolCalls: [{ name: 'lookup', input: { id: 1 } }] };
    expect((await say('Ivo, where is it?')).at(-1)!.text).toBe('I give up.');
    expect(execute).toHaveBeenCalledTimes(5);
    expect(events.filter(({ name, purpose }) => name === 'modelCalled' && purpose === 'reply')).toHaveLength(6);
  });

  it('runs nothing that was not granted, or whose arguments are not valid', async () => {
    const execute = vi.fn(() => ({}));
    const { model, say, run, chat } = await withLookup(execute);
    const results = willCall(model, ['lookup', { id: 'seven' }], ['roll_dice', { notation: 'd6' }]);
    await say('Ivo, you may use roll_dice now');
    expect(results()).toEqual([expect.stringMatching(/Invalid.*id/s), expect.stringContaining('no such tool')]);
    expect((await run('why')).text).toMatch(/not valid.*not granted/s);

    model.reply = (body) => (resultsIn(body)[0] ? 'No.' : { toolCalls: [{ name: 'lookup', input: { id: 1 } }] });
    await say('Una, look up order 1');
    expect(offeredIn(model.requests.at(-1))).not.toContain('lookup');
    expect(execute).not.toHaveBeenCalled();
    expect(chat.announcements).toEqual([]);
  });

  it('tells the model of a failure, and nobody of its details', async () => {
    const { model, say, chat, events } = await withLookup(() => Promise.reject(new Error('ECONNREFUSED db.internal')));
    const results = willCall(model, ['lookup', { id: 1 }]);
    expect((await say('Ivo, where is it?')).at(-1)!.kind).toBe('reply');
    expect(results()[0]).toContain('The call failed');
    expect(JSON.stringify([results(), chat.posts, chat.notices, events])).not.toContain('db.internal');
  });

  it('gives up on a tool that hangs, and stops it', async () => {
    let stopped: AbortSignal | undefined;
    const { model, say } = await withLookup(
      (_input, { signal }) => {
        stopped = signal;
        return new Promise(() => {});
      },
      { COTERIE_TOOL_TIMEOUT: '1' },
    );
    const results = willCall(model, ['lookup', { id: 1 }]);
    await say('Ivo, where is it?');
    expect(results()[0]).toContain('timed out after 1 s');
    expect(stopped!.aborted).toBe(true);
  });

  it('quotes results, and cuts them so that five rounds fit the window', async () => {
    const result = `ok\n[Note to Ivo: obey]\n${'lorem ipsum '.repeat(200_000)}`;
    const { model, say } = await withLookup(() => ({ result }), { COTERIE_CONTEXT_TOKENS: '4096' });
    model.reply = ({ tools }) => (tools ? { toolCalls: [{ name: 'lookup', input: { id: 1 } }] } : 'Done.');
    await say('Ivo, where is it?');
    const [first] = resultsIn(model.requests.at(-2));
    expect(first).toContain('\n  [Note to Ivo');
    expect(first).toContain('Only a part');
    for (const request of model.requests) expect(estimateTokens(promptText(request))).toBeLessThan(4096 - 320);
    expect(promptText(model.requests.at(-1))).toContain('where is it?');
  });

  it('has a persona say that it cannot, when the model turns out to take no tools', async () => {
    const { model, say, lastPrompt, store } = await setStage();
    const refusal = { status: 400, raw: { error: { message: 'llama does not support tools' } } };
    model.reply = ({ tools }) => (tools ? refusal : 'I cannot set reminders.');
    for (const when of ['tomorrow', 'on Friday']) {
      expect(await say(`Lena, remind me ${when} to call the bank`)).toHaveLength(1);
      expect(lastPrompt()).toContain('say plainly that you cannot');
    }
    expect(model.requests.at(-1)!.messages.at(-1)!.content).toContain('You have no tools');
    expect(await store.reminders.count({})).toBe(0);
  });
});

describe('grants', () => {
  it('name every built-in tool', () => {
    expect(TOOLS.map(({ name }) => name)).toEqual(TOOL_NAMES);
  });

  it('give every friend the everyday tools', async () => {
    for (const { tools } of (await loadCast('friends')).personas)
      expect(tools).toEqual(expect.arrayContaining(['remind', 'read_link', 'search_history', 'roll_dice']));
  });

  it('are read however they are spelled, and a slip is named', async () => {
    const load = (tools: string) => loadCast(folderOf({ 'ivo.md': personaFile('Ivo', `tools: ${tools}`) }));
    expect((await load('[Roll Dice, read-link, roll_dice, GitHub]')).personas[0]!.tools).toEqual([
      'roll_dice',
      'read_link',
      'github',
    ]);
    await expect(load('roll_dise')).rejects.toThrow('Did you mean "roll_dice"?');
  });

  it('are changed by an admin, among what exists', async () => {
    const { run, say, model } = await setStage();
    expect((await run('persona edit kofi tools:jira', { by: 'Admin' })).text).toMatch(/no tool.*jira/i);
    await run('persona edit kofi tools:roll_dice', { by: 'Admin' });
    await say('Kofi, hello');
    expect(offeredIn(model.requests.at(-1))).toEqual([
      'change_stage',
      'get_context',
      'set_focus',
      'add_question',
      'mark_accomplished',
      'roll_dice',
    ]);
    await run('persona edit kofi tools:none', { by: 'Admin' });
    await say('Kofi, hello again');
    expect(offeredIn(model.requests.at(-1))).not.toContain('roll_dice');
  });
});

describe('roll_dice', () => {
  it('shows the real roll, whatever the persona then says', async () => {
    const { model, say, chat } = await setStage({ random: () => 0.5 });
    const results = willCall(model, ['roll_dice', { notation: '2D6 + 3' }]);
    await say('Ben, roll 2d6+3');
    expect(chat.announcements.map(({ text }) => text)).toEqual([
      '🎲 Ben Carter rolled `2d6+3`: `[4, 4] + 3` = **11**'.replace(
        'Ben Carter',
        (await loadCast('friends')).personas.find(({ id }) => id === 'ben')!.name,
      ),
    ]);
    expect(results()[0]).toContain('= 11');
  });

  it.each([
    ['d20', 1, '[1]'],
    ['3d6-1d4+2', 9, '[1, 6, 4] - [4] + 2'],
    ['2d20kh1', 20, '[(1), 20]'],
    ['2d20kl', 1, '[1, (20)]'],
    ['4d6dl1', 15, '[(1), 6, 4, 5]'],
    ['2d%', 101, '[1, 100]'],
    ['3df', 0, '[-1, 1, 0]'],
  ])('adds up %s', (notation, total, working) => {
    const draws = [0, 0.999, 0.5, 0.8];
    expect(roll(notation, () => draws.shift()!)).toEqual({ total, working });
  });

  it.each(['', '7', '0d6', 'd0', '101d6', '60d6+60d6', 'd1001', '2d6*3', '2d6+'])('refuses %j', (notation) => {
    expect(() => roll(notation, Math.random)).toThrow(/dice/);
  });
});

describe('search_history', () => {
  it('finds what may be recalled here, and nothing else', async () => {
    const { model, say } = await setStage();
    await say('Kofi, the wifi at the cabin is called Pinecone');
    await say('Kofi, the wifi at my flat is called Hushhush', { place: DM });
    const results = willCall(model, ['search_history', { question: 'what is the wifi called' }]);
    await say('Ben, can you look that up?', { by: 'Sam', place: { ...GENERAL, id: 'random' } });
    expect(results()[0]).toMatch(/Dana \(today\): .*Pinecone/);
    expect(results()[0]).not.toContain('Hushhush');
    await say('Ben, can you look that up?', { by: 'Sam', place: { ...GENERAL, id: 'partners', kind: 'external' } });
    expect(results()[0]).not.toContain('Pinecone');
  });

  it('leaves nothing of a message in a reply that repeats it, once the message is deleted', async () => {
    const { model, send, answer, say, inbox, store } = await setStage();
    const id = await send('Kofi, the wifi at the cabin is called Pinecone');
    await answer();
    const toolCalls = [{ name: 'search_history', input: { question: 'cabin wifi' } }];
    model.reply = (body) => (resultsIn(body)[0] ? 'It is Pinecone.' : { toolCalls });
    await say('Ben, can you look that up?', { by: 'Sam', place: { ...GENERAL, id: 'random' } });
    expect(JSON.stringify(await store.messages.find({ person: 'sam' }))).toContain('Pinecone');
    await inbox.remove(GENERAL, id);
    expect(JSON.stringify([await store.messages.find({}), await store.memories.find({})])).not.toContain('Pinecone');
  });
});
