import { expect, it, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { HOUR } from '../../src/domain/time.js';
import { analyseConversation } from '../../src/features/learning/analysis.js';
import { packWriting, type Writing, withMessage } from '../../src/features/learning/archetypes/writing.js';
import { review } from '../../src/features/learning/review.js';
import { BANTER, experience, FORMAL, type LearningStage, SPACE } from './support.js';

/** What must hold on either store, however jobs are delivered. */
export function itLearnsOnce(open: () => Promise<LearningStage>) {
  const counted = async ({ days }: LearningStage) =>
    (await days()).flatMap(({ arms }) => Object.values(arms)).reduce((total, { count }) => total + count, 0);

  it('analyses two conversations of a channel once each, though a job is delivered twice at once', async () => {
    const stage = await open();
    await stage.converse(BANTER, { rating: 4 });
    stage.clock.time += HOUR;
    await stage.converse(BANTER, { rating: 2 });
    const ids = await stage.store.conversations.distinct('id', { space: SPACE });
    await Promise.all([...ids, ...ids].map((id) => analyseConversation(stage.core, id)));
    for (const id of ids) await analyseConversation(stage.core, id);

    expect((await stage.experiences()).map(({ rating }) => rating).sort()).toEqual([2, 4]);
    expect(await counted(stage)).toBe(2);
  });

  it('counts once when it is cut off between its writes', async () => {
    const stage = await open();
    await stage.converse(BANTER, { rating: 4 });
    vi.spyOn(stage.store.experiences, 'update').mockRejectedValueOnce(new UnavailableError('Down.'));
    await expect(stage.learn()).rejects.toThrow('Down.');
    await stage.learn();
    expect(await counted(stage)).toBe(1);
    expect(await stage.store.conversations.count({ learningDue: { gt: '' } })).toBe(0);
  });

  it('makes one archetype when two workers discover it at once', async () => {
    const stage = await open();
    const cast = stage.core.casts.original(null);
    const writing = (lines: string[]) =>
      packWriting(lines.reduce<Writing>((all, line) => withMessage(all, line, cast), []));
    for (let n = 0; n < 15; n++)
      await stage.store.experiences.put(experience(n, 'coach', 3, { writing: writing(n < 12 ? BANTER : FORMAL) }));
    const scope = { space: SPACE, cast: 'friends' };
    await Promise.all([review(stage.core, scope), review(stage.core, scope)]);

    const archetypes = await stage.store.archetypes.find(scope);
    expect(archetypes).toMatchObject([{ origin: 'learned', evidence: { conversations: 12, people: 12 } }]);
    expect(await stage.store.playbooks.count({ ...scope, archetype: archetypes[0]!.key })).toBe(1);
  });

  it('catches up on what ended while no worker ran', async () => {
    const stage = await open();
    for (const by of ['Ana', 'Bo', 'Cy']) await stage.converse(BANTER, { by });
    expect(await stage.experiences()).toEqual([]);
    stage.app.work();
    await expect.poll(() => counted(stage), { timeout: 60_000 }).toBe(3);
    expect(await stage.experiences()).toHaveLength(3);
  });

  it.each(['forget confirm', 'reset'])('writes nothing back when /%s comes during the analysis', async (line) => {
    const stage = await open();
    await stage.converse(BANTER, { rating: 4 });
    const { put } = stage.store.experiences;
    const writing = vi.spyOn(stage.store.experiences, 'put').mockImplementationOnce(async (...rows) => {
      await stage.command(line);
      await put(...rows);
    });
    await stage.learn();
    expect(writing.mock.calls[0]).toHaveLength(1);
    expect(await stage.experiences()).toEqual([]);
    expect(await counted(stage)).toBe(0);
  });
}
