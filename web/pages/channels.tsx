import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChannelsView, ChannelView } from '../../src/dashboard/pages/channels.js';
import type { Flag, Mode } from '../../src/domain/channel.js';
import { write } from '../api.js';
import { moment, sentence } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Check, Select } from '../parts/fields.js';
import { Card, Empty, Loaded, Outcome, Page } from '../parts/page.js';

interface ChannelProps {
  channel: ChannelView;
  view: ChannelsView;
  reload(): Promise<void>;
}

function Channel({ channel, view, reload }: ChannelProps): JSX.Element {
  const [changes, setChanges] = useState<Record<string, string>>({});
  const action = useAction();
  const flags = Object.keys(view.flags) as Flag[];
  const set = (option: string) => (value: string) => setChanges({ ...changes, [option]: value });
  const isOn = (flag: Flag): boolean => (changes[flag] ? changes[flag] === 'on' : channel.flags[flag]);
  const { mode = channel.mode, pacing = channel.pacing, cast = channel.cast } = changes;

  async function save(): Promise<string> {
    await write('changeChannel', { channel: channel.id, changes });
    await reload();
    setChanges({});
    return 'Saved.';
  }

  return (
    <Card
      title={`#${channel.name}`}
      note={channel.lastAt ? `Last message ${moment(channel.lastAt)}` : 'No messages yet'}
    >
      <div class="fields">
        <Select label="Mode" value={mode} options={Object.keys(view.modes)} onChange={set('mode')} />
        <Select label="Pacing" value={pacing} options={view.pacings} onChange={set('pacing')} />
        <Select label="Cast" value={cast} options={view.casts} onChange={set('cast')} />
      </div>
      <p class="muted">
        {sentence(view.modes[mode as Mode])}.{cast !== channel.cast && ' Changing the cast ends the conversation.'}
      </p>
      <details>
        <summary>
          {flags.filter(isOn).length} of {flags.length} features are on
        </summary>
        {flags.map((flag) => (
          <Check
            key={flag}
            label={sentence(view.flags[flag])}
            value={isOn(flag)}
            onChange={(on) => set(flag)(on ? 'on' : 'off')}
          />
        ))}
      </details>
      <Outcome action={action} />
      <div class="row end">
        <button
          type="button"
          class={Object.keys(changes).length > 0 ? 'primary' : ''}
          aria-busy={action.busy}
          onClick={() => action.run(save)}
        >
          Save
        </button>
      </div>
    </Card>
  );
}

export function Channels(): JSX.Element {
  const channels = useRead('channels', {});
  return (
    <Page
      title="Channels"
      note="Where the cast has been lately. For a private channel or a thread, use the channel command there."
    >
      <Loaded from={channels}>
        {(view) =>
          view.channels.length === 0 ? (
            <Empty>No channel yet. Say something where the cast can hear it, and the channel appears here.</Empty>
          ) : (
            <div class="grid top">
              {view.channels.map((channel) => (
                <Channel key={channel.id} channel={channel} view={view} reload={channels.reload} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
