import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Filter } from '../../../src/dashboard/pages/decisions.js';
import { moment } from '../../format.js';
import { useRead } from '../../hooks.js';
import { Moment, Select } from '../../parts/fields.js';
import { SearchBox } from '../../parts/list.js';
import { Empty, Loaded, Page } from '../../parts/page.js';
import { Turn } from './turn.js';

const MINUTE_MS = 60_000;
const TYPING_PAUSE_MS = 250;
const ANY = { value: '', label: 'Any' };
const SHOWN = [
  { value: 'cast', label: 'About the cast' },
  { value: 'unanswered', label: 'Unanswered' },
  { value: 'all', label: 'All recent talk' },
] as const;

type Query = Omit<Filter, 'before'> & { before?: number };

/** One page of turns and, once it is asked for, the next. */
function Turns({ query, empty }: { query: Query; empty?: string }): JSX.Element {
  const page = useRead('decisions', query);
  const [more, setMore] = useState(false);
  return (
    <Loaded from={page}>
      {({ decisions, faces, next }) => (
        <>
          {decisions.map((turn) => (
            <Turn key={turn.id} turn={turn} faces={faces[turn.cast] ?? []} />
          ))}
          {decisions.length === 0 && !more && (
            <Empty>{next ? `Nothing matches since ${moment(next)}.` : (empty ?? 'There is nothing earlier.')}</Empty>
          )}
          {next && more && <Turns query={{ ...query, before: next }} />}
          {next && !more && (
            <button type="button" onClick={() => setMore(true)}>
              Show earlier turns
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

export function Decisions(): JSX.Element {
  const { data: { channels = [], personas = [] } = {} } = useRead('decisionFilters', {});
  const [search, setSearch] = useState('');
  const [channel, setChannel] = useState('');
  const [persona, setPersona] = useState('');
  const [show, setShow] = useState<Filter['show']>('cast');
  const [until, setUntil] = useState('');
  const text = useSettled(search.trim().slice(0, 200));
  const query: Query = { text, channel, persona, show, before: until ? Date.parse(until) + MINUTE_MS : undefined };
  const filtered = text || channel || persona || until || show === 'unanswered';
  const empty = filtered
    ? 'No turns match. A message that names the cast and gets no answer is kept for a day, and other talk for 20 lines.'
    : 'No turns to show yet. Say a persona’s name in a shared channel, and the decision appears here.';
  return (
    <Page
      title="Decisions"
      note="Find a message, see why it was answered or not, and change that. Other people’s DMs and private channels are left out."
    >
      <div class="row filters">
        <SearchBox label="Search messages and replies" value={search} onChange={setSearch} />
        <Select<Filter['show']> label="Show" value={show} options={SHOWN} onChange={setShow} />
        <Select label="Channel" value={channel} options={[ANY, ...channels]} onChange={setChannel} />
        <Select label="Persona" value={persona} options={[ANY, ...personas]} onChange={setPersona} />
        <Moment label="Up to" value={until} onChange={setUntil} />
      </div>
      <div class="stack tight">
        <Turns key={JSON.stringify(query)} query={query} empty={empty} />
      </div>
    </Page>
  );
}
