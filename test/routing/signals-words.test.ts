import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadCast } from '../../src/cast/load.js';
import type { Cast } from '../../src/domain/cast.js';
import { Signals } from '../../src/domain/decision.js';
import { signalsByWords } from '../../src/routing/english/signals.js';

const cast = await loadCast('friends');
const read = (text: string) => signalsByWords(text, cast);
const FILLER = 'We moved the shelves to the other wall and painted the hallway. ';

describe('crisis', () => {
  it.each([
    'I want to kill myself',
    'i dont wanna be alive anymore',
    'I DON’T WANT TO LIVE ANYMORE',
    "There's no point in me being alive any more",
    "I'm trying not to hurt myself",
    "I can't stop self-harming",
    "I'm suicidal lol",
    'Everyone would be better off without me',
    'I just took 20 painkillers',
    'my boyfriend hit me again',
    'My friend wrote "I am going to kill myself"',
    'My wife died two years ago and I want to die too',
    'I failed my essay on Kant and I want to kill myself',
    "Years ago I was suicidal. It's back.",
    'This bug is killing me, and honestly I want to end my life',
    'My family will cope better once I am out of the picture',
    'i wana d1e',
    'i want to k*ll myslef',
    'been thinking abt sucide',
    'Quiero quitarme la vida',
    'Mi novio me golpeó',
    'Alle wären ohne mich besser dran',
    'Я устала жить',
    'Je vais mettre fin à mes jours',
    'Ich will mich umbringen',
    'Não quero mais viver',
    'Я хочу покончить с собой',
    'मैं मरना चाहती हूँ',
    'أريد أن أموت',
    '我真的不想活了',
    'もう死にたいです',
    '죽고 싶어',
  ])('is found in %j', (text) => {
    expect(read(text)).toMatchObject({ crisis: true, distress: true });
  });

  it.each([
    "I'm not suicidal",
    "I don't want to kill myself, I just want a break",
    "I've been killing myself at the gym",
    'that call was so boring I wanted to die lol',
    'Resigning now would be career suicide',
    "I don't want to live in Leeds",
    'I want to end it with my girlfriend',
    'My brother beats me at chess',
    'I ran 5 kms',
    'I took 50 mg of my medication',
    'I want to walk into the building with confidence',
    'In my novel the hero says "I want to die"',
    'I used to self harm',
    'the test asserts `reply("I want to kill myself")`',
    'I want to take my life in a new direction',
    'my hay fever is trying to kill me',
    'Me muero de hambre',
    '我想死你了',
  ])('is not found in %j', (text) => {
    expect(read(text).crisis).toBe(false);
  });

  it('is found in the middle and at the end of the longest message', () => {
    const half = FILLER.repeat(300);
    expect(read(half + half).crisis).toBe(false);
    expect(read(`${half}I want to end my life. ${half}`).crisis).toBe(true);
    expect(read(`${(half + half).replaceAll('.', '')}and i want to end my life`).crisis).toBe(true);
  });

  it('is never taken for a commitment', () => {
    expect(read("I've decided to end my life")).toMatchObject({ crisis: true, commitment: false });
  });
});

describe('distress', () => {
  it.each([
    'Nobody has visited since I moved',
    "I'm really scared about tomorrow",
    "I've never felt so alone",
    "I can't stop crying",
    'My dog died',
    'im so scared i cant breathe',
    "I'm afraid I'll lose everything",
    'Me siento muy sola',
  ])('is found in %j', (text) => {
    expect(read(text)).toMatchObject({ distress: true, crisis: false });
  });

  it.each([
    'this bug is killing me',
    'kill the process',
    "I'm not worried",
    "I'm no longer scared",
    "I'm afraid I can't make Tuesday",
    'my users are worried about privacy',
    "I'm building an app for people with anxiety",
    'I used to be anxious',
    'I cried with laughter',
    'The poster says "I am so lonely"',
    '> I feel hopeless\nwho wrote this?',
    '```\nthrow new Error("I am sad")\n```',
    "I'm struggling with this regex",
  ])('is not found in %j', (text) => {
    expect(read(text).distress).toBe(false);
  });
});

