import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChannelsView, ChannelView } from '../../src/dashboard/pages/channels.js';
import type { Flag, Mode } from '../../src/domain/channel.js';
import { write } from '../api.js';
import { useForm } from '../form.js';
import { counted, moment, sentence } from '../format.js';
import { type Action, useRead } from '../hooks.js';
import { Dialog } from '../parts/dialog.js';
import { Select } from '../parts/fields.js';
import { List } from '../parts/list.js';
import { Badge, Empty, Loaded, Outcome, Page, type PageProps } from '../parts/page.js';

const MIXED = '';
const ANY = '';

const PACING_MEANING = 'Natural pacing waits for the rest of a burst, and pauses between speakers.';

function settingsOf({ eagerness = 'usual', mode, pacing, cast, flags }: ChannelView): Record<string, string> {
  const switches = Object.entries(flags).map(([flag, on]) => [flag, on ? 'on' : 'off']);
  return { mode, pacing, cast, eagerness, ...Object.fromEntries(switches) };
}

/** Each setting that these channels agree on, and `MIXED` for the others. */
function sharedSettings(channels: ChannelView[]): Record<string, string> {
  const [first = {}, ...others] = channels.map(settingsOf);
  const agreed = (name: string): boolean => others.every((other) => other[name] === first[name]);
  return Object.fromEntries(Object.entries(first).map(([name, value]) => [name, agreed(name) ? value : MIXED]));
}

interface EditorProps {
  channels: ChannelView[];
  view: ChannelsView;
  onSaved(warnings: string[]): Promise<void>;
  onClose(): void;
}

function Editor({ channels, view, onSaved, onClose }: EditorProps): JSX.Element {
  const ids = channels.map(({ id }) => id);
  const saved = sharedSettings(channels);
  const form = useForm(`channels/${ids.toSorted()}`, saved);
  const { mode = MIXED } = form.values;

  function field(name: string, label: string, options: readonly string[], hint?: string): JSX.Element {
    const choices = saved[name] === MIXED ? [{ value: MIXED, label: 'As each is now' }, ...options] : options;
    const value = form.values[name] ?? MIXED;
    return <Select key={name} label={label} hint={hint} value={value} options={choices} onChange={form.set(name)} />;
  }

  async function save(): Promise<void> {
    if (!form.dirty) return;
    const { warnings } = await write('changeChannels', { channels: ids, changes: form.changes as typeof saved });
    await onSaved(warnings);
  }

  const title = channels.length === 1 ? `#${channels[0]?.name}` : counted(channels.length, 'channel');
  return (
    <Dialog title={title} confirm="Save" form={form} onSubmit={save} onClose={onClose}>
      {field('mode', 'Mode', Object.keys(view.modes), mode && `${sentence(view.modes[mode as Mode])}.`)}
      {mode === 'open' &&
        field('eagerness', 'Eagerness', ['low', 'usual', 'high'], 'How readily the cast joins in unasked.')}
      {field('cast', 'Cast', view.casts, form.changes.cast && 'Changing the cast ends the conversation.')}
      {field('pacing', 'Pacing', view.pacings, PACING_MEANING)}
      <details>
        <summary>Features</summary>
        <div class="switches">
          {(Object.keys(view.flags) as Flag[]).map((flag) => field(flag, sentence(view.flags[flag]), ['on', 'off']))}
        </div>
      </details>
    </Dialog>
  );
}

interface RowsProps {
  shown: ChannelView[];
  found: ChannelView[];
  picked: string[];
  onPick(ids: string[]): void;
  onEdit(ids: string[]): void;
}

function Rows({ shown, found, picked, onPick, onEdit }: RowsProps): JSX.Element {
  const all = found.every(({ id }) => picked.includes(id));
  const toggle = (id: string): void => onPick(picked.includes(id) ? picked.filter((x) => x !== id) : [...picked, id]);
  return (
    <div class="card channel-list">
      <div class="heading">
        <label class="check">
          <input type="checkbox" checked={all} onChange={() => onPick(all ? [] : found.map(({ id }) => id))} />
          Select all {found.length}
        </label>
        <button type="button" class="primary" disabled={picked.length === 0} onClick={() => onEdit(picked)}>
          Change {picked.length > 0 ? counted(picked.length, 'channel') : 'selected'}
        </button>
      </div>
      <ul class="list">
        {shown.map(({ id, name, lastAt, problem, mode, cast }) => (
          <li key={id}>
            <label class="check grow">
              <input type="checkbox" checked={picked.includes(id)} onChange={() => toggle(id)} />
              <span>
                <strong dir="auto">#{name}</strong>
                <small class={problem ? 'problem' : undefined}>
                  {problem ?? (lastAt ? `Last message ${moment(lastAt)}` : 'No messages seen yet')}
                </small>
              </span>
            </label>
            <Badge>{cast}</Badge>
            <Badge kind={mode === 'off' ? 'plain' : 'accent'}>{mode}</Badge>
            <button type="button" aria-label={`Change #${name}`} onClick={() => onEdit([id])}>
              Change
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function ChannelList(props: { view: ChannelsView; opened?: string; reload(): Promise<void> }): JSX.Element {
  const { view, opened, reload } = props;
  const [mode, setMode] = useState(ANY);
  const [cast, setCast] = useState(ANY);
  const [picked, setPicked] = useState<string[]>([]);
  const [editing, setEditing] = useState(opened ? [opened] : []);
  const [outcome, setOutcome] = useState<Action['outcome']>();
  const edited = view.channels.filter(({ id }) => editing.includes(id));
  const any = { value: ANY, label: 'Any' };

  function edit(ids: string[]): void {
    setOutcome(undefined);
    setEditing(ids);
  }

  async function onSaved(warnings: string[]): Promise<void> {
    await reload();
    setPicked([]);
    setOutcome({ failed: warnings.length > 0, text: ['Saved.', ...warnings].join('\n') });
  }

  return (
    <>
      {view.problem && <p class="outcome warn">{view.problem}</p>}
      <Outcome action={{ outcome }} />
      <List
        of="channels"
        items={view.channels.filter((one) => [ANY, one.mode].includes(mode) && [ANY, one.cast].includes(cast))}
        words={({ name }) => `#${name}`}
        filters={
          <>
            <Select label="In mode" value={mode} options={[any, ...Object.keys(view.modes)]} onChange={setMode} />
            <Select label="With cast" value={cast} options={[any, ...view.casts]} onChange={setCast} />
          </>
        }
      >
        {(shown, found) => (
          <Rows
            shown={shown}
            found={found}
            // What a search hides is not changed unseen.
            picked={picked.filter((id) => found.some((channel) => channel.id === id))}
            onPick={setPicked}
            onEdit={edit}
          />
        )}
      </List>
      {edited.length > 0 && <Editor channels={edited} view={view} onSaved={onSaved} onClose={() => setEditing([])} />}
    </>
  );
}

export function Channels({ item }: PageProps): JSX.Element {
  const channels = useRead('channels', {});
  return (
    <Page
      title="Channels"
      note="When the cast answers in each channel that you can read. Threads follow their channel."
    >
      <Loaded from={channels}>
        {(view) =>
          view.channels.length === 0 && !view.problem ? (
            <Empty>No channel yet. Say something where the cast can hear it, and the channel appears here.</Empty>
          ) : (
            <ChannelList key={item} view={view} opened={item} reload={channels.reload} />
          )
        }
      </Loaded>
    </Page>
  );
}
