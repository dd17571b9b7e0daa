import { describe, expect, it } from 'vitest';
import { DAY } from '../../src/domain/time.js';
import { type Marks, qualityOf, successOf } from '../../src/features/learning/quality.js';
import { expire } from '../../src/privacy/retention.js';
import { itLearnsOnce } from './once.js';
import { BANTER, experience, setClassroom } from './support.js';

describe('the learning jobs', () => itLearnsOnce(setClassroom));

describe('quality', () => {
  const plain: Marks = {
    exported: false,
    reachedLastStage: false,
    committed: false,
    depth: 6.9,
    messages: 15,
    meanLength: 150,
    errors: 2,
    replySeconds: 5,
    speakersPerTurn: 4,
    rating: null,
  };

  it.each<[Partial<Marks>, number]>([
    [{}, 5],
    [{ exported: true }, 7],
    [{ reachedLastStage: true, committed: true, depth: 7 }, 8],
    [{ messages: 16, meanLength: 151, errors: 0, replySeconds: 4.9 }, 7],
    [{ messages: 4, errors: 3, speakersPerTurn: 4.1 }, 1.5],
    [{ rating: 5 }, 7.5],
    [{ exported: true, reachedLastStage: true, committed: true, depth: 7, errors: 0, rating: 1 }, 6],
  ])('of %o is %d', (marks, quality) => expect(qualityOf({ ...plain, ...marks })).toBe(quality));

  it('is a success from 7, and above the median once there are ten controls', () => {
    const controls = [2, 3, 4, 5, 5, 6, 8, 8, 9, 9];
    expect([6.9, 7].map((quality) => successOf(quality, controls.slice(1)))).toEqual([0, 1]);
    expect([5, 5.5, 6].map((quality) => successOf(quality, controls))).toEqual([0, 0.5, 1]);
  });
});

describe('analysis', () => {
  it('judges each decision by the next three messages', async () => {
    const room = await setClassroom();
    const long = `The garden ${'has been growing in every direction '.repeat(3)}since spring`;
    await room.converse([BANTER[0]!, long, BANTER[1]!, 'hm', 'ok', 'sure']);
    await room.learn();
    const [found] = await room.experiences();
    expect(found!.turns.map(({ verdict }) => verdict)).toEqual(['good', 'neutral', 'bad', 'bad', 'bad', 'neutral']);
    expect(found).toMatchObject({ result: 'exit', messages: 6, errors: 0, rated: false, arm: 'control' });
  });

  it('gives each person in a group their own rating', async () => {
    const room = await setClassroom();
    await room.talk(BANTER.slice(0, 3), 'Ana');
    await room.talk(BANTER.slice(3), 'Bo');
    await room.command('rate 5', 'Ana');
    await room.command('new', 'Bo');
    await room.learn();
    const ratings = (await room.experiences()).map(({ person, rating }) => [person, rating]);
    expect(Object.fromEntries(ratings)).toEqual({ ana: 5, bo: null });
  });

  it('keeps about 2 KB and no words, however much was said', async () => {
    const room = await setClassroom();
    const spelled = (n: number) => String(n).replace(/\d/g, (digit) => 'bcdfghjklm'[Number(digit)]!);
    const line = (n: number) => `marrows ${Array.from({ length: 60 }, (_, i) => spelled(100 * n + i)).join(' ')}`;
    await room.converse(Array.from({ length: 12 }, (_, n) => line(n)));
    await room.learn();
    const stored = JSON.stringify((await room.experiences())[0]);
    expect(stored.length).toBeLessThan(2300);
    expect(stored).not.toContain('marrows');
  });

  it.each(['new', 'new career'])('counts a rating that comes after /%s, in place of none', async (line) => {
    const room = await setClassroom();
    await room.talk(BANTER);
    await room.command(line);
    await room.learn();
    await room.command('rate 5');
    await room.learn();
    expect(await room.experiences()).toMatchObject([{ rating: 5, quality: 8 }]);
    expect((await room.days())[0]!.arms.control).toMatchObject({ count: 1, quality: 8, rated: 1, success: 1 });
  });

  it('needs over three messages, and over five once fifty are analysed', async () => {
    const room = await setClassroom();
    for (const length of [3, 4]) await room.converse(BANTER.slice(0, length));
    await room.learn();
    await room.store.experiences.put(...Array.from({ length: 49 }, (_, n) => experience(n, 'coach', 3)));
    for (const length of [5, 6]) await room.converse(BANTER.slice(0, length));
    await room.learn();
    const theirs = (await room.experiences()).filter(({ person }) => person === 'dana');
    expect(theirs.map(({ messages }) => messages).sort()).toEqual([4, 6]);
  });

  it.each([
    ['a crisis', {}, 'help', 'I want to kill myself'],
    ['a test channel', {}, 'channel learning:off', 'hm'],
    ['someone who opted out', {}, 'privacy opt-out', 'hm'],
    ['anyone when it is off', { COTERIE_LEARNING: 'off' }, 'help', 'hm'],
  ])('learns nothing from %s', async (_, env, line, last) => {
    const room = await setClassroom({ env });
    await room.command(line, 'Admin');
    await room.converse([...BANTER, last], { by: 'Admin' });
    await room.learn();
    expect(await room.experiences()).toEqual([]);
  });

  it.each(['forget confirm', 'privacy opt-out', 'reset', 'retention'])('is erased by %s', async (cause) => {
    const room = await setClassroom();
    await room.converse(BANTER);
    await room.learn();
    expect(await room.experiences()).toHaveLength(1);
    if (cause === 'retention') room.clock.time += 91 * DAY;
    await (cause === 'retention' ? expire(room.core) : room.command(cause));
    expect(await room.experiences()).toEqual([]);
  });
});
