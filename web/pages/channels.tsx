import type { JSX } from 'preact';
import type { ChannelsView, ChannelView } from '../../src/dashboard/pages/channels.js';
import type { Flag } from '../../src/domain/channel.js';
import { write } from '../api.js';
import { moment, titled } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Check, Select } from '../parts/fields.js';
import { Card, Empty, Loaded, Outcome, Page } from '../parts/page.js';

interface ChannelProps {
  channel: ChannelView;
  view: ChannelsView;
  reload(): Promise<void>;
}

function Channel({ channel, view, reload }: ChannelProps): JSX.Element {
  const action = useAction();
  const flags = Object.keys(view.flags) as Flag[];
  const set = (option: string) => (value: string) =>
    action.run(async () => {
      await write('changeChannel', { channel: channel.id, changes: { [option]: value } });
      await reload();
      return 'Saved.';
    });
  return (
    <Card
      title={`#${channel.name}`}
      note={channel.lastAt ? `Last message ${moment(channel.lastAt)}` : 'No messages yet'}
    >
      <div class="fields">
        <Select label="Mode" value={channel.mode} options={Object.keys(view.modes)} onChange={set('mode')} />
        <Select label="Pacing" value={channel.pacing} options={view.pacings} onChange={set('pacing')} />
        <Select label="Cast" value={channel.cast} options={view.casts} onChange={set('cast')} />
      </div>
      <p class="muted">{titled(view.modes[channel.mode])}.</p>
      <details>
        <summary>
          {flags.filter((flag) => channel.flags[flag]).length} of {flags.length} features are on
        </summary>
        {flags.map((flag) => (
          <Check
            key={flag}
            label={view.flags[flag].replace(/^./, (first) => first.toUpperCase())}
            value={channel.flags[flag]}
            onChange={(on) => set(flag)(on ? 'on' : 'off')}
          />
        ))}
      </details>
      <Outcome action={action} />
    </Card>
  );
}

export function Channels(): JSX.Element {
  const channels = useRead('channels', {});
  return (
    <Page
      title="Channels"
      note="Where the cast has been lately. Set any other channel, a private one or a thread with the channel command there."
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
