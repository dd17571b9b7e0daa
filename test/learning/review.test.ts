import { describe, expect, it } from 'vitest';
import { packWriting, type Writing, withMessage } from '../../src/features/learning/archetypes/writing.js';
import { normal, pick, seeded, shuffled } from '../../src/features/learning/math.js';
import { oddsOfBetter } from '../../src/features/learning/odds.js';
import { changeArchetype } from '../../src/features/learning/records.js';
import { review } from '../../src/features/learning/review.js';
import type { Experience } from '../../src/features/learning/schemas.js';
import { adminWrites, BANTER, experience, FORMAL, type LearningStage, SPACE, setUpLearning } from './support.js';

const SCOPE = { space: SPACE, cast: 'friends' };
const GENERAL = 'anyone-in-general';
const ROLES = ['visionary', 'pragmatist', 'skeptic', 'coach', 'guru'];
const TRIAL = { arm: 'trial', playbook: GENERAL } as const;

async function reviewWith(stage: LearningStage, experiences: Experience[], key = GENERAL) {
  await stage.store.experiences.put(...experiences);
  await review(stage.core, SCOPE);
  return (await stage.playbooks()).find((playbook) => playbook.key === key)!;
}

const times = (count: number, make: (n: number) => Experience) => Array.from({ length: count }, (_, n) => make(n));
/** Every role in turn on ordinary routing, for people who like one and dislike another. */
const survey = (from: number, liked: string, disliked: string, more: Partial<Experience> = {}) =>
  times(40, (n) => {
    const role = ROLES[n % 5]!;
    return experience(from + n, role, role === liked ? 5 : role === disliked ? 1 : 3, more);
  });
const trials = (from: number, count: number, rating: number, more: Partial<Experience> = {}) =>
  times(count, (n) => experience(from + n, 'guru', rating, { ...TRIAL, ...more }));

/** As if they had all happened over the same weeks. */
const mingled = (experiences: Experience[]) =>
  shuffled(experiences, seeded(1)).map((one, n) => ({ ...one, storedAt: experience(n, '', 0).storedAt }));

