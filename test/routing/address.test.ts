import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/domain/limits.js';
import { readAddress } from '../../src/routing/english/address/read.js';

const persona = (id: string, name: string, ...aliases: string[]) => ({ id, name, aliases });
const FRIENDS = [
  persona('maya', 'Maya Chen', '陈玛雅', 'マヤ', '마야'),
  persona('ben', 'Ben Carter', 'ベン'),
  persona('aris', 'Aris Thorne', 'Doc'),
  persona('lena', 'Lena Volkov', 'Лена'),
  persona('kofi', 'Kofi Mensah', 'كوفي'),
];
const OTHERS = [
  ...['Will', 'May', 'Hope', 'Sage', 'Coach', 'Max', 'Grace'].map((name) => persona(name.toLowerCase(), name)),
  persona('ada', 'Dr. Ada Obi'),
  persona('zoe', 'Zoë Núñez'),
  persona('rene', 'Rene'),
  persona('oracle', 'The Oracle'),
  persona('mj', "Mary-Jane O'Neil"),
];
const CAST = [...FRIENDS, ...OTHERS];
const NOBODY = { addressed: [], excluded: [], mentioned: [], everyone: false, human: false };

/** The best guess, whether or not the rules are sure of it. */
function read(text: string, humans: string[] = [], cast = CAST) {
  const { addressed, excluded, mentioned, everyone, human } = readAddress(text, cast, humans);
  return { addressed, excluded, mentioned, everyone, human: human !== false };
}

/** By kind, then by the ids addressed. */
const ADDRESSES: Record<string, Record<string, string[]>> = {
  punctuation: {
    kofi: ['Kofi, is it worth it?', 'is it worth it, Kofi?', 'Fine, Kofi, you win', 'KOFI: why', 'Kofi Mensah, help'],
    maya: ['Maya, was Ben too hard on my pitch?', 'I disagree with Ben, Maya.', 'Maya, Sam and I had a fight'],
  },
  'a name and a comma before what could be a list or an aside': {
    kofi: [
      'Kofi, my budget, savings, rent and bills do not add up?',
      'Kofi, at work, things are bad',
      'Kofi, who cares',
      'Kofi Mensah, my boss hates me',
      'Kofi Mensah, the plan failed',
      'Kofi, Ben and Maya disagree',
      'Kofi, the good news, got the job',
      'Kofi, my friend, sounds good',
    ],
  },
  'chat without commas': {
    kofi: ['hey kofi can you help', 'what do you think kofi', 'kofi is this wise', 'i feel stuck kofi'],
    lena: ['thanks Lena!', 'lena tell me more', "that's fair lena I'll try", 'what are you looking at lena'],
  },
  'terse replies': {
    kofi: [
      'kofi got it',
      "kofi doesn't work either",
      'kofi sounds good thanks',
      'kofi same file again?',
      'kofi is 40 an hour too low',
      'where is the file kofi',
    ],
  },
  'drawn-out, clipped and hesitant chat': {
    kofi: ['kofiii help', 'heyyyy kofi', 'bro kofi stop', 'kofi got a sec', 'kofi today was rough', 'Kofi, um, why'],
  },
  'a name after words that are complete without it': {
    kofi: ['the gate is locked kofi', 'look what i made kofi', "it's late Kofi isn't it?"],
  },
  'pings and Markdown': {
    ben: ['@ben', 'any view @Ben?', '@BenCarter hi', '**Ben**, how much?', '_Ben_ how much is it', 'Ben 👋 you there?'],
  },
  bursts: { kofi: ['what should I do?\nKofi?', 'Kofi\nshould I move', 'thanks\nkofi', 'well?\r\nKofi'] },
  requests: {
    kofi: ["I'd like to hear from Kofi", 'question for Kofi: why?', 'what does Kofi think?', 'is Kofi around?'],
  },
  'several names': {
    'ben maya': ['Ben and Maya, which is it?', 'ben & maya what now', 'Ben, Maya: go', 'thanks Ben and Maya'],
    'lena aris kofi': ['Lena, Aris, and Kofi, thoughts?'],
  },
  'other languages': {
    lena: ['Лена, глянь мой план', 'привет ЛЕНА', 'лена что думаешь', 'danke Lena', '¿Lena, qué opinas?'],
    maya: [
      '陈玛雅你觉得呢？',
      '你觉得呢，陈玛雅？',
      '谢谢陈玛雅',
      'マヤさん、どう思う？',
      '마야야 뭐해',
      'Maya-san, hello',
      'Ｍａｙａ，ｈｉ',
    ],
    kofi: ['يا كوفي ما رأيك؟', 'كوفي، ساعدني'],
  },
  'accents, titles and compound names': {
    zoe: ['Zoe, hi', 'zoë can you look', 'Zoe Nunez, hello', 'Zoe\u0308, hi'],
    rene: ['merci René'],
    ada: ['Dr. Ada Obi, a word?', 'Ada, why?', 'thanks Dr. Obi', 'dr obi can you check', 'Ada Obi, help'],
    oracle: ['Oracle, speak'],
    mj: ['Mary-Jane, hi', 'hi Mary-Jane O’Neil', '@mj hello'],
  },
  'names that are ordinary words': {
    aris: ['Doc, is five hours of sleep enough?', 'thanks doc', 'is that enough, doc?', 'what do you think doc'],
    will: ['Will, can you help?', 'hey will can you help', 'that was useful Will', '@will hi'],
    coach: ['coach I need a plan', 'ok coach'],
    hope: ['Hope, are you there?', 'thanks Hope for that'],
  },
};

