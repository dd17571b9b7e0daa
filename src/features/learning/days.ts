import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { dayOf } from '../../domain/time.js';
import type { Store } from '../../store/store.js';
import { rounded } from './numbers.js';
import { type Experience, knowledgeId, LearningDay, Totals } from './schemas.js';

const MARKS_KEPT = 50;

type Share = NonNullable<Experience['tallied']>;

function withShare(totals: Totals, share: Share | null, sign: 1 | -1): Totals {
  if (!share) return totals;
  const plus = (total: number, amount: number): number => rounded(total + sign * amount, 4);
  return {
    count: plus(totals.count, 1),
    quality: plus(totals.quality, share.quality),
    qualitySquared: plus(totals.qualitySquared, share.quality ** 2),
    success: plus(totals.success, share.success),
    rated: plus(totals.rated, Number(share.rating !== null)),
    rating: plus(totals.rating, share.rating ?? 0),
  };
}

/** Puts an experience into its day's sums, in place of what they held of it. Safe to repeat, and to race. */
export async function tallyDay(store: Store, experience: Experience): Promise<void> {
  const { space, cast, arm, playbook, quality, success, rating, tallied } = experience;
  const share = { quality, success, rating };
  if (isDeepStrictEqual(share, tallied)) return;
  const day = dayOf(experience.at);
  const id = knowledgeId({ space, cast }, day);
  const change = JSON.stringify([experience.id, experience.storedAt, tallied, share]);
  const mark = createHash('sha256').update(change).digest('base64url').slice(0, 8);
  const revise = (totals: Totals): Totals => withShare(withShare(totals, tallied, -1), share, 1);

  await store.learningDays.insert(LearningDay.parse({ id, space, cast, day }));
  for (;;) {
    const row = await store.learningDays.get(id);
    if (!row || row.added.includes(mark)) break;
    const others = row.playbooks.filter(({ key }) => key !== playbook);
    const own = row.playbooks.find(({ key }) => key === playbook) ?? Totals.parse({});
    const changes = {
      arms: { ...row.arms, [arm]: revise(row.arms[arm]) },
      playbooks: playbook ? [...others, { ...revise(own), key: playbook }] : others,
      added: [...row.added, mark].slice(-MARKS_KEPT),
      revision: row.revision + 1,
    };
    if (await store.learningDays.update({ id, revision: row.revision }, changes)) break;
  }
  await store.experiences.update({ id: experience.id }, { tallied: share });
}