describe('playbooks', () => {
  it('learns whom to favour and avoid, and forgets it when preferences flip', async () => {
    const stage = await setUpLearning();
    const before = await reviewWith(stage, survey(0, 'guru', 'coach'));
    expect(before).toMatchObject({ steps: Array(12).fill({ roles: ['guru'] }), avoidRoles: ['coach'] });
    const after = await reviewWith(stage, survey(100, 'coach', 'guru').slice(0, 15));
    expect(after).toMatchObject({ steps: Array(12).fill({ roles: ['coach'] }), avoidRoles: ['guru'], version: 2 });
  });

  it('learns an order, where that is what people mind', async () => {
    const wanted = ['guru', 'pragmatist', 'coach'];
    const random = seeded(1);
    const heard = times(60, (n) => {
      const order = Array.from({ length: 6 }, () => pick(ROLES, random)!);
      const one = experience(n, '', 2 + wanted.filter((role, turn) => order[turn] === role).length);
      return { ...one, turns: one.turns.map((turn, index) => ({ ...turn, roles: [order[index]!] })) };
    });
    const { steps } = await reviewWith(await setUpLearning(), heard);
    expect(steps.slice(0, 3).flatMap(({ roles }) => roles)).toEqual(wanted);
  });

  it("heeds a starter's warnings in trials, and then brings in a sharp voice by degrees", async () => {
    const stage = await setUpLearning();
    const archetype = 'anxious-planner';
    const others = ROLES.filter((role) => role !== 'skeptic');
    async function triedAfter(more: Experience[]) {
      const { trials, avoid } = await reviewWith(stage, more, `${archetype}-in-general`);
      expect(avoid).toContain('challenging them early');
      const plans = trials.map((plan) => plan?.steps ?? []);
      const turns = Math.max(...plans.map((steps) => steps.filter(({ roles }) => roles[0] === 'skeptic').length));
      return { turns, tones: plans.flat().map(({ tone }) => tone) };
    }
    const theirs = (from: number, count: number) =>
      times(count, (n) => experience(from + n, others[n % 4]!, 2, { archetype }));
    // Everyone else loves the skeptic, so nothing but the warning keeps him out.
    const early = await triedAfter([...survey(0, 'skeptic', ''), ...theirs(50, 12)]);
    expect(early).toEqual({ turns: 0, tones: expect.not.arrayContaining(['challenging']) });
    expect((await triedAfter(theirs(70, 4))).turns).toBe(2);
    expect((await triedAfter([experience(80, 'skeptic', 5, { archetype })])).turns).toBe(4);
  });

  it('keeps only its latest drafts in the history', async () => {
    const stage = await setUpLearning();
    for (const role of [...ROLES, 'coach']) {
      await stage.store.experiences.delete({ space: SPACE });
      await reviewWith(stage, survey(0, role, ''));
    }
    expect((await stage.store.playbookVersions.distinct('version', SCOPE)).sort()).toEqual([3, 4, 5, 6]);
  });

  it('learns from how people behave when nobody rates', async () => {
    const unrated = survey(0, 'guru', 'coach').map((one) => ({
      ...one,
      engagement: (one.rating! - 1) / 4,
      rated: false,
      rating: null,
    }));
    expect((await reviewWith(await setUpLearning(), unrated)).steps[0]!.roles).toEqual(['guru']);
  });

  it('promotes by the table, and demotes what stops working', async () => {
    const stage = await setUpLearning();
    const stages = [
      [...survey(0, 'guru', 'coach'), ...trials(50, 9, 5)],
      trials(60, 6, 5),
      trials(70, 5, 5),
      trials(80, 12, 1),
    ];
    const maturities = [];
    for (const more of stages) maturities.push((await reviewWith(stage, more)).maturity);
    expect(maturities).toEqual(['experimental', 'validated', 'proven', 'experimental']);
  });

  it('does not promote for people who rate everything highly', async () => {
    const controls = times(20, (n) => experience(n, ROLES[n % 5]!, 5));
    const playbook = await reviewWith(await setUpLearning(), [...controls, ...trials(50, 30, 5)]);
    expect(playbook).toMatchObject({ maturity: 'experimental', successRate: 1 });
  });

  it("does not promote on one person's word", async () => {
    const honest = [...survey(0, '', ''), ...trials(50, 12, 3, { success: 0.5 })];
    const playbook = await reviewWith(
      await setUpLearning(),
      mingled([...honest, ...trials(70, 40, 5, { person: 'loud' })]),
    );
    expect(playbook).toMatchObject({ maturity: 'experimental', uses: 52, successRate: 0.75 });
  });

  it('is seldom fooled by chance, though it looks after every conversation', () => {
    const random = seeded(1);
    const fooled = Array.from({ length: 300 }, () => {
      const [these, those]: [number[], number[]] = [[], []];
      return Array.from({ length: 200 }).some(() => {
        (random() < 0.2 ? those : these).push(normal(random));
        return oddsOfBetter(these, those) >= 20;
      });
    });
    expect(fooled.filter(Boolean).length / fooled.length).toBeLessThanOrEqual(0.05);
  });

  it.each([{}, { origin: 'learned', pinned: true }])("never overwrites an admin's change: %o", async (change) => {
    const stage = await setUpLearning();
    await reviewWith(stage, survey(0, 'guru', 'coach'));
    const written = await adminWrites(stage, GENERAL, change);
    const after = await reviewWith(stage, survey(100, 'coach', 'guru'));
    expect(after).toMatchObject({ steps: written!.steps, version: written!.version });
  });

  it('demotes a starter that does worse than ordinary routing', async () => {
    const archetype = 'impulsive-doer';
    const guided = trials(50, 12, 1, { archetype, playbook: archetype, arm: 'playbook' });
    const starter = await reviewWith(
      await setUpLearning(),
      mingled([...survey(0, '', '', { archetype }), ...guided]),
      archetype,
    );
    expect(starter).toMatchObject({ origin: 'starter', demoted: true, version: 0 });
  });
});