const NO_ADDRESS: Record<string, string[]> = {
  'part of a word': ['Helena says the Paris kitchen would benefit from Mayan tiles', 'ベンチ、どこ？', 'ben_smith: hi'],
  "someone else's name": ['Ben Franklin, what a man', 'thanks Ben Smith', 'I read Maya Angelou'],
  quotations: [
    'she wrote "Ben, call me"',
    '“Kofi, stop”',
    "he said 'Lena, don't' twice",
    '> Ben, why?\nha',
    '>>> a\nBen, b',
    '[09:15] Ben: morning',
  ],
  'code and links': [
    '`ben, go`',
    '```\nMaya, hi\n```',
    '```\nMaya, hi',
    'https://example.com/@ben',
    'hi@ben.example',
    'open /home/ben',
  ],
  'ordinary words': [
    'will you help?',
    'I shared the doc yesterday',
    'May I ask something?',
    'hope you are well',
    'hi hope you slept',
    'yes I will',
    'ok will do',
    'two hours, max',
    'there is no hope',
    'add sage, salt and oil',
    'I need a coach',
    'see you in May',
    'max: 40',
    'Hope I pass',
  ],
};

describe('readAddress', () => {
  describe.each(Object.entries(ADDRESSES))('finds an address in %s', (_, rows) => {
    const cases = Object.entries(rows).flatMap(([ids, texts]) => texts.map((text) => [text, ids]));
    it.each(cases)('%j', (text, ids) => expect(read(text).addressed).toEqual(ids.split(' ')));
  });

  describe.each(Object.entries(NO_ADDRESS))('finds no name in %s', (_, texts) => {
    it.each(texts)('%j', (text) => expect(read(text)).toEqual(NOBODY));
  });

  it.each([
    'Ben said to wait',
    "I liked Ben's idea",
    'should I text Ben?',
    'what do you think of Ben',
    'is that Ben?',
    'my brother, Ben, is visiting',
    'Ben, however, disagrees',
    'Ben and I talked',
    "I'm Ben",
    'my dog is called Ben',
    'It is signed.\nThanks,\nBen',
    'Sounds good.\n- Ben',
    "I haven't heard from Ben",
    'classic ben',
    'can we disable ben',
    'Ben, yawning, left',
    'One of them, Ben, stayed',
  ])('takes %j for a mention', (text) => {
    expect(read(text)).toEqual({ ...NOBODY, mentioned: ['ben'] });
  });

  it.each([
    ['Not you, Aris', {}],
    ['not you aris', {}],
    ['Aris, stay out of this', {}],
    ['please not aris', {}],
    ["I don't want Aris's opinion", {}],
    ['Kofi, not you, Aris', { addressed: ['kofi'] }],
    ['Lena, what now? Not Aris please', { addressed: ['lena'] }],
    ['anyone but Aris', { everyone: true }],
    ['everyone except @Aris, what do you think?', { everyone: true }],
  ])('excludes Aris in %j', (text, rest) => {
    expect(read(text)).toEqual({ ...NOBODY, excluded: ['aris'], ...rest });
  });

  it.each(["it's not you, Aris, it's me", 'why not, Aris?'])('excludes nobody in %j', (text) => {
    expect(read(text)).toEqual({ ...NOBODY, addressed: ['aris'] });
  });

  it.each([
    ['everyone, thoughts?', true],
    ['what do you all think', true],
    ['what does everyone think', true],
    ['hi all', true],
    ['@everyone lunch', true],
    ['hey guys I need help', true],
    ['大家，怎么看？', true],
    ['everyone hates me', false],
    ['everyone I know is married', false],
    ['I told everyone', false],
    ["that's all", false],
    ['I told you all about it', false],
    ['everyone but me got a raise', false],
    ['first of all, no', false],
  ])('%j speaks to everyone: %s', (text, everyone) => {
    expect(read(text)).toEqual({ ...NOBODY, everyone });
  });

  it.each([
    ['Ben, lunch?', { human: true }],
    ['@Ben Okoro are you in', { human: true }],
    ['@ben hi', { human: true }],
    ['Ben Carter, what would it cost?', { addressed: ['ben'] }],
    ['sam can you look', { human: true }],
    ['sam shut up', { human: true }],
    ['Sam and Kofi, thoughts?', { human: true, addressed: ['kofi'] }],
    ['Kofi, I had lunch with @Sam', { addressed: ['kofi'] }],
    ['Ben said no', {}],
    ['x_ray[m]: try again', { human: true }],
  ])('knows the people in the channel in %j', (text, expected) => {
    expect(read(text, ['Ben Okoro', '🌟 Sam 🌟', 'x_ray[m]', '🙂', ''])).toEqual({ ...NOBODY, ...expected });
  });

  it('keeps an alias to the cast that has it', () => {
    expect(read('Doc, hello').addressed).toEqual(['aris']);
    expect(read('Doc, hello', [], [persona('aris', 'Aris Thorne')])).toEqual(NOBODY);
  });

  it.each(['`', '"', '“', " 'a", '[', 'a.', 'a-', 'a@', 'Ben, ', 'ben and ', 'so ', '陈玛雅', '\u0301\u0316', '\n'])(
    'reads to the end of the longest message made of %j',
    (piece) => {
      // In sixes, so that quotation marks and code fences pair up.
      const text = `${piece.repeat(6).repeat(LIMITS.messageCharacters / piece.length / 6)}.\n\nKofi, why?`;
      expect(read(text).addressed).toContain('kofi');
    },
  );
});

