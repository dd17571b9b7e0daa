import { expect, it } from 'vitest';
import { DAY, dayOf } from '../../src/domain/time.js';
import { spaceStats } from '../../src/features/learning/admin/stats.js';
import { sum } from '../../src/features/learning/math.js';
import { LearningDay } from '../../src/features/learning/schemas.js';
import { SPACE, setUp } from './support.js';

function totals(qualities: number[]) {
  const [quality, qualitySquared] = [sum(qualities), sum(qualities.map((value) => value ** 2))];
  return { count: qualities.length, quality, qualitySquared, success: qualities.filter((value) => value >= 7).length };
}

function day(ago: number, control: number[], playbook: number[], cast = 'friends') {
  const date = dayOf(Date.now() - ago * DAY);
  const arms = { control: totals(control), trial: {}, playbook: totals(playbook) };
  const playbooks = [{ key: 'impulsive-doer', ...totals(playbook) }];
  return LearningDay.parse({ id: `${cast}/${date}`, space: SPACE, cast, day: date, arms, playbooks });
}

it("adds up the cast's recent days, with t, Wilson and Welch intervals", async () => {
  const { store, scope, admin } = await setUp();
  await store.learningDays.put(
    day(0, [2, 3], [8, 9, 10]),
    day(3, [4, 5, 6], [7, 8, 9]),
    day(40, [10], [0]),
    day(1, [10], [0], 'academy'),
  );
  const { arms, gain, playbooks, daily } = await spaceStats(scope);
  // 2 to 6 have a standard error of 0.707, and t is 2.776 at four degrees of freedom.
  expect(arms.control.quality).toEqual({ mean: 4, low: expect.closeTo(2.04, 1), high: expect.closeTo(5.96, 1) });
  expect(arms.control.success).toEqual({ mean: 0, low: expect.closeTo(0), high: expect.closeTo(0.43) });
  expect(gain).toEqual({ mean: 4.5, low: expect.closeTo(2.21, 1), high: expect.closeTo(6.79, 1) });
  expect(playbooks).toMatchObject([{ key: 'impulsive-doer', outcomes: 6, gain }]);
  expect(daily).toHaveLength(2);
  expect(await admin('stats')).toMatch(/Playbooks do better.*Ordinary routing: 5 outcomes.*success 0% \(0% to 43%\)/s);
});

it('claims nothing from a few outcomes', async () => {
  const { store, admin } = await setUp();
  expect(await admin('stats')).toContain('No conversation has been analysed');
  await store.learningDays.put(day(0, [2, 2], [9, 9]));
  expect(await admin('stats')).toMatch(/too early.*quality 9.0 \(0.0 to 10.0\)/s);
});
