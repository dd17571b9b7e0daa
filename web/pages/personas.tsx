import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PersonaView } from '../../src/dashboard/pages/personas.js';
import { spokenNames } from '../../src/domain/names.js';
import { upload, write } from '../api.js';
import { useForm } from '../form.js';
import { percent } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Avatar } from '../parts/avatar.js';
import { Dialog } from '../parts/dialog.js';
import { Check, FileButton, Select, Text } from '../parts/fields.js';
import { List } from '../parts/list.js';
import { Markdown } from '../parts/markdown.js';
import { Badge, Empty, Loaded, Outcome, Page, type PageProps } from '../parts/page.js';
import { LENGTHS } from './studio/values.js';

const TOPICS_SHOWN = 6;

interface Editing {
  cast: string;
  reload(): Promise<void>;
  onClose(): void;
}

function fieldsOf(persona: Partial<PersonaView> = {}): Record<string, string> {
  const { name = '', role = '', brings = '', aliases = [], topics = [], voice = '', talkativeness = 0.5 } = persona;
  const lists = { aliases: aliases.join(', '), topics: topics.join(', ') };
  return {
    name,
    role,
    brings,
    voice,
    length: persona.length ?? 'usual',
    ...lists,
    talkativeness: String(talkativeness),
    safe: persona.safe === false ? 'no' : 'yes',
  };
}

function Editor({ cast, persona, reload, onClose }: Editing & { persona?: PersonaView }): JSX.Element {
  const form = useForm(`persona ${cast} ${persona?.id ?? ''}`, fieldsOf(persona));
  const { values } = form;
  const field = (name: string): { value: string; onChange(value: string): void } => ({
    value: values[name] ?? '',
    onChange: form.set(name),
  });

  async function save(): Promise<void> {
    // Only what was changed is sent, so that another admin's changes to the other fields stay.
    const fields = form.changes;
    await write('changePersona', { cast, persona: persona?.id, change: persona ? 'edit' : 'add', fields });
    await reload();
  }

  return (
    <Dialog
      title={persona ? `Edit ${persona.name}` : 'Add a persona'}
      confirm="Save"
      form={form}
      onSubmit={save}
      onClose={onClose}
    >
      <div class="fields">
        <Text label="Name" required {...field('name')} />
        <Text label="Role" placeholder="coach" {...field('role')} />
      </div>
      <Text label="What they bring" {...field('brings')} />
      <Text label="Voice" hint="Who they are and how they talk." rows={7} required {...field('voice')} />
      <Text label="Topics" hint="Separated by commas." rows={2} {...field('topics')} />
      <div class="fields">
        {persona && <Text label="Aliases" hint="Separated by commas." {...field('aliases')} />}
        <Text label="Talkativeness" hint="From 0 to 1." required {...field('talkativeness')} />
        <Select label="Length" options={LENGTHS} {...field('length')} />
      </div>
      <Check
        label="May speak unasked to someone in distress"
        value={values.safe === 'yes'}
        onChange={(safe) => field('safe').onChange(safe ? 'yes' : 'no')}
      />
    </Dialog>
  );
}

function CardImport({
  cast,
  file,
  reload,
  onClose,
  onDone,
}: Editing & { file: File; onDone(text: string): void }): JSX.Element {
  const [name, setName] = useState('');
  const save = (): Promise<void> =>
    upload('importCard', { cast, name }, file)
      .then(({ text }) => onDone(text))
      .then(reload);
  return (
    <Dialog title={`Import ${file.name}`} confirm="Import" onSubmit={save} onClose={onClose}>
      <p class="muted">The character joins the cast in this space only.</p>
      <Text label="Name" hint="Leave it empty to keep the card's own." value={name} onChange={setName} />
    </Dialog>
  );
}

