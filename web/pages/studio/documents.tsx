import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StudioView } from '../../../src/dashboard/pages/studio.js';
import { upload, write } from '../../api.js';
import { counted } from '../../format.js';
import { useAction } from '../../hooks.js';
import { Dialog } from '../../parts/dialog.js';
import { FileButton, Text } from '../../parts/fields.js';
import { List } from '../../parts/list.js';
import { Card, Empty, Outcome } from '../../parts/page.js';
import { Entries } from './parts.js';
import type { CastForm } from './values.js';

const WHO_READS =
  'Markdown, text or PDF. Whoever can talk to this cast here can be told what is in them, except in a channel with guests or another organisation in it. They are saved at once.';

export function Documents(props: {
  cast: string;
  form: CastForm;
  view: StudioView;
  reload(): Promise<void>;
}): JSX.Element {
  const { cast, form, view, reload } = props;
  const adding = useAction();
  const [removing, setRemoving] = useState<StudioView['documents'][number]>();
  async function add(file: File): Promise<string> {
    const { name } = await upload('addDocument', { cast, name: file.name }, file);
    await reload();
    return `Added ${name}.`;
  }
  const remove = (id: string): Promise<void> => write('removeDocument', { cast, id }).then(adding.clear).then(reload);
  const button = (
    <FileButton accept=".md,.markdown,.txt,.pdf" onFile={(file) => adding.run(() => add(file))}>
      {adding.busy ? 'Reading…' : 'Add a document'}
    </FileButton>
  );
  return (
    <>
      <Card title="Documents" note={WHO_READS} actions={button}>
        <Outcome action={adding} />
        {view.documents.length === 0 ? (
          <Empty>Add a handbook, a rulebook or a design, and replies will draw on it and name it.</Empty>
        ) : (
          <List of="documents" items={view.documents} words={({ name }) => name}>
            {(shown) => (
              <ul class="list">
                {shown.map((document) => (
                  <li key={document.id}>
                    <p class="grow">
                      <bdi>{document.name}</bdi>
                      <small>
                        {document.pages > 0
                          ? counted(document.pages, 'page')
                          : counted(document.characters, 'character')}
                      </small>
                    </p>
                    <button
                      type="button"
                      class="quiet"
                      aria-label={`Remove ${document.name}`}
                      onClick={() => setRemoving(document)}
                    >
                      Remove
                    </button>
                  </li>
                ))}
              </ul>
            )}
          </List>
        )}
      </Card>
      <Card title="Reference notes" note="Short texts that are part of the cast itself, and are saved with it.">
        <Entries
          of="Note"
          entries={form.values.reference}
          blank={{ name: '', text: '' }}
          onChange={form.set('reference')}
        >
          {({ name, text }, set) => (
            <>
              <Text label="Title" value={name} onChange={(name) => set({ name })} />
              <Text label="Text" rows={5} value={text} onChange={(text) => set({ text })} />
            </>
          )}
        </Entries>
      </Card>
      {removing && (
        <Dialog
          title={`Remove ${removing.name}`}
          confirm="Remove"
          danger
          onSubmit={() => remove(removing.id)}
          onClose={() => setRemoving(undefined)}
        >
          <p>The cast can no longer draw on it. Replies that did stay as they are.</p>
        </Dialog>
      )}
    </>
  );
}
