import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { defineTool } from '../../src/core/tool.js';
import { UnavailableError } from '../../src/domain/errors.js';
import { HOUR } from '../../src/domain/time.js';
import { setStage, virtualClock } from '../support/stage.js';
import { willCall } from './support.js';

/** `store` gives the settings of an empty store. */
export function describeConfirming(store: () => Record<string, string>) {
  /** Dana has been asked whether Ben may deploy. */
  async function setUp(input = { to: 'staging' }) {
    const execute = vi.fn(async (_input: unknown) => ({ result: 'Deployed.' }));
    const deploy = { name: 'deploy', description: 'Deploys.', needsConfirmation: true };
    const tools = [defineTool({ ...deploy, input: z.object({ to: z.string() }), execute })];
    const clock = virtualClock();
    const stage = await setStage({ env: store(), tools, clock });
    await stage.run('persona edit ben tools:deploy', { by: 'Admin' });
    const results = willCall(stage.model, ['deploy', input]);
    await stage.say('Ben, ship it');
    clock.time += 1000;
    const question = stage.chat.announcements.at(-1)!;
    const [yes, no] = question.buttons!.map(({ line }) => line) as [string, string];
    return { ...stage, clock, execute, results, question: question.text, yes, no };
  }

  describe('a tool that changes something', () => {
    it('runs once, as shown, after the asker presses yes', async () => {
      const { execute, question, yes, run, results, chat } = await setUp();
      expect(question).toMatch(/Dana.*`deploy`.*"to": "staging"/s);
      expect((await run(yes, { by: 'Admin' })).text).toContain('Only the person who asked');
      expect(execute).not.toHaveBeenCalled();
      await run(yes);
      expect(results()).toEqual([expect.stringContaining('Deployed.')]);
      expect(chat.posts.at(-1)!.persona).toBe('ben');
      expect((await run(yes)).text).toContain('Nothing is waiting');
      await run('retry');
      expect(execute.mock.calls.map(([input]) => input)).toEqual([{ to: 'staging' }]);
    });

    it.each(['yes', 'Yes please!', 'ben, yes', 'sí'])(
      'runs when they type %j, and not when another does',
      async (text) => {
        const { execute, say, model } = await setUp();
        model.reply = () => 'Fine.';
        await say(text, { by: 'Sam' });
        expect(execute).not.toHaveBeenCalled();
        await say(text, { id: 'answer' });
        await say(text, { id: 'answer' });
        await say(text);
        expect(execute).toHaveBeenCalledOnce();
      },
    );

    it.each([['no', 'yes'], ['yes but to production'], ['yes?'], ['@sam lunch at one?', 'yes']])(
      'does not run after %j %j',
      async (...lines) => {
        const { execute, say, model } = await setUp();
        model.reply = () => 'Fine.';
        for (const line of lines) await say(line);
        expect(execute).not.toHaveBeenCalled();
      },
    );

    it('does not run after a no, too late, or once the grant is gone', async () => {
      const refused = await setUp();
      await refused.run(refused.no);
      expect(refused.results()[0]).toContain('They said no');
      const late = await setUp();
      late.clock.time += HOUR;
      await late.run(late.yes);
      const revoked = await setUp();
      await revoked.run('persona edit ben tools:remind', { by: 'Admin' });
      await revoked.run(revoked.yes);
      for (const { execute } of [refused, late, revoked]) expect(execute).not.toHaveBeenCalled();
    });

    it('is not run again when its turn is cut off and taken again', async () => {
      const { execute, say, answer, results, run, store } = await setUp();
      execute.mockImplementationOnce(async () => {
        vi.spyOn(store.confirmations, 'patch').mockRejectedValueOnce(new UnavailableError('The store is down.'));
        return { result: 'Deployed.' };
      });
      await expect(say('yes')).rejects.toThrow('The store is down.');
      await answer();
      expect(execute).toHaveBeenCalledOnce();
      expect(results()[0]).toContain('may or may not have happened');
      expect((await run('why')).text).toContain('was interrupted');
    });

    it('shows arguments that cannot hide or break out, and is erased with the person', async () => {
      const { question, run, store } = await setUp({ to: '```\u202egnigats\u{e0041}' });
      expect(question).toContain('"\\u0060\\u0060\\u0060\\u202egnigats\\udb40\\udc41"');
      await run('forget confirm');
      expect(await store.confirmations.count({})).toBe(0);
    });
  });
}
