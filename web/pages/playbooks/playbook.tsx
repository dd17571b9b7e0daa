import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PlaybookView, Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/cast.js';
import { write } from '../../api.js';
import { useAction, useRead } from '../../hooks.js';
import { Select } from '../../parts/fields.js';
import { Card, Loaded, Outcome, Page } from '../../parts/page.js';
import { type Draft, useDraft, type Versioned } from './draft.js';
import { completed, Editor } from './editor.js';
import { Preview } from './preview.js';
import { Evidence, SHARES, Versions } from './record.js';
import { audienceOf, Standing } from './summary.js';

const BLANK: Versioned = {
  version: 0,
  name: '',
  archetype: null,
  category: null,
  stage: null,
  steps: [{ roles: [], tone: 'balanced' }],
  avoidRoles: [],
  avoid: [],
};

const CONFLICT =
  'Not saved: this playbook changed while you were editing, as Versions now shows. Your edits are still here, on top of that change. Check them, and save again.';

interface ScriptProps {
  draft: Draft;
  vocabulary: Vocabulary;
  onSave(script: Script, share: number | undefined): Promise<unknown>;
}

function ScriptForm({ draft, vocabulary, onSave }: ScriptProps): JSX.Element {
  const [share, setShare] = useState('');
  const action = useAction();

  function save(event: Event): void {
    event.preventDefault();
    void action.run(async () => onSave(completed(draft.script), share ? Number(share) : undefined));
  }

  return (
    <Card title="Script" note="Each step is one turn of the person’s.">
      <form class="stack" onSubmit={save}>
        <Editor value={draft.script} vocabulary={vocabulary} onChange={draft.change} />
        <Outcome action={action} />
        <div class="row end">
          <Select
            label="Save as a canary"
            value={share}
            options={[{ value: '', label: 'no change' }, ...SHARES]}
            onChange={setShare}
          />
          {draft.dirty && (
            <button type="button" onClick={draft.discard}>
              Discard edits
            </button>
          )}
          <button type="submit" class="primary" aria-busy={action.busy}>
            Save
          </button>
        </div>
      </form>
    </Card>
  );
}

function Existing({ cast, view, reload }: { cast: string; view: PlaybookView; reload(): Promise<void> }): JSX.Element {
  const { playbook, vocabulary } = view;
  const draft = useDraft(view.id, playbook);

  async function save(script: Script, share: number | undefined): Promise<string> {
    const edit = { change: 'edit', script, share, version: draft.version } as const;
    const saved = await write('changePlaybook', { cast, key: playbook.id, ...edit });
    await reload();
    if (saved.result === 'conflict') {
      draft.acknowledge(saved.playbook);
      throw new Error(CONFLICT);
    }
    draft.discard();
    return saved.result === 'saved' ? `Saved as version ${saved.playbook.version}.` : 'There was nothing to save.';
  }

  return (
    <Page title={playbook.name} note={audienceOf(playbook, vocabulary)} actions={<Standing playbook={playbook} />}>
      <div class="split">
        <ScriptForm draft={draft} vocabulary={vocabulary} onSave={save} />
        <div class="stack">
          <Evidence cast={cast} view={view} reload={reload} />
          <Preview cast={cast} script={draft.script} faces={vocabulary.faces} />
          <Versions cast={cast} view={view} reload={reload} />
        </div>
      </div>
    </Page>
  );
}

export function OnePlaybook({ cast, id }: { cast: string; id: string }): JSX.Element {
  const page = useRead('playbook', { cast, key: id });
  return <Loaded from={page}>{(view) => <Existing cast={cast} view={view} reload={page.reload} />}</Loaded>;
}

function Fresh({ cast, id, vocabulary }: { cast: string; id: string; vocabulary: Vocabulary }): JSX.Element {
  const draft = useDraft(id, BLANK);

  async function create(script: Script, share: number | undefined): Promise<void> {
    const { key } = await write('createPlaybook', { cast, script, share });
    draft.discard();
    location.replace(`#/playbooks/${encodeURIComponent(key)}`);
  }

  return (
    <div class="split">
      <ScriptForm draft={draft} vocabulary={vocabulary} onSave={create} />
      <Preview cast={cast} script={draft.script} faces={vocabulary.faces} />
    </div>
  );
}

export function NewPlaybook({ cast }: { cast: string }): JSX.Element {
  const page = useRead('playbooks', { cast });
  return (
    <Page title="New playbook" note="It applies from the next turn, and learning never rewrites it.">
      <Loaded from={page}>{({ id, vocabulary }) => <Fresh cast={cast} id={id} vocabulary={vocabulary} />}</Loaded>
    </Page>
  );
}