function Persona({
  cast,
  persona,
  reload,
  linked,
}: Omit<Editing, 'onClose'> & { persona: PersonaView; linked: boolean }): JSX.Element {
  const { id, name, role, brings, topics, muted, safe, origin, talkativeness } = persona;
  const [dialog, setDialog] = useState<'edit' | 'undo' | undefined>(linked && !muted ? 'edit' : undefined);
  const action = useAction();
  const close = (): void => setDialog(undefined);
  const change = (change: 'mute' | 'unmute' | 'undo'): Promise<void> =>
    write('changePersona', { cast, persona: id, change }).then(reload);
  const undo = origin === 'added' ? 'Remove' : 'Undo edits';
  return (
    <section class={muted ? 'card persona silent' : 'card persona'} aria-label={name}>
      <div class="row">
        <Avatar face={persona} size="large" />
        <div>
          <h2>{name}</h2>
          <p class="row">
            <Badge kind="accent">{role}</Badge>
            {muted && <Badge kind="warn">muted</Badge>}
            {origin !== 'cast' && <Badge>{origin} here</Badge>}
          </p>
        </div>
      </div>
      {brings && <p>Brings {brings}.</p>}
      <dl class="facts">
        <dt>Answers to</dt>
        <dd>{spokenNames(persona).join(', ')}</dd>
        <dt>Topics</dt>
        <dd>
          {topics.slice(0, TOPICS_SHOWN).join(', ') || 'none'}
          {topics.length > TOPICS_SHOWN && ` and ${topics.length - TOPICS_SHOWN} more`}
        </dd>
        <dt>Talkative</dt>
        <dd>{percent(talkativeness)}</dd>
        <dt>Distress</dt>
        <dd>{safe ? 'may answer it unasked' : 'answers it only if asked'}</dd>
      </dl>
      <Outcome action={action} />
      <div class="row foot">
        <button type="button" onClick={() => setDialog('edit')}>
          Edit
        </button>
        <button type="button" onClick={() => action.run(() => change(muted ? 'unmute' : 'mute'))}>
          {muted ? 'Unmute' : 'Mute'}
        </button>
        {origin !== 'cast' && (
          <button type="button" class="quiet" onClick={() => setDialog('undo')}>
            {undo}
          </button>
        )}
      </div>
      {dialog === 'edit' && <Editor cast={cast} persona={persona} reload={reload} onClose={close} />}
      {dialog === 'undo' && (
        <Dialog title={`${undo}: ${name}`} confirm={undo} danger onSubmit={() => change('undo')} onClose={close}>
          <p>What this space has written for {name} is deleted, and cannot be brought back.</p>
        </Dialog>
      )}
    </section>
  );
}

export function Personas({ cast, item }: PageProps): JSX.Element {
  const personas = useRead('personas', { cast });
  const [adding, setAdding] = useState<File | 'by hand'>();
  const [imported, setImported] = useState('');
  const editing = { cast, reload: personas.reload, onClose: () => setAdding(undefined) };
  const actions = (
    <>
      <FileButton accept=".png,.json,.charx,.yaml,.yml" onFile={setAdding}>
        Import a card
      </FileButton>
      <button type="button" class="primary" onClick={() => setAdding('by hand')}>
        Add a persona
      </button>
    </>
  );
  return (
    <Page
      title="Personas"
      note={
        <>
          Changes apply to this space only, from the next turn. Pictures, tools and lore are in the{' '}
          <a href="#/studio">studio</a>.
        </>
      }
      actions={actions}
    >
      <div role="status" class={imported ? 'notice' : 'unseen'}>
        {imported && <Markdown text={imported} />}
      </div>
      <Loaded from={personas}>
        {(view) =>
          view.personas.length === 0 ? (
            <Empty>This cast has no personas yet. Add one, or import a card.</Empty>
          ) : (
            <List
              of="personas"
              items={view.personas}
              words={({ name, role, aliases, topics }) => [name, role, ...aliases, ...topics].join(' ')}
            >
              {(shown) => (
                <div class="grid narrow">
                  {shown.map((persona) => (
                    <Persona
                      key={persona.id}
                      cast={cast}
                      persona={persona}
                      reload={personas.reload}
                      linked={persona.id === item}
                    />
                  ))}
                </div>
              )}
            </List>
          )
        }
      </Loaded>
      {adding === 'by hand' && <Editor {...editing} />}
      {adding instanceof File && <CardImport {...editing} file={adding} onDone={setImported} />}
    </Page>
  );
}
