import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PlaybookView } from '../../../src/dashboard/pages/playbooks.js';
import type { HistoryEntry } from '../../../src/features/learning/admin/playbooks.js';
import { read, write } from '../../api.js';
import { download } from '../../download.js';
import { estimated, moment, percent, signed, titled } from '../../format.js';
import { useAction } from '../../hooks.js';
import { Select } from '../../parts/fields.js';
import { Badge, Card, Outcome } from '../../parts/page.js';
import { recordOf } from './summary.js';

const VERSIONS_AT_FIRST = 5;

const shareOption = (share: number): { value: string; label: string } => ({
  value: String(share),
  label: share === 1 ? 'off' : percent(share),
});

export const SHARES = [1, 0.1, 0.25, 0.5].map(shareOption);

interface RecordProps {
  cast: string;
  view: PlaybookView;
  reload(): Promise<void>;
}

export function Evidence({ cast, view: { playbook, evidence, days }, reload }: RecordProps): JSX.Element {
  const { id: key, pinned, disabled, canary } = playbook;
  const action = useAction();
  const [picked, setPicked] = useState<string>();
  const current = shareOption(canary ?? 1);
  const shares = SHARES.some(({ value }) => value === current.value) ? SHARES : [...SHARES, current];
  const change = (what: { change: 'pin' | 'disable'; on: boolean } | { change: 'canary'; share: number }): unknown =>
    action.run(() =>
      write('changePlaybook', { cast, key, ...what })
        .then(reload)
        .then(() => setPicked(undefined)),
    );
  return (
    <Card title="Evidence" note={`Quality is over all versions in the last ${days} days, with 95% intervals.`}>
      <dl class="facts">
        <dt>Record</dt>
        <dd>{recordOf(playbook)}</dd>
        <dt>Quality</dt>
        <dd>{estimated(evidence?.quality)}</dd>
        <dt>Against the control</dt>
        <dd>{evidence?.gain ? estimated(evidence.gain, signed) : 'too few to compare yet'}</dd>
      </dl>
      <div class="row">
        <button type="button" title="Always use it" onClick={() => change({ change: 'pin', on: !pinned })}>
          {pinned ? 'Unpin' : 'Pin'}
        </button>
        <button type="button" onClick={() => change({ change: 'disable', on: !disabled })}>
          {disabled ? 'Enable' : 'Disable'}
        </button>
        <button type="button" onClick={() => action.run(() => read('exportPlaybooks', { cast, key }).then(download))}>
          Export
        </button>
      </div>
      <div class="row">
        <Select label="Canary" value={picked ?? current.value} options={shares} onChange={setPicked} />
        <button type="button" onClick={() => change({ change: 'canary', share: Number(picked ?? current.value) })}>
          Set
        </button>
      </div>
      <small>In a canary, the other conversations get the script before this one.</small>
      <Outcome action={action} />
    </Card>
  );
}

function Differences({ differences }: Pick<HistoryEntry, 'differences'>): JSX.Element {
  return (
    <dl class="facts differences">
      {differences.flatMap(({ field, before, after }) => [
        <dt key={field}>{titled(field)}</dt>,
        <dd key={`${field}=`}>
          {before && <del>{before}</del>} {after && <ins>{after}</ins>}
        </dd>,
      ])}
    </dl>
  );
}

export function Versions({ cast, view: { playbook, history }, reload }: RecordProps): JSX.Element {
  const action = useAction();
  const [all, setAll] = useState(false);
  const shown = all ? history : history.slice(0, VERSIONS_AT_FIRST);

  async function rollBack(version: number): Promise<string> {
    const { result } = await write('changePlaybook', { cast, key: playbook.id, change: 'roll back', version });
    await reload();
    if (result === 'conflict') throw new Error('Someone else has just changed it. Look again before rolling back.');
    return result === 'saved' ? `Rolled back to version ${version}.` : `It is already the same as version ${version}.`;
  }

  return (
    <Card title="Versions">
      <Outcome action={action} />
      <ol class="list">
        {shown.map(({ version, change, author, at, differences }) => (
          <li key={version}>
            <p class="grow">
              <strong>Version {version}</strong> {change}
              <small>
                by <bdi>{author}</bdi>
                {version > 0 && `, ${moment(at)}`}
              </small>
            </p>
            {version === playbook.version ? (
              <Badge kind="accent">current</Badge>
            ) : (
              <button
                type="button"
                aria-label={`Roll back to version ${version}`}
                onClick={() => action.run(() => rollBack(version))}
              >
                Roll back
              </button>
            )}
            {differences.length > 0 && <Differences differences={differences} />}
          </li>
        ))}
      </ol>
      {shown.length < history.length && (
        <button type="button" onClick={() => setAll(true)}>
          Show all {history.length}
        </button>
      )}
    </Card>
  );
}
