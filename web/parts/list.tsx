import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { hasEveryWord } from '../../src/text/match.js';
import { number } from '../format.js';
import { Empty } from './page.js';

const PAGE = 24;

export function SearchBox(props: { label: string; value: string; onChange(value: string): void }): JSX.Element {
  return (
    <input
      type="search"
      class="search"
      dir="auto"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onInput={(event) => props.onChange(event.currentTarget.value)}
    />
  );
}

interface ListProps<Item> {
  /** What they are, in the plural. */
  of: string;
  items: Item[];
  /** The text by which an item is found. */
  words(item: Item): string;
  /** Controls beside the search box. The caller applies them to `items`. */
  filters?: ComponentChildren;
  /** `found` is all that match, of which `shown` is the pages asked for so far. */
  children(shown: Item[], found: Item[]): JSX.Element;
}

/** A whole list, with a search box, a page at a time. */
export function List<Item>({ of, items, words, filters, children }: ListProps<Item>): JSX.Element {
  const [search, setSearch] = useState('');
  const [count, setCount] = useState(PAGE);
  const found = items.filter((item) => hasEveryWord(words(item), search));
  return (
    <div class="stack">
      <div class="row filters">
        <SearchBox label={`Search ${of}`} value={search} onChange={setSearch} />
        {filters}
      </div>
      {found.length > 0 ? children(found.slice(0, count), found) : <Empty>No {of} match.</Empty>}
      {found.length > count && (
        <button type="button" onClick={() => setCount(count + 2 * PAGE)}>
          Show more ({number(found.length - count)} left)
        </button>
      )}
    </div>
  );
}
