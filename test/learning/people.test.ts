import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import { DAY } from '../../src/domain/time.js';
import { expire } from '../../src/privacy/retention.js';
import { remarksIn } from '../../src/routing/english/feedback.js';
import { actor, DM, GENERAL, promptText } from '../support/stage.js';
import { adminWrites, type LearningStage, SPACE, setUpLearning } from './support.js';

const CHAT = [
  'my neighbour got a second parrot this week',
  'the trains were a total mess on the way home',
  'we have people over on saturday for dinner',
  'the cat knocked a plant over again just now',
  'my sister is visiting us in the next month',
];
const MONEY = 'How much of my salary should go to rent and savings?';

const speakers = async (stage: LearningStage, lines: string[], by?: string) =>
  (await stage.talk(lines, by)).map((decision) => decision.speakers[0]?.persona);
const memory = async (stage: LearningStage, line = '') => (await stage.command(`memory ${line}`.trim())).text;

/** A visit on which each message first says what they thought of the reply before. */
async function visit(stage: LearningStage, remarkOn: (persona: string) => string, lines = CHAT) {
  const heard: string[] = [];
  for (const line of lines)
    heard.push((await speakers(stage, [`${heard[0] ? remarkOn(heard.at(-1)!) : ''} ${line}`]))[0]!);
  await stage.command('new');
  return heard;
}

it.each([
  ['That helped, thanks!', ['helped']],
  ['ugh, not you again', ['unwanted']],
  ['Kofi, that was way too long', ['too-long']],
  ['thanks, but that is not what I asked', ['unhelpful']],
  ['can you be more blunt?', ['too-soft']],
  ['the commute is too long', []],
  ['would that help?', []],
  ['she said "not you again" and left', []],
  ['ok', []],
])('reads "%s" as %o', async (text, feelings) => expect(remarksIn(text, await loadCast('friends'))).toEqual(feelings));

