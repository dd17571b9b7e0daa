// What is done to a cast as a whole: making, importing, going back and deleting.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StudioView, NewCast as Wanted } from '../../../src/dashboard/pages/studio.js';
import { read, upload, write } from '../../api.js';
import { download } from '../../download.js';
import { useForm } from '../../form.js';
import { moment } from '../../format.js';
import { useAction } from '../../hooks.js';
import { Dialog } from '../../parts/dialog.js';
import { Select, Text } from '../../parts/fields.js';
import { Badge, Card, Empty, Outcome } from '../../parts/page.js';
import { KINDS } from './story.js';

interface Making {
  cast: string;
  onMade(made: { cast: string; notes: string[] }): void;
  onClose(): void;
}

export function NewCast({ cast, onMade, onClose }: Making): JSX.Element {
  const form = useForm<Omit<Wanted, 'cast'>>('new cast', { name: '', from: 'sentence', about: '', kind: 'chat' });
  const { values, set } = form;
  const starts = [
    { value: 'sentence', label: 'One sentence, which the model drafts from' },
    { value: 'copy', label: `A copy of ${cast}` },
    { value: 'nothing', label: 'Nothing' },
  ] as const;
  return (
    <Dialog
      title="New cast"
      confirm="Make it"
      form={form}
      onSubmit={() => write('newCast', { cast, ...values }).then(onMade)}
      onClose={onClose}
    >
      <Text
        label="Name of the cast"
        hint="What admins choose it by."
        required
        value={values.name}
        onChange={set('name')}
      />
      <Select label="Start from" options={starts} value={values.from} onChange={set('from')} />
      {values.from === 'sentence' && (
        <Text
          label="What should it be?"
          hint="Drafting can take a minute."
          placeholder="A noir detective agency with three rivals"
          rows={3}
          required
          value={values.about}
          onChange={set('about')}
        />
      )}
      {values.from === 'nothing' && <Select label="Kind" options={KINDS} value={values.kind} onChange={set('kind')} />}
    </Dialog>
  );
}

export function ImportCast({ cast, file, onMade, onClose }: Making & { file: File }): JSX.Element {
  const [name, setName] = useState('');
  return (
    <Dialog
      title={`Import ${file.name}`}
      confirm="Import"
      onSubmit={() => upload('importCast', { cast, name }, file).then(onMade)}
      onClose={onClose}
    >
      <Text
        label="Name of the cast"
        hint="Leave it empty to keep the one in the file."
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

export function Versions(props: {
  cast: string;
  view: StudioView;
  reload(): Promise<void>;
  onDeleted(): void;
}): JSX.Element {
  const { cast, view, reload, onDeleted } = props;
  const action = useAction();
  const [deleting, setDeleting] = useState(false);
  async function restore(number: number): Promise<string> {
    const { notes } = await write('restoreCast', { cast, number });
    await reload();
    return [`It is as in version ${number} again.`, ...notes].join('\n');
  }
  async function remove(): Promise<void> {
    download(await read('exportCast', { cast }));
    await write('deleteCast', { cast });
    onDeleted();
  }
  const button = view.own && (
    <button type="button" class="danger" onClick={() => setDeleting(true)}>
      Delete this cast
    </button>
  );
  return (
    <Card title="Versions" note="Going back is saved as a new version, so it can be undone too." actions={button}>
      <Outcome action={action} />
      {!view.own && <Empty>This cast is as its files have it. Each save will be listed here.</Empty>}
      <ul class="list">
        {view.versions.map(({ number, at, by, change }, index) => (
          <li key={number}>
            <p class="grow">
              Version {number}: {change}
              <small>{[moment(at), by].filter(Boolean).join(' · ')}</small>
            </p>
            {index === 0 ? (
              <Badge kind="good">in force</Badge>
            ) : (
              <button type="button" onClick={() => action.run(() => restore(number))}>
                Go back to version {number}
              </button>
            )}
          </li>
        ))}
      </ul>
      {deleting && (
        <Dialog title={`Delete ${cast}`} confirm="Delete" danger onSubmit={remove} onClose={() => setDeleting(false)}>
          <p>
            Its channels get the default cast, or the operator’s of this name. You get its file, in case you want it
            back.
          </p>
        </Dialog>
      )}
    </Card>
  );
}