describe('archetypes', () => {
  const writingOf = ({ core }: LearningStage, lines: string[]) =>
    packWriting(lines.reduce<Writing>((all, line) => withMessage(all, line, core.casts.original(null)), []));
  const people = (stage: LearningStage, from: number, lines: string[], count = 12, person?: (n: number) => string) =>
    times(count, (n) => {
      const writing = writingOf(stage, lines.toSpliced(n % lines.length, 1));
      return experience(from + n, 'coach', 3, { writing, ...(person && { person: person(n) }) });
    });

  it('is none if everyone writes so, or if the same people go in and out of it, and then one lapses', async () => {
    const stage = await setUpLearning();
    const statesAfter = async (...groups: Experience[][]) => {
      await stage.store.experiences.delete({ space: SPACE });
      await reviewWith(stage, groups.flat());
      return (await stage.store.archetypes.find(SCOPE)).map(({ state }) => state);
    };
    const mixed = [people(stage, 0, BANTER, 12, (n) => `p${n % 6}`), people(stage, 20, FORMAL, 12, (n) => `p${n % 6}`)];
    const apart = [mixed[0]!, people(stage, 20, FORMAL, 12, (n) => `q${n % 6}`)];
    expect(await statesAfter(people(stage, 0, BANTER))).toEqual([]);
    expect(await statesAfter(...mixed)).toEqual([]);
    expect(await statesAfter(...apart)).toEqual(['active', 'active']);
    expect(await statesAfter(...mixed)).toEqual(['lapsed', 'lapsed']);
    expect((await stage.command('archetypes', 'Admin')).text).not.toContain('learned');
    expect(await statesAfter(...apart)).toEqual(['active', 'active']);
  });

  it('must hold on each half of the data, is named for habits, and is then matched live', async () => {
    const stage = await setUpLearning();
    await reviewWith(stage, [...people(stage, 0, BANTER), ...people(stage, 20, FORMAL, 4)]);
    const found = await stage.store.archetypes.find(SCOPE);
    expect(found).toMatchObject([{ signs: expect.arrayContaining(['jokes']) }]);
    const matches = async (lines: string[], by: string) =>
      (await stage.talk(lines, by)).map((one) => one.guidance?.archetype);
    expect(await matches(BANTER.slice(0, 3), 'Ana')).toEqual([null, null, found[0]!.key]);
    expect(await matches(FORMAL, 'Bo')).toEqual(FORMAL.map(() => null));
  });

  it('merges two that have converged, and keeps a name that an admin gave', async () => {
    const stage = await setUpLearning();
    await reviewWith(stage, [...people(stage, 0, BANTER), ...people(stage, 20, FORMAL)]);
    const [jokers, formal] = await stage.store.archetypes.find(SCOPE);
    await changeArchetype(stage.core, jokers!, { name: 'Ours', namedByAdmin: true });
    await changeArchetype(stage.core, formal!, {
      profile: jokers!.profile,
      evidence: { ...formal!.evidence, conversations: 3 },
    });
    await stage.store.experiences.delete({ space: SPACE });
    const [theirs, others] = jokers!.signs.includes('jokes') ? [BANTER, FORMAL] : [FORMAL, BANTER];
    await reviewWith(stage, [...people(stage, 0, theirs), ...people(stage, 20, others, 3)]);
    expect(await stage.store.archetypes.get(jokers!.id)).toMatchObject({ name: 'Ours', state: 'active' });
    expect(await stage.store.archetypes.get(formal!.id)).toMatchObject({ state: 'merged', mergedInto: jokers!.key });
  });

  it('reads no name, subject, diagnosis or faith as a way of writing', async () => {
    const stage = await setUpLearning();
    const plain = writingOf(stage, ['Well, there is always my to mention at again']);
    expect(writingOf(stage, ['Well, there is always my adhd muslim boss to mention at Larkfield again'])).toBe(plain);
  });
});
