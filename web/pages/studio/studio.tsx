import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StudioView } from '../../../src/dashboard/pages/studio.js';
import { CASTS_CHANGED, read, write } from '../../api.js';
import { download } from '../../download.js';
import { useForm } from '../../form.js';
import { useAction, useRead } from '../../hooks.js';
import { FileButton } from '../../parts/fields.js';
import { Loaded, Outcome, Page, type PageProps } from '../../parts/page.js';
import { ImportCast, NewCast, Versions } from './casts.js';
import { Documents } from './documents.js';
import { facesIn, Personas } from './persona.js';
import { About, SharedLore, Stages } from './story.js';
import { TryOut } from './try-out.js';
import { patchOf, valuesOf } from './values.js';

const PARTS = ['Personas', 'About', 'Stages', 'Lore', 'Documents', 'Versions'] as const;

/** The page is made anew for another cast, so what there is to say of a new one waits here. */
let arrival: { cast: string; notes: string[] } | undefined;

function open(made: { cast: string; notes: string[] }): void {
  arrival = made;
  location.hash = `#/studio//${encodeURIComponent(made.cast)}`;
  dispatchEvent(new Event(CASTS_CHANGED));
}

function Workbench({ cast, view, reload }: { cast: string; view: StudioView; reload(): Promise<void> }): JSX.Element {
  const form = useForm(`cast ${cast}`, valuesOf(view.draft));
  const [part, setPart] = useState<(typeof PARTS)[number]>('Personas');
  const patch = (): ReturnType<typeof patchOf> => patchOf(form, view.draft);

  async function save(): Promise<string> {
    const { notes } = await write('saveCast', { cast, patch: patch() });
    await reload();
    return ['Saved. It applies from the next turn.', ...notes].join('\n');
  }

  function show(other: typeof part): void {
    if (!form.outcome?.failed) form.clear();
    setPart(other);
  }

  function deleted(): void {
    form.discard();
    void reload();
    location.hash = '#/studio';
    dispatchEvent(new Event(CASTS_CHANGED));
  }

  return (
    <>
      <div class="row" role="toolbar" aria-label="Parts of the cast">
        {PARTS.map((name) => (
          <button key={name} type="button" class="chip tab" aria-pressed={name === part} onClick={() => show(name)}>
            {name}
          </button>
        ))}
      </div>
      <div class="split">
        <div class="stack">
          {part === 'Personas' && <Personas form={form} view={view} />}
          {part === 'About' && <About form={form} />}
          {part === 'Stages' && <Stages form={form} tools={view.tools} />}
          {part === 'Lore' && <SharedLore form={form} />}
          {part === 'Documents' && <Documents cast={cast} form={form} view={view} reload={reload} />}
          {part === 'Versions' && <Versions cast={cast} view={view} reload={reload} onDeleted={deleted} />}
          <div class={form.dirty || form.outcome ? 'card saving' : 'unseen'}>
            <Outcome action={form} />
            {form.dirty && (
              <div class="row end">
                <p class="grow muted">
                  {view.own
                    ? 'Unsaved changes'
                    : `Saving gives this space its own ${cast}, which later changes to the cast’s files do not reach.`}
                </p>
                <button type="button" onClick={form.discard}>
                  Discard
                </button>
                <button type="button" class="primary" aria-busy={form.busy} onClick={() => form.save(save)}>
                  Save
                </button>
              </div>
            )}
          </div>
        </div>
        <TryOut cast={cast} faces={facesIn({ form, view })} patch={patch} />
      </div>
    </>
  );
}

export function Studio({ cast }: PageProps): JSX.Element {
  const studio = useRead('studio', { cast });
  const [making, setMaking] = useState<File | 'new'>();
  const [news] = useState(() => {
    const made = arrival?.cast === cast ? arrival : undefined;
    if (made) arrival = undefined;
    return made;
  });
  const exporting = useAction();
  const dialog = { cast, onMade: open, onClose: () => setMaking(undefined) };
  const actions = (
    <>
      <button type="button" onClick={() => exporting.run(() => read('exportCast', { cast }).then(download))}>
        Export
      </button>
      <FileButton accept=".json" onFile={setMaking}>
        Import a cast
      </FileButton>
      <button type="button" class="primary" onClick={() => setMaking('new')}>
        New cast
      </button>
    </>
  );
  return (
    <Page
      title="Studio"
      note={
        <>
          You are editing <strong>{cast}</strong>. <a href="#/channels">Channels</a> chooses where it plays.
        </>
      }
      actions={actions}
    >
      <Outcome action={exporting} />
      {news && (
        <p class="outcome good">
          {[`${cast} has been made. Read it through and try it out, then put it in a channel.`, ...news.notes].join(
            '\n',
          )}
        </p>
      )}
      <Loaded from={studio}>{(view) => <Workbench cast={cast} view={view} reload={studio.reload} />}</Loaded>
      {making === 'new' && <NewCast {...dialog} />}
      {making instanceof File && <ImportCast {...dialog} file={making} />}
    </Page>
  );
}
