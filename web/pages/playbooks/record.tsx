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
    <Card title="Use and evidence">
      <p>
        <strong>{playbook.use}</strong>{' '}
        {playbook.outrankedBy && <a href={`#/playbooks/${encodeURIComponent(playbook.outrankedBy)}`}>Open that one</a>}
      </p>
      <p>{playbook.needs}</p>
      <dl class="facts">
        <dt>Quality, out of 10</dt>
        <dd>{estimated(evidence?.quality)}</dd>
        <dt>Against no playbook</dt>
        <dd>{evidence?.gain ? estimated(evidence.gain, signed) : 'too few to compare yet'}</dd>
      </dl>
      <small>Over all its versions in the last {days} days, with 95% intervals.</small>
      <div class="row">
        <button type="button" onClick={() => change({ change: 'pin', on: !pinned })}>
          {pinned ? 'Unpin' : disabled ? 'Enable and pin' : 'Pin'}
        </button>
        <button type="button" onClick={() => change({ change: 'disable', on: !disabled })}>
          {disabled ? 'Enable' : pinned ? 'Unpin and disable' : 'Disable'}
        </button>
        <button type="button" onClick={() => action.run(() => read('exportPlaybooks', { cast, key }).then(download))}>
          Export
        </button>
      </div>
      <div class="row">
        <Select
          label="Canary"
          value={picked ?? current.value}
          options={shares}
          onChange={(share) => {
            action.clear();
            setPicked(share);
          }}
        />
        <button type="button" onClick={() => change({ change: 'canary', share: Number(picked ?? current.value) })}>
          Set
        </button>
      </div>
      <small>
        Pinning puts it ahead of other playbooks. A canary gives its latest steps to only a share of conversations.
      </small>
      <Outcome action={action} />
    </Card>
  );
}

export function Differences({ differences }: Pick<HistoryEntry, 'differences'>): JSX.Element {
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
  // What was said of one version is not true of the next.
  const [outcomeAt, setOutcomeAt] = useState(playbook.version);
  const shown = all ? history : history.slice(0, VERSIONS_AT_FIRST);

  async function rollBack(version: number): Promise<string> {
    setOutcomeAt(playbook.version);
    const saved = await write('changePlaybook', { cast, key: playbook.id, change: 'roll back', version });
    const { result } = saved;
    await reload();
    setOutcomeAt(saved.playbook.version);
    if (result === 'conflict') throw new Error('Someone else has just changed it. Look again before rolling back.');
    return result === 'saved'
      ? `Rolled back to version ${version}.`
      : `Its name and steps are already those of version ${version}.`;
  }

  return (
    <Card
      title="Versions"
      note="Rolling back brings back a name, steps and their record. Pinned and disabled stay as they are."
    >
      <Outcome action={outcomeAt === playbook.version ? action : {}} />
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