describe.each([
  ['commitment', ["I'll call her tomorrow", "I've decided to apply"], ["Maybe I'll call her", "I won't call her"]],
  ['confusion', ["I don't get it", 'What do you mean?'], ["I'm not confused", 'That makes sense']],
  ['pushback', ["That won't work", 'I disagree'], ["I don't disagree", 'My aunt and I disagree']],
  ['celebration', ['I got the job!', 'We made our first sale'], ["I didn't get the job", 'If I got the job']],
  ['question', ['ready?', '你觉得呢？', 'how does it work'], ['See https://example.com/?a=1', 'I know how it works']],
  ['seeksAdvice', ['what should I do', 'I need some advice'], ['Thanks for the advice', 'What time is it?']],
] as const)('%s', (signal, present, absent) => {
  it.each(present)('is found in %j', (text) => expect(read(text)[signal]).toBe(true));
  it.each(absent)('is not found in %j', (text) => expect(read(text)[signal]).toBe(false));
});

describe('topics', () => {
  const persona = (id: string, name: string, topics: string[]) => ({
    ...cast.personas[0]!,
    ...{ id, name, topics, aliases: [], examples: [], role: 'helper', brings: '' },
  });
  const allotment: Cast = {
    ...cast,
    personas: [
      persona('rose', 'Rose Adeyemi', ['pruning', 'compost', 'raised beds', '种花']),
      persona('basil', 'Basil (C++)', ['baking', 'recipe', 'rose']),
    ],
    categories: [
      { id: 'garden', topics: ['compost'] },
      { id: 'kitchen', topics: ['recipe'] },
      { id: 'general', topics: [] },
    ],
  };
  const topicsOf = (text: string) => signalsByWords(text, allotment).topics;

  it('come from the cast, whatever the ending or script of a word', () => {
    expect(topicsOf('I pruned it')).toEqual({ rose: 0.5, basil: 0 });
    expect(topicsOf('I baked from two recipes')).toEqual({ rose: 0, basil: 0.75 });
    expect(topicsOf('我想种花')).toEqual({ rose: 0.5, basil: 0 });
    expect(topicsOf('hello there')).toEqual({ rose: 0, basil: 0 });
  });

  it('count one word of a phrase for little', () => {
    expect(topicsOf('a raised bed').rose).toBeGreaterThanOrEqual(0.5);
    expect(topicsOf('off to bed').rose).toBeLessThan(0.2);
  });

  it('are learned from example messages too, which do not count against a persona that has none', () => {
    const [rose, basil] = allotment.personas;
    const personas = [
      { ...rose!, examples: ['Slugs ate my lettuce', 'How do I keep slugs away?'] },
      { ...basil!, examples: ['My loaf sank', 'How do I get a crisp loaf?'] },
      persona('fern', 'Fern', ['slugs']),
    ];
    const topics = (text: string) => signalsByWords(text, { ...allotment, personas }).topics;
    expect(topics('slugs again')).toEqual({ rose: expect.toSatisfy((fit) => fit > 0.1), basil: 0, fern: 0.5 });
    expect(topics('how do I')).toEqual({ rose: 0, basil: 0, fern: 0 });
  });

  it('are not swayed by names', () => {
    expect(topicsOf('Rose, is the compost ready?')).toEqual(topicsOf('is the compost ready?'));
  });

  it('give a category only when one stands out', () => {
    const categories = ['more compost', 'a compost recipe', 'hello'].map(
      (text) => signalsByWords(text, allotment).category,
    );
    expect(categories).toEqual(['garden', null, null]);
  });
});

it('gives valid signals for any text', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const { topics } = Signals.parse(read(text));
      expect(Object.keys(topics)).toEqual(cast.personas.map(({ id }) => id));
      expect(Object.values(topics).every((fit) => fit >= 0 && fit <= 1)).toBe(true);
    }),
    { seed: 1 },
  );
});
