import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PlaybookView, Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/knowledge.js';
import { write } from '../../api.js';
import { useAction, useRead } from '../../hooks.js';
import { Select } from '../../parts/fields.js';
import { Card, Loaded, Outcome, Page } from '../../parts/page.js';
import { useDraft } from './draft.js';
import { completed, Editor } from './editor.js';
import { Preview } from './preview.js';
import { Evidence, SHARES, Versions } from './record.js';
import { audienceOf, Standing } from './summary.js';

const BLANK: Script = {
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
  script: Script;
  vocabulary: Vocabulary;
  onChange(changes: Partial<Script>): void;
  onSave(script: Script, share: number | undefined): Promise<unknown>;
  onDiscard?(): void;
}

function ScriptForm({ script, vocabulary, onChange, onSave, onDiscard }: ScriptProps): JSX.Element {
  const [share, setShare] = useState('');
  const action = useAction();

  function save(event: Event): void {
    event.preventDefault();
    void action.run(async () => onSave(completed(script), share ? Number(share) : undefined));
  }

  return (
    <Card title="Script" note="Each step is one turn of the person’s.">
      <form class="stack" onSubmit={save}>
        <Editor value={script} vocabulary={vocabulary} onChange={onChange} />
        <Outcome action={action} />
        <div class="row end">
          <Select
            label="Save as a canary"
            value={share}
            options={[{ value: '', label: 'no change' }, ...SHARES]}
            onChange={setShare}
          />
          {onDiscard && (
            <button type="button" onClick={onDiscard}>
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
        <ScriptForm
          script={draft.script}
          vocabulary={vocabulary}
          onChange={draft.change}
          onSave={save}
          onDiscard={draft.dirty ? draft.discard : undefined}
        />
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

export function NewPlaybook({ cast }: { cast: string }): JSX.Element {
  const page = useRead('playbooks', { cast });
  const [script, setScript] = useState(BLANK);

  async function create(script: Script, share: number | undefined): Promise<void> {
    const { key } = await write('createPlaybook', { cast, script, share });
    location.replace(`#/playbooks/${encodeURIComponent(key)}`);
  }

  return (
    <Page title="New playbook" note="It applies from the next turn, and learning never rewrites it.">
      <Loaded from={page}>
        {({ vocabulary }) => (
          <div class="split">
            <ScriptForm
              script={script}
              vocabulary={vocabulary}
              onChange={(changes) => setScript({ ...script, ...changes })}
              onSave={create}
            />
            <Preview cast={cast} script={script} faces={vocabulary.faces} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
