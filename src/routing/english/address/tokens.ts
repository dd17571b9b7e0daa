export interface Token {
  /** Lower case, without accents, in one spelling. */
  text: string;
  /** Punctuation or a line break, as opposed to a word. */
  isMark: boolean;
  /** Written like a name: "Ben", but not "BEN" or "I". */
  capitalised: boolean;
  /** No space parts it from the token before. */
  attached: boolean;
}

/** Stands for a quotation, code or a link, whose words are not the writer's own. */
export const CITED = '□';

// Each pattern gives up where its next match could begin, which keeps the scan linear.
const CITED_BLOCKS = anyOf(
  [
    /```[\s\S]*?(?:```|$(?![\s\S]))/u,
    /^>>> [\s\S]*|^[ \t]*>+[ \p{L}*"@].*/u,
    /^(?:\(\d\d?:\d\d[^)\n]{0,6}\)|<[\p{L}\p{N}_]+>) .*/u, // a line pasted from a chat, its brackets made round
  ],
  'gmu',
);
const CITED_SPANS = anyOf(
  [
    /``[^`]+``|`[^`]+`/u,
    /(?<!\d)"[^"\n]*"|„[^„“”]*[“”]|“[^“”]*”|«[^«»]*»|「[^「」]*」|『[^『』]*』/u,
    /(?<![\p{L}\p{N}])'(?:[^'\n]|(?<=\p{L})'(?=\p{L}))+'(?!\p{L})/u,
    /\[[^[\]\n]*\]\([^\s()[\]]*\)/u, // Markdown link
    /(?:https?:\/\/|www\.)[!-~]*[\w/]/u,
    /(?<![\w.+-])[\w.+-]+@\w[\w.-]*/u, // e-mail address
    /(?<!\S)(?:[~.]{0,2}\/|[#$]|--?(?=[a-z]))[\w./-]*\w/u, // path, channel, variable or flag
  ],
  'gu',
);
const EMOTICONS = /(?<!\S)(?::\w+:|[:;=]-?[()dpo/]+|xd|<3)(?!\w)/giu;
const HESITATIONS = /, (?:u[hm]|erm?),(?= )/giu;
const DRAWN_OUT = /(\p{L})\1{2,}/gu;
const ABBREVIATED_TITLE = /\b(dr|mr|mrs|ms|mx|prof|st|sr|sra|capt|sgt|rev)\./giu;
const HYPHENATED_HONORIFIC = /(?<=\p{L})-(?=(?:san|sama|chan|kun|sensei|senpai|ssi|nim|ji)\b)/giu;

/** Scripts that join words, or their particles, without spaces. Each of their characters is a token. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}\p{sc=Katakana}])[\p{L}\p{N}][\p{M}]*)+`;
const CLITIC = `'(?:s|re|ve|ll|d|m)(?![a-z])`;
const JOINER = String.raw`(?:[-_]|(?!${CLITIC})'|\.(?=(?:\d|[a-z]{1,4}(?![a-z])))|(?<=\d)[,:](?=\d))`;
const WORD = String.raw`[${UNSPACED}]|[\p{sc=Katakana}ー]+|${LETTERS}(?:${JOINER}${LETTERS})*|${CLITIC}|[@&+=/\\${CITED}]`;
/** What is neither a word nor a mark, such as Markdown and emoji, is passed over. */
const TOKEN = new RegExp(String.raw`(?<mark>[-,.!?:;()\n])|${WORD}`, 'gu');

const PLAIN_FORMS = table({
  "'": '’ ‘ ´ ʼ',
  ',': '、 ،',
  '.': '。 । ۔',
  '?': '؟',
  ';': '؛ ¿ ¡',
  ' - ': '– —',
  '(': '[',
  ')': ']',
  '\n': '\r \u2028',
  o: 'ø',
  O: 'Ø',
  l: 'ł',
  L: 'Ł',
  d: 'đ',
  D: 'Đ',
  i: 'ı',
  ss: 'ß',
  σ: 'ς',
});
const PLAIN_FORM = new RegExp(`[${[...PLAIN_FORMS.keys()].join('').replace(']', '\\]')}]`, 'gu');
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel signs, and invisible characters: all are optional. */
const OPTIONAL_SIGNS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\p{Default_Ignorable_Code_Point}/gu;

const SPELLINGS = table({
  you: 'u ya cha yu',
  your: 'ur',
  are: 'r',
  please: 'pls plz',
  thanks: 'thx thanx thnx tnx thks ty tysm tyvm',
  ok: 'okay k kk okey',
  what: 'wat wut',
  "i 'm": 'im',
  "i 've": 'ive',
  "you 're": 'youre',
  "they 're": 'theyre',
  "he 's": 'hes',
  "she 's": 'shes',
  "that 's": 'thats',
  "there 's": 'theres',
  "what 's": 'whats',
  "here 's": 'heres',
  "how 's": 'hows',
  "where 's": 'wheres',
  "let 's": 'lets',
  'want to': 'wanna',
  'going to': 'gonna',
  'got to': 'gotta',
  'have to': 'hafta',
  'has to': 'hasta',
  'give me': 'gimme',
  'let me': 'lemme',
  'what are you': 'whatcha',
  'what are you doing': 'wyd',
  'how about you': 'hbu wbu',
  'do you': 'dya',
  'dont know': 'dunno',
  'i dont know': 'idk',
  'what do you think': 'wdyt',
  cant: 'cannot',
});

/** The writer's own words: quotations, code and links each become one `CITED` token. */
export function tokeniseMessage(message: string): Token[] {
  const ownWords = plain(message)
    .replace(CITED_BLOCKS, `${CITED}.`)
    .replace(CITED_SPANS, ` ${CITED} `)
    .replace(HESITATIONS, '')
    .replace(EMOTICONS, ';');
  return split(ownWords);
}

/** For names and word lists, so that they are spelt as messages are. */
export function tokenise(text: string): Token[] {
  return split(plain(text));
}

function plain(text: string): string {
  return text
    .replace(/\p{M}{5,}/gu, '') // Normalising a long pile of accents takes quadratic time.
    .replaceAll('\r\n', '\n')
    .replace(PLAIN_FORM, (sign) => PLAIN_FORMS.get(sign) ?? sign)
    .normalize('NFKD')
    .replace(OPTIONAL_SIGNS, '')
    .normalize('NFC');
}

function split(text: string): Token[] {
  const spaced = text
    .replace(ABBREVIATED_TITLE, '$1 ')
    .replace(HYPHENATED_HONORIFIC, ' ')
    .replace(/'(?:S|RE|VE|LL|D|M)\b/g, (clitic) => clitic.toLowerCase());
  const tokens: Token[] = [];
  let end = -1;
  for (const { 0: written, index, groups } of spaced.matchAll(TOKEN)) {
    const lower = written.toLowerCase().replaceAll('ς', 'σ').replace(DRAWN_OUT, '$1');
    const word = lower.startsWith("'") ? lower : lower.replaceAll("'", '');
    const traits = {
      isMark: groups?.mark !== undefined,
      capitalised: /^\p{Lu}\p{Ll}/u.test(written),
      attached: index === end,
    };
    for (const part of SPELLINGS.get(word)?.split(' ') ?? [word]) tokens.push({ text: part, ...traits });
    end = index + written.length;
  }
  return tokens;
}

function anyOf(patterns: RegExp[], flags: string): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}

/** Maps each of the variants, which are separated by spaces, to their standard form. */
function table(variantsOf: Record<string, string>): Map<string, string> {
  const entries = Object.entries(variantsOf);
  return new Map(entries.flatMap(([standard, variants]) => variants.split(' ').map((each) => [each, standard])));
}

export type Words = readonly string[];

/** Finds the longest of many sequences of words, at a cost that does not depend on how many there are. */
export class Trie<Value> {
  private readonly branches = new Map<string, Trie<Value>>();
  private value: Value | undefined;

  /** The first value given for a sequence stays. */
  add(words: Words, value: Value): void {
    let node: Trie<Value> = this;
    for (const word of words) {
      const branch = node.branches.get(word) ?? new Trie<Value>();
      node.branches.set(word, branch);
      node = branch;
    }
    node.value ??= value;
  }

  longest(words: Words, from: number, step: 1 | -1 = 1): { value: Value; length: number } | undefined {
    let found: { value: Value; length: number } | undefined;
    let node: Trie<Value> | undefined = this;
    for (let length = 1; node; length++) {
      node = node.branches.get(words[from + (length - 1) * step] ?? '');
      if (node?.value !== undefined) found = { value: node.value, length };
    }
    return found;
  }
}

/** A closed class of words and phrases. */
export class Lexicon {
  private readonly forwards = new Trie<true>();
  private readonly backwards = new Trie<true>();

  constructor(readonly entries: readonly Words[]) {
    for (const entry of entries) {
      this.forwards.add(entry, true);
      this.backwards.add(entry.toReversed(), true);
    }
  }

  has(word: string | undefined): boolean {
    return word !== undefined && this.opens([word]);
  }

  /** The length of the longest entry that starts at `index`, or 0. */
  lengthAt(words: Words, index: number): number {
    return this.forwards.longest(words, index)?.length ?? 0;
  }

  /** The length of the longest entry that stops just short of `index`, or 0. */
  lengthBefore(words: Words, index: number): number {
    return this.backwards.longest(words, index - 1, -1)?.length ?? 0;
  }

  opens(words: Words): boolean {
    return this.lengthAt(words, 0) > 0;
  }

  closes(words: Words): boolean {
    return this.lengthBefore(words, words.length) > 0;
  }

  occursIn(words: Words): boolean {
    return words.some((_, index) => this.lengthAt(words, index) > 0);
  }

  /** What is left once every entry at the start is taken off. */
  trimStart(words: Words): Words {
    const length = this.lengthAt(words, 0);
    return length === 0 ? words : this.trimStart(words.slice(length));
  }

  trimEnd(words: Words): Words {
    const length = this.lengthBefore(words, words.length);
    return length === 0 ? words : this.trimEnd(words.slice(0, -length));
  }

  /** True when the words are entries and nothing else, or there are none. */
  covers(words: Words): boolean {
    return this.trimStart(words).length === 0;
  }
}

/**
 * Entries are separated by white space, and the words of one entry by `_`. `a|b` offers a choice for one word,
 * which may be empty: `thank_you|ye_kindly|` holds four phrases.
 */
export function lexicon(list: string, ...included: Lexicon[]): Lexicon {
  const entries = list.match(/\S+/g)?.flatMap(expand) ?? [];
  return new Lexicon([...entries, ...included.flatMap((other) => other.entries)]);
}

function expand(entry: string): Words[] {
  return entry.split('_').reduce<Words[]>(
    (heads, slot) => {
      const choices = slot.split('|').map((choice) => tokenise(choice).map(({ text }) => text));
      return heads.flatMap((head) => choices.map((choice) => [...head, ...choice]));
    },
    [[]],
  );
}
