import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { PlaybookStep } from '../../../src/domain/cast.js';
import type { PlaybookRow } from '../../../src/features/learning/admin/describe.js';
import type { Imported } from '../../../src/features/learning/admin/import.js';
import { read, upload } from '../../api.js';
import { download } from '../../download.js';
import { counted } from '../../format.js';
import { useAction, useRead } from '../../hooks.js';
import { Avatar } from '../../parts/avatar.js';
import { FileButton, Select } from '../../parts/fields.js';
import { List } from '../../parts/list.js';
import { Empty, Loaded, Outcome, Page, type PageProps } from '../../parts/page.js';
import { Terms } from '../../parts/terms.js';
import { changesIn, ImportDialog, keptIn } from './import.js';
import { NewPlaybook, OnePlaybook } from './playbook.js';
import { faceOfRole, Standing } from './summary.js';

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
  const { id: key, name, steps, summary, use, needs, disabled } = playbook;
  const runs = runsOf(steps);
  return (
    <section class={disabled ? 'card playbook silent' : 'card playbook'} aria-label={name}>
      <div>
        <h2>
          <a href={`#/playbooks/${encodeURIComponent(key)}`}>{name}</a>
        </h2>
        <p class="muted">{summary}</p>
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
      <p class="foot">
        {use} <small>{needs}</small>
      </p>
    </section>
  );
}

const IN_USE = ['pinned', 'canary', 'in force'];
const FILTERS: Record<string, (playbook: PlaybookRow) => boolean> = {
  all: ({ guess }) => !guess,
  'in use': ({ status }) => IN_USE.includes(status),
  'on trial': ({ status, guess }) => status === 'on trial' && !guess,
  'not used': ({ status, guess }) => status !== 'on trial' && !IN_USE.includes(status) && !guess,
  'guesses being tried': ({ guess }) => guess,
};

function AllPlaybooks({ cast }: PageProps): JSX.Element {
  const list = useRead('playbooks', { cast });
  const action = useAction();
  const [filter, setFilter] = useState('all');
  const [pending, setPending] = useState<{ file: File; plan: Imported }>();

  async function previewImport(file: File): Promise<string | undefined> {
    const plan = await upload('previewImport', { cast, name: file.name }, file);
    if (changesIn(plan).length === 0) return `That file changes nothing. ${keptIn(plan)}`;
    setPending({ file, plan });
    return undefined;
  }

  async function applyImport(file: File): Promise<void> {
    const names = changesIn(await upload('importPlaybooks', { cast, name: file.name }, file)).map(({ name }) => name);
    await list.reload();
    await action.run(async () => `Imported ${counted(names.length, 'change')}: ${names.join(', ')}.`);
  }

  const actions = (
    <>
      <FileButton accept=".yaml,.yml" onFile={(file) => action.run(() => previewImport(file))}>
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
      {pending && (
        <ImportDialog
          plan={pending.plan}
          onSubmit={() => applyImport(pending.file)}
          onClose={() => setPending(undefined)}
        />
      )}
      <Loaded from={list}>
        {({ playbooks, guesses, vocabulary }) =>
          playbooks.length + guesses.length === 0 ? (
            <Empty>This cast has no playbooks yet. Write one, import some, or let it learn.</Empty>
          ) : (
            <List
              of="playbooks"
              items={[...playbooks, ...guesses].filter((playbook) => FILTERS[filter]?.(playbook))}
              words={({ name, summary, status, origin, order }) => [name, summary, status, origin, ...order].join(' ')}
              filters={<Select label="Show" value={filter} options={Object.keys(FILTERS)} onChange={setFilter} />}
            >
              {(shown) => (
                <div class="grid narrow">
                  {shown.map((playbook) => (
                    <Entry key={playbook.id} playbook={playbook} vocabulary={vocabulary} />
                  ))}
                </div>
              )}
            </List>
          )
        }
      </Loaded>
      <Terms
        of={[
          'Playbook',
          'Archetype',
          'Starter',
          'Ordinary routing',
          'Trial',
          'Guess',
          'Went well',
          'Validated, proven',
          'Pinned',
          'Canary',
        ]}
      />
    </Page>
  );
}

export function Playbooks({ cast, item }: PageProps): JSX.Element {
  if (!item) return <AllPlaybooks cast={cast} />;
  return item === NEW ? <NewPlaybook cast={cast} /> : <OnePlaybook key={item} cast={cast} id={item} />;
}
