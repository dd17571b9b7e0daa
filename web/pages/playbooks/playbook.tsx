import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PlaybookView, Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/cast.js';
import type { Difference } from '../../../src/features/learning/admin/playbooks.js';
import { write } from '../../api.js';
import { useRead } from '../../hooks.js';
import { Select } from '../../parts/fields.js';
import { Card, Loaded, Outcome, Page } from '../../parts/page.js';
import { Terms } from '../../parts/terms.js';
import { type Draft, scriptOf, useDraft } from './draft.js';
import { completed, Editor } from './editor.js';
import { Preview } from './preview.js';
import { Differences, Evidence, SHARES, Versions } from './record.js';
import { Standing } from './summary.js';

const BLANK: Script = {
  name: '',
  archetype: null,
  category: null,
  stage: null,
  steps: [{ roles: [], tone: 'balanced' }],
  avoidRoles: [],
  avoid: [],
};

const CLASH =
  'Not saved: someone has changed the same thing. Their other changes are now in the form. Saving again replaces theirs with yours:';

interface ScriptProps {
  draft: Draft;
  vocabulary: Vocabulary;
  /** Why the last save was refused, if it clashed with another. */
  clashes?: Difference[];
  onSave(script: Script, share: number | undefined): Promise<unknown>;
}

function ScriptForm({ draft, vocabulary, clashes, onSave }: ScriptProps): JSX.Element {
  const { form } = draft;
  const { share } = form.values;

  function save(event: Event): void {
    event.preventDefault();
    void form.save(async () => onSave(completed(draft.script), share ? Number(share) : undefined));
  }

  return (
    <Card title="Script" note="Each step answers one of the person’s messages. After the last, whoever fits answers.">
      <form class="stack" onSubmit={save}>
        <Editor value={draft.script} vocabulary={vocabulary} onChange={draft.change} />
        <Outcome action={form} />
        {clashes && form.outcome?.text === CLASH && <Differences differences={clashes} />}
        <div class="row end">
          <Select
            label="Save as a canary"
            value={share}
            options={[{ value: '', label: 'no change' }, ...SHARES]}
            onChange={form.set('share')}
          />
          {form.dirty && (
            <button type="button" onClick={form.discard}>
              Discard edits
            </button>
          )}
          <button type="submit" class="primary" aria-busy={form.busy}>
            Save
          </button>
        </div>
      </form>
    </Card>
  );
}

function Existing({ cast, view, reload }: { cast: string; view: PlaybookView; reload(): Promise<void> }): JSX.Element {
  const { id, playbook, vocabulary } = view;
  const { id: key, version } = playbook;
  const draft = useDraft(id, playbook);
  const [clashes, setClashes] = useState<Difference[]>();

  async function save(script: Script, share: number | undefined): Promise<string> {
    const saved = await write('changePlaybook', {
      cast,
      key,
      change: 'edit',
      script,
      share,
      version,
      base: draft.base,
    });
    await reload();
    if (saved.unsaved) {
      draft.form.change({ edit: { script: saved.unsaved.script, base: scriptOf(saved.playbook) } });
      setClashes(saved.unsaved.clashes);
      throw new Error(CLASH);
    }
    if (saved.result !== 'saved') return 'There was nothing to save.';
    const others = saved.playbook.version > version + 1 ? ', together with what had changed meanwhile' : '';
    return `Saved as version ${saved.playbook.version}${others}.`;
  }

  // A pin or a rollback outdates "Saved as version 3".
  const changed = (): Promise<void> => reload().then(draft.form.clear);
  return (
    <Page title={playbook.name} note={playbook.summary} actions={<Standing playbook={playbook} />}>
      <div class="split">
        <ScriptForm draft={draft} vocabulary={vocabulary} clashes={clashes} onSave={save} />
        <div class="stack">
          <Evidence cast={cast} view={view} reload={changed} />
          <Preview cast={cast} id={id} playbook={key} script={draft.script} vocabulary={vocabulary} version={version} />
          <Versions cast={cast} view={view} reload={changed} />
          <Terms of={['Archetype', 'Ordinary routing', 'Trial', 'Went well', 'Quality', 'Validated, proven']} />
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
    draft.form.discard();
    location.replace(`#/playbooks/${encodeURIComponent(key)}`);
  }

  return (
    <div class="split">
      <ScriptForm draft={draft} vocabulary={vocabulary} onSave={create} />
      <Preview cast={cast} id={id} playbook="" script={draft.script} vocabulary={vocabulary} />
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