describe('a favourite', () => {
  it('is found from their remarks, outweighs balance for them alone, and is shown and corrected', async () => {
    const stage = await setUpLearning();
    stage.model.reply = () => `That is number ${stage.model.requests.length}.`;
    for (let n = 0; n < 2; n++) await visit(stage, (persona) => (persona === 'kofi' ? 'That helped.' : 'Meh.'));
    expect(await speakers(stage, CHAT)).toEqual(Array(5).fill('kofi'));
    expect((await stage.command('why')).text).toMatch(/Kofi Mensah is this person's favourite.*your own preferences/s);
    expect(new Set(await speakers(stage, CHAT, 'Eli')).size).toBeGreaterThan(1);

    expect(await memory(stage)).toContain('1. Your favourite is Kofi Mensah');
    expect(await memory(stage, 'remove 1')).not.toContain('Your favourite is');
    expect((await stage.talk([CHAT[0]!]))[0]!.source).toBe('bid');
  });

  it('is not whoever happened to answer someone who thanks everybody', async () => {
    const stage = await setUpLearning();
    await visit(stage, () => 'Thanks!', Array(6).fill(MONEY));
    const heard = [...(await visit(stage, () => 'Thanks!')), ...(await visit(stage, () => 'Thanks!'))];
    expect(new Set(heard).size).toBeGreaterThan(2);
    expect(await memory(stage)).not.toContain('Your favourite is');
  });

  it('can be named, and then goes before the subject and a playbook, but not before an address', async () => {
    const stage = await setUpLearning({ env: { COTERIE_LEARNING: 'off' } });
    await adminWrites(stage, 'house', { steps: Array(8).fill({ roles: ['coach'], tone: 'direct' }) });
    await memory(stage, 'favourite Maya');
    await memory(stage, 'tone Gentle');
    expect(await stage.talk([MONEY, 'Ben, what do you say?'])).toMatchObject([
      { source: 'preference', tone: 'gentle', speakers: [{ persona: 'maya' }] },
      { source: 'address', speakers: [{ persona: 'ben' }] },
    ]);
    expect(await memory(stage, 'avoid maya')).not.toContain('Your favourite is');
    expect(await memory(stage, 'length huge')).toContain('short, long');
    expect(await stage.store.impressions.count({ space: SPACE })).toBe(0);
  });
});

it('hands over after an answer that went badly, but not for someone who has shown that they want whoever fits', async () => {
  const stage = await setUpLearning();
  const [, changed] = await stage.talk([MONEY, `That didn't help. ${MONEY}`], 'Eli');
  expect(changed).toMatchObject({ source: 'preference', reason: expect.stringContaining('did not go down well') });
  expect(changed!.speakers[0]!.persona).not.toBe('ben');

  const questions = [MONEY, 'How do I stop procrastinating and build a habit?', 'Is this crypto scheme a scam?'];
  await visit(stage, () => 'That helped.', [...questions, ...questions]);
  expect(await speakers(stage, [MONEY, `That didn't help. ${MONEY}`])).toEqual(['ben', 'ben']);
});

it('takes "not you again" and "too long" from that very reply on, and says so in /why', async () => {
  const stage = await setUpLearning();
  const [first, ...later] = await speakers(stage, [MONEY, `Not you again. Too long. ${MONEY}`]);
  expect(stage.lastPrompt()).toContain('asked for short replies');
  await stage.command('new');
  later.push(...(await speakers(stage, [MONEY])));
  expect([first, later.includes('ben')]).toEqual(['ben', false]);
  expect((await stage.command('why')).text).toMatch(
    /Ben Carter answers you only when you ask.*You like short replies/s,
  );
  expect((await stage.command('why', 'Eli')).text).not.toContain('preference');

  await memory(stage, 'avoid none');
  await memory(stage, 'length none');
  expect(await speakers(stage, [MONEY])).toEqual(['ben']);
  expect(stage.lastPrompt()).not.toContain('short replies');
});

it('counts a reaction, its removal, a retry and a rating toward that reply', async () => {
  const stage = await setUpLearning();
  const [post] = await stage.say(MONEY, { place: DM });
  const react = (by: string, removed = false) =>
    stage.inbox.react({ place: DM, messageId: post!.id, actor: actor(by), emoji: '🙏', removed });
  for (const by of ['Dana', 'Eli']) await react(by);
  await react('Dana', true);
  await stage.command('retry');
  await stage.command('rate 2');
  expect(await stage.store.impressions.find({ space: SPACE }, { orderBy: ['turn', 'person'] })).toMatchObject([
    { person: 'dana', persona: 'ben', reaction: null, retried: true, rating: 2 },
    { person: 'eli', reaction: '🙏', retried: false, rating: null },
    { person: 'dana', turn: 2, retried: false },
  ]);
});

it('uses in a shared channel nothing that was shown in private', async () => {
  const stage = await setUpLearning();
  await stage.talk([MONEY, 'too long']);
  await stage.say('Kofi, hello');
  await stage.run('memory tone direct');
  expect((await stage.run('memory')).text).not.toContain('short replies');
  expect((await stage.lastTurn(GENERAL)).decision.guidance?.personal?.length).toBeNull();
  expect(await memory(stage)).toMatch(/direct tone.*short replies/s);
});

it.each(['forget confirm', 'privacy opt-out', 'retention'])('is in their download, and erased by %s', async (cause) => {
  const stage = await setUpLearning();
  await stage.talk([MONEY, 'too long']);
  await memory(stage, 'favourite kofi');
  expect((await stage.command('privacy download')).files![0]!.content).toMatch(/too-long.*favourite/s);
  if (cause === 'retention') stage.clock.time += 91 * DAY;
  await (cause === 'retention' ? expire(stage.core) : stage.command(cause));
  if (cause === 'privacy opt-out') await stage.talk([MONEY, 'too long']);
  expect([
    await stage.store.impressions.count({ space: SPACE }),
    await stage.store.wishes.count({ space: SPACE }),
  ]).toEqual([0, 0]);
});

it('forgets what a deleted message said of a reply', async () => {
  const stage = await setUpLearning();
  await stage.talk([MONEY]);
  await stage.say('too long', { place: DM, id: 'remark' });
  await stage.inbox.remove(DM, 'remark');
  expect(await memory(stage)).not.toContain('short replies');
});

describe("the model's reading", () => {
  const SPANISH = [
    'Ben, ¿cuánto debería ahorrar?',
    'Ben, uf, demasiado largo',
    'Ben, vale',
    'Ben, mil gracias, de verdad',
  ];
  const isReading = (request: Parameters<typeof promptText>[0]) =>
    promptText(request).includes('how each numbered reply');
  async function read(answer: unknown) {
    const stage = await setUpLearning();
    const { reply } = stage.model;
    stage.model.reply = (body) => (isReading(body) ? JSON.stringify(answer) : reply(body));
    return stage;
  }

  it('says once how each turn landed and why, in any language, and none of its words are kept', async () => {
    const replies = [
      { reply: 1, feelings: ['too-long', 'brushed-off'], why: 'demasiado' },
      { reply: 2, feelings: [] },
      7,
    ];
    const stage = await read({
      replies: [...replies, { reply: '3', feelings: ['helped', 'demasiado'] }, { reply: 9, feelings: ['unwanted'] }],
    });
    await stage.converse(SPANISH);
    await stage.learn();
    await stage.command('rate 4');
    await stage.learn();
    const [request, ...others] = stage.model.requests.filter(isReading);
    expect(others).toEqual([]);
    expect(promptText(request)).toMatch(/\[1\] Ben Carter \(persona, to Dana\): ".*\nDana: "Ben, uf, demasiado largo"/);
    const [experience] = await stage.experiences();
    expect(experience!.turns).toMatchObject([
      { verdict: 'bad', why: ['brushed-off', 'too-long'] },
      { verdict: 'neutral' },
      { verdict: 'good', why: ['helped'] },
      { verdict: 'neutral' },
    ]);
    expect(JSON.stringify([experience, await stage.store.impressions.find({ space: SPACE })])).not.toContain(
      'demasiado',
    );
    expect(await memory(stage)).toContain('You like short replies');
  });

  it('leaves explicit cues to serve when it fails, and holds no short message against a reply', async () => {
    const stage = await read('Sorry, no.');
    await stage.converse([CHAT[0]!, 'that helped', 'ok', 'hm', 'not helpful', 'k']);
    await stage.learn();
    const verdicts = (await stage.experiences())[0]!.turns.map(({ verdict }) => verdict);
    expect(verdicts).toEqual(['good', 'neutral', 'neutral', 'bad', 'neutral', 'neutral']);
  });
});
