import { expect, it, vi } from 'vitest';
import { UnavailableError } from '../../src/domain/errors.js';
import { HOUR } from '../../src/domain/time.js';
import { review } from '../../src/features/learning/review.js';
import { study } from '../../src/features/learning/study.js';
import { BANTER, type Classroom, SPACE } from './support.js';

/** What must hold on either store, however jobs are delivered. */
export function itLearnsOnce(open: () => Promise<Classroom>) {
  const counted = async ({ days }: Classroom) =>
    (await days()).flatMap(({ arms }) => Object.values(arms)).reduce((total, { count }) => total + count, 0);

  it('analyses two conversations of a channel once each, though a job is delivered twice at once', async () => {
    const room = await open();
    await room.converse(BANTER, { rating: 4 });
    room.clock.time += HOUR;
    await room.converse(BANTER, { rating: 2 });
    const ids = await room.store.conversations.distinct('id', { space: SPACE });
    await Promise.all([...ids, ...ids].map((id) => study(room.core, id)));
    for (const id of ids) await study(room.core, id);

    expect((await room.experiences()).map(({ rating }) => rating).sort()).toEqual([2, 4]);
    expect(await counted(room)).toBe(2);
  });

  it('counts once when it is cut off between its writes', async () => {
    const room = await open();
    await room.converse(BANTER, { rating: 4 });
    vi.spyOn(room.store.experiences, 'update').mockRejectedValueOnce(new UnavailableError('Down.'));
    await expect(room.learn()).rejects.toThrow('Down.');
    await room.learn();
    expect(await counted(room)).toBe(1);
    expect(await room.store.conversations.count({ learningDue: { gt: '' } })).toBe(0);
  });

  it('makes one archetype when two workers discover it at once', async () => {
    const room = await open();
    for (const by of ['Ana', 'Bo', 'Cy']) await room.converse(BANTER, { by });
    for (const id of await room.store.conversations.distinct('id', { space: SPACE })) await study(room.core, id);
    const scope = { space: SPACE, cast: 'friends' };
    await Promise.all([review(room.core, scope), review(room.core, scope)]);

    const archetypes = await room.store.archetypes.find(scope);
    expect(archetypes).toMatchObject([{ origin: 'learned', evidence: { conversations: 3, people: 3 } }]);
    expect(await room.store.playbooks.count({ ...scope, archetype: archetypes[0]!.key })).toBe(1);
  });

  it('catches up on what ended while no worker ran', async () => {
    const room = await open();
    for (const by of ['Ana', 'Bo', 'Cy']) await room.converse(BANTER, { by });
    expect(await room.experiences()).toEqual([]);
    room.app.work();
    await expect.poll(() => room.store.archetypes.count({ space: SPACE }), { timeout: 60_000 }).toBe(1);
    expect(await counted(room)).toBe(3);
  });

  it.each(['forget confirm', 'reset'])('writes nothing back when /%s comes during the analysis', async (line) => {
    const room = await open();
    await room.converse(BANTER, { rating: 4 });
    const { put } = room.store.experiences;
    const writing = vi.spyOn(room.store.experiences, 'put').mockImplementationOnce(async (...rows) => {
      await room.command(line);
      await put(...rows);
    });
    await room.learn();
    expect(writing.mock.calls[0]).toHaveLength(1);
    expect(await room.experiences()).toEqual([]);
    expect(await counted(room)).toBe(0);
  });
}
