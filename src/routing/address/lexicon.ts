import { tokenise } from './tokens.js';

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