describe('for any text and any name', () => {
  const seeded = { seed: 5, numRuns: 300 };
  const pieces = fc.constantFrom(
    'Ben',
    'kofi',
    'Doc',
    'will',
    'not you',
    'and',
    'hey',
    'said',
    ',',
    '?',
    '\n',
    '@',
    "'s",
  );
  const chatter = fc.array(fc.oneof(pieces, fc.string({ unit: 'grapheme', maxLength: 4 }))).map((all) => all.join(' '));

  it('lists each persona at most once', () => {
    fc.assert(
      fc.property(chatter, fc.array(fc.string()), (text, humans) => {
        const { addressed, excluded, mentioned } = read(text, humans);
        const ids = [...addressed, ...excluded, ...mentioned];
        expect(ids).toEqual([...new Set(ids)]);
      }),
      seeded,
    );
  });

  it('finds nothing inside a code block', () => {
    fc.assert(
      fc.property(chatter, (text) => {
        expect(read(`\`\`\`\n${text.replaceAll('`', '')}\n\`\`\``)).toEqual(NOBODY);
      }),
      seeded,
    );
  });

  it('reads the same through typography: wide letters, curly apostrophes, CRLF and invisible characters', () => {
    const plainChatter = fc.array(pieces).map((all) => all.join(' '));
    const dressed = (text: string) =>
      text
        .replace(/[a-z?]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0))
        .replaceAll("'", '’')
        .replaceAll('\n', '\r\n')
        .replaceAll(' ', '\u200b ');
    fc.assert(
      fc.property(plainChatter, (text) => {
        expect(read(dressed(text))).toEqual(read(text));
      }),
      seeded,
    );
  });

  it('finds no name inside a longer word', () => {
    const letters = fc.stringMatching(/^[cdpqxz]{1,2}$/);
    fc.assert(
      fc.property(letters, fc.constantFrom('ben', 'kofi', 'lena', 'aris'), fc.boolean(), (extra, name, atEnd) => {
        expect(read(`${atEnd ? name + extra : extra + name}, can you help?`)).toEqual(NOBODY);
      }),
      seeded,
    );
  });

  it('leaves a first name to the human who shares it', () => {
    fc.assert(
      fc.property(chatter, (text) => {
        const { addressed, excluded, mentioned } = read(text, ['Ben Okoro']);
        expect([...addressed, ...excluded, ...mentioned]).not.toContain('ben');
      }),
      seeded,
    );
  });

  it('tells a vocative from a subject and an object', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^([A-Z][a-z]{3,8}|[А-Я][а-я]{3,8})$/), (name) => {
        const addressed = (text: string) => readAddress(text, [persona('one', name)], []).addressed;
        expect(addressed(`${name}, can you help?`)).toEqual(['one']);
        expect(addressed(`what do you think, ${name.toUpperCase()}?`)).toEqual(['one']);
        expect(addressed(`${name} said that I should talk to ${name}`)).toEqual([]);
      }),
      seeded,
    );
  });
});

