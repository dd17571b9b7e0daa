import { stemmer } from 'stemmer';

/** A word, or a run of a script that is written without spaces. */
const WORD =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]+)|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]){1,40}/gu;
const ASCII_WORD = /[a-z0-9]{1,40}/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const CONTRACTION = /n['’]t\b|['’](?:s|re|ve|ll|d|m)\b/g;

const GRAMMAR = new Set(
  `a about after again all also am an and any anything are as at be been before being both but by ca can could did do does
  doing done during each for from had has have having he her here hers herself hey hi him himself his how i if in into is it
  its just kind kinds likely many may me might more most much my myself no nor not now of off oh ok okay on only or other
  our out over really s shall she should so some something sort such t than thanks that the their them themselves then there
  these they this those to too type types up us very was we were what when where which while who whom whose why will with wo
  would wow yeah yes yet you your`.split(/\s+/),
);

/** Forms that no stemmer joins, each after the form that stands for it. */
const IRREGULAR = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children kid kids,
  choose chose chosen,come came,draw drew drawn,drink drank,drive drove driven,eat ate eaten,fall fell fallen,feel felt,
  fight fought,find found,fly flew flown,forget forgot forgotten,get got gotten,give gave given,go went gone goes,
  grow grew grown,hear heard,hold held,keep kept,know knew known,lead led,leave left,lose lost,make made,meet met,pay paid,
  person people,ride rode ridden,run ran,say said,see saw seen,sell sold,send sent,sing sang sung,sleep slept,
  speak spoke spoken,spend spent,swim swam,take took taken,teach taught,tell told,think thought,throw threw thrown,
  wear wore worn,win won,write wrote written,mother mom mum mommy,father dad daddy,grandmother grandma granny,
  grandfather grandpa,favorite favourite fave fav,photo picture pictures pic pics,dog puppy puppies pup pups,cat kitten`
    .split(',')
    .flatMap((group) => {
      const [base = '', ...forms] = group.trim().split(' ');
      return forms.map((form) => [form, base] as const);
    }),
);

const REMEMBERED_WORDS = 100_000;
const stems = new Map<number, number>();

/** FNV-1a, cut to a small integer. Indexes hold only these, so a process keeps nobody's words. */
export function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value >> 1;
}

export function termOf(word: string): number {
  const key = hash(word);
  const known = stems.get(key);
  if (known !== undefined) return known;
  if (stems.size >= REMEMBERED_WORDS) stems.clear();
  const term = hash(stemmer(IRREGULAR.get(word) ?? word));
  stems.set(key, term);
  return term;
}

/** In lower case, without the accents of Latin letters. Where words are not spaced, each pair of characters is one. */
export function wordsOf(text: string): string[] {
  const lower = text.toLowerCase().replace(CONTRACTION, '');
  if (!BEYOND_ASCII.test(lower)) return lower.match(ASCII_WORD) ?? [];
  const plain = lower
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC');
  return [...plain.matchAll(WORD)].flatMap(([word, unspaced]) => {
    const letters = [...(unspaced ?? '')];
    return letters.length > 1 ? letters.slice(1).map((letter, index) => letters[index] + letter) : word;
  });
}

/** The stems of the words that carry meaning, in order. */
export function termsOf(text: string): number[] {
  return wordsOf(text)
    .filter((word) => !GRAMMAR.has(word))
    .map(termOf);
}

/** The share of the shorter text's terms that the other has too. */
export function overlap(a: string, b: string): number {
  const [first, second] = [new Set(termsOf(a)), new Set(termsOf(b))];
  const shared = [...first].filter((term) => second.has(term)).length;
  return shared / Math.max(1, Math.min(first.size, second.size));
}
