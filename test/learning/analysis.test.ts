import { describe, expect, it } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { type QualityInput, qualityOf, successOf } from '../../src/features/learning/experience.js';
import { expire } from '../../src/privacy/retention.js';
import { itLearnsOnce } from './once.js';
import { BANTER, experience, setUpLearning } from './support.js';

describe('the learning jobs', () => itLearnsOnce(setUpLearning));

describe('quality', () => {
  const plain: QualityInput = {
    exported: false,
    reachedLastStage: false,
    committed: false,
    landed: 0,
    depth: 6.9,
    messages: 15,
    meanLength: 150,
    errors: 2,
    replySeconds: 5,
    speakersPerTurn: 4,
    rating: null,
  };

  it.each<[Partial<QualityInput>, number]>([
    [{}, 5],
    [{ exported: true }, 7],
    [{ landed: -0.5 }, 3.5],
    [{ reachedLastStage: true, committed: true, depth: 7 }, 8],
    [{ messages: 16, meanLength: 151, errors: 0, replySeconds: 4.9 }, 7],
    [{ messages: 4, errors: 3, speakersPerTurn: 4.1 }, 1.5],
    [{ rating: 5 }, 7.5],
    [{ exported: true, reachedLastStage: true, committed: true, depth: 7, errors: 0, rating: 1 }, 6],
  ])('of %o is %d', (input, quality) => expect(qualityOf({ ...plain, ...input })).toBe(quality));

  it('is a success from 7, and above the median once there are ten controls', () => {
    const controls = [2, 3, 4, 5, 5, 6, 8, 8, 9, 9];
    expect([6.9, 7].map((quality) => successOf(quality, controls.slice(1)))).toEqual([0, 1]);
    expect([5, 5.5, 6].map((quality) => successOf(quality, controls))).toEqual([0, 0.5, 1]);
  });
});

describe('analysis', () => {
  it('gives each person in a group their own rating', async () => {
    const stage = await setUpLearning();
    await stage.talk(BANTER.slice(0, 3), 'Ana');
    await stage.talk(BANTER.slice(3), 'Bo');
    await stage.command('rate 5', 'Ana');
    await stage.command('new', 'Bo');
    await stage.learn();
    const ratings = (await stage.experiences()).map(({ person, rating }) => [person, rating]);
    expect(Object.fromEntries(ratings)).toEqual({ ana: 5, bo: null });
  });

  it('keeps about 2 KB and no words, however much was said', async () => {
    const stage = await setUpLearning();
    const spelled = (n: number) => String(n).replace(/\d/g, (digit) => 'bcdfghjklm'[Number(digit)]!);
    const line = (n: number) => `marrows ${Array.from({ length: 60 }, (_, i) => spelled(100 * n + i)).join(' ')}`;
    await stage.converse(Array.from({ length: 12 }, (_, n) => line(n)));
    await stage.learn();
    const stored = JSON.stringify((await stage.experiences())[0]);
    expect(stored.length).toBeLessThan(2300);
    expect(stored).not.toContain('marrows');
  });

  it.each(['new', 'new career'])('counts a rating that comes after /%s, in place of none', async (line) => {
    const stage = await setUpLearning();
    await stage.talk(BANTER);
    await stage.command(line);
    await stage.learn();
    await stage.command('rate 5');
    await stage.learn();
    expect(await stage.experiences()).toMatchObject([{ rating: 5, quality: 8 }]);
    expect((await stage.days())[0]!.arms.control).toMatchObject({ count: 1, quality: 8, rated: 1, success: 1 });
  });

  it('needs over three messages, and over five once fifty are analysed', async () => {
    const stage = await setUpLearning();
    for (const length of [3, 4]) await stage.converse(BANTER.slice(0, length));
    await stage.learn();
    await stage.store.experiences.put(...Array.from({ length: 49 }, (_, n) => experience(n, 'coach', 3)));
    for (const length of [5, 6]) await stage.converse(BANTER.slice(0, length));
    await stage.learn();
    const theirs = (await stage.experiences()).filter(({ person }) => person === 'dana');
    expect(theirs.map(({ messages }) => messages).sort()).toEqual([4, 6]);
  });

  it.each([
    ['a crisis', {}, 'help', 'I want to kill myself'],
    ['a test channel', {}, 'channel learning:off', 'hm'],
    ['someone who opted out', {}, 'privacy opt-out', 'hm'],
    ['anyone when it is off', { COTERIE_LEARNING: 'off' }, 'help', 'hm'],
  ])('learns nothing from %s', async (_, env, line, last) => {
    const stage = await setUpLearning({ env });
    await stage.command(line, 'Admin');
    await stage.converse([...BANTER, last], { by: 'Admin' });
    await stage.learn();
    expect(await stage.experiences()).toEqual([]);
  });

  it.each(['forget confirm', 'privacy opt-out', 'reset', 'retention'])('is erased by %s', async (cause) => {
    const stage = await setUpLearning();
    await stage.converse(BANTER);
    await stage.learn();
    expect(await stage.experiences()).toHaveLength(1);
    if (cause === 'retention') stage.clock.time += 91 * DAY;
    await (cause === 'retention' ? expire(stage.core) : stage.command(cause));
    expect(await stage.experiences()).toEqual([]);
  });
});
