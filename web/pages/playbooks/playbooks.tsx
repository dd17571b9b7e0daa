import type { JSX } from 'preact';
import type { Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { PlaybookStep } from '../../../src/domain/cast.js';
import type { PlaybookRow } from '../../../src/features/learning/admin/describe.js';
import { read, upload } from '../../api.js';
import { download } from '../../download.js';
import { useAction, useRead } from '../../hooks.js';
import { Avatar } from '../../parts/avatar.js';
import { FileButton } from '../../parts/fields.js';
import { Empty, Loaded, Outcome, Page, type PageProps } from '../../parts/page.js';
import { NewPlaybook, OnePlaybook } from './playbook.js';
import { audienceOf, faceOfRole, recordOf, Standing } from './summary.js';

/** No key can be this. */
const NEW = '*';
const STEPS_SHOWN = 4;

/** The same step several times running is shown once. */
function runsOf(steps: PlaybookStep[]): (PlaybookStep & { times: number })[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (last?.tone === step.tone && last.roles.join() === step.roles.join()) last.times++;
    else runs.push({ ...step, times: 1 });
  }
  return runs;
}

function Entry({ playbook, vocabulary }: { playbook: PlaybookRow; vocabulary: Vocabulary }): JSX.Element {
  const { id: key, name, steps, successRate, disabled } = playbook;
  const runs = runsOf(steps);
  return (
    <section class={disabled ? 'card playbook silent' : 'card playbook'}>
      <div>
        <h2>
          <a href={`#/playbooks/${encodeURIComponent(key)}`}>{name}</a>
        </h2>
        <p class="muted">{audienceOf(playbook, vocabulary)}</p>
      </div>
      <Standing playbook={playbook} />
      <ol class="order">
        {runs.slice(0, STEPS_SHOWN).map(({ roles, tone, times }, index) => (
          <li key={index}>
            <span>
              {roles.map((role) => (
                <Avatar key={role} face={faceOfRole(vocabulary.faces, role)} />
              ))}
            </span>
            {roles.join(' + ')}
            {times > 1 && ` ×${times}`}
            <small>{tone}</small>
          </li>
        ))}
      </ol>
      <p class="foot muted">
        <span class="bar" style={{ '--share': successRate ?? 0 }} />
        {recordOf(playbook)}
        {runs.length > STEPS_SHOWN && ` · ${steps.length} steps`}
      </p>
    </section>
  );
}

function List({ cast }: PageProps): JSX.Element {
  const list = useRead('playbooks', { cast });
  const action = useAction();

  async function importFile(file: File): Promise<string> {
    const { created, changed, unchanged } = await upload('importPlaybooks', { cast, name: file.name }, file);
    await list.reload();
    return `Imported: ${created.length} new, ${changed.length} changed, ${unchanged.length} unchanged.`;
  }

  const actions = (
    <>
      <FileButton accept=".yaml,.yml" onFile={(file) => action.run(() => importFile(file))}>
        Import
      </FileButton>
      <button type="button" onClick={() => action.run(() => read('exportPlaybooks', { cast }).then(download))}>
        Export
      </button>
      <a class="button primary" href={`#/playbooks/${NEW}`}>
        New playbook
      </a>
    </>
  );
  return (
    <Page title="Playbooks" note="Who speaks to which kind of person, in what order and tone." actions={actions}>
      <Outcome action={action} />
      <Loaded from={list}>
        {({ playbooks, vocabulary }) => (
          <div class="grid narrow">
            {playbooks.length === 0 && (
              <Empty>This cast has no playbooks yet. Write one, import some, or let it learn.</Empty>
            )}
            {playbooks.map((playbook) => (
              <Entry key={playbook.id} playbook={playbook} vocabulary={vocabulary} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

export function Playbooks({ cast, item }: PageProps): JSX.Element {
  if (!item) return <List cast={cast} />;
  return item === NEW ? <NewPlaybook cast={cast} /> : <OnePlaybook key={item} cast={cast} id={item} />;
}