describe('the rules say that they are unsure', () => {
  it.each([
    'ben tldr',
    'ben roast sam',
    'someone get ben in here',
    'Someone get Ben in here',
    'ben is a hotdog a sandwich',
    'Ben is a hotdog a sandwich',
    'ben sounds like my dad',
    'y tú ben?',
    'ben was meinst du dazu',
    'Ben これどう思う',
    'ben hat recht',
    'ベンが言った',
    'maya ask ben if he would invest',
    'Maya, what would Ben say?',
    'Maya what does it cost and Ben what could it be',
    'update the driver ben',
    'what time are you meeting ben',
    'Ben the plumber came',
    'She said, Ben, you are late',
    'no ben this time',
    'Maya and Ben debate it',
    '*turns to Ben* what do you know',
  ])('of %j', (text) => expect(readAddress(text, CAST, []).unsure).toContain('ben'));

  it.each([
    'Ben, why?',
    'Ben, Sounds great, thanks',
    'what do you think ben',
    'hey ben can you help',
    '@ben hi',
    'Ben said to wait',
    "I liked Ben's idea",
    'I spoke to Ben',
    'shut up ben',
    'will you help?',
  ])('but not of %j', (text) => expect(readAddress(text, CAST, []).unsure).toEqual([]));
});

it('reads names in a row as a list', () => {
  expect(read('ben maya aris read this thread and give us a verdict').addressed).toEqual(['ben', 'maya', 'aris']);
});

it.each([
  ['The Great and Powerful Oz', 'Oz, what do you think?', 'Great, thanks everyone'],
  ['The Queen of Hearts', 'Queen, what do you think?', 'Hearts, I think'],
  ['The Mad Hatter', 'hatter what do you think', 'Mad, is it not?'],
  ['GM', 'gm i open the door', 'gm everyone'],
])('%s answers to %j, and not to %j', (name, call, other) => {
  const cast = [persona('it', name)];
  expect([read(call, [], cast).addressed, read(other, [], cast).addressed]).toEqual([['it'], []]);
});

it.each(['Kofi, who ran the pilot, disagrees.', 'Kofi Mensah: A Life', 'Kofi (in legal) has it', 'doc roast sam'])(
  'leaves %j to the router',
  (text) => expect(readAddress(text, CAST, []).unsure).toHaveLength(1),
);
