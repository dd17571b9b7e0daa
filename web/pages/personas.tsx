import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PersonaView } from '../../src/dashboard/pages/personas.js';
import { upload, write } from '../api.js';
import { percent } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Avatar } from '../parts/avatar.js';
import { Dialog } from '../parts/dialog.js';
import { Check, FileButton, Text } from '../parts/fields.js';
import { Badge, Loaded, Outcome, Page, type PageProps } from '../parts/page.js';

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
    ...lists,
    talkativeness: String(talkativeness),
    safe: persona.safe === false ? 'no' : 'yes',
  };
}

function Editor({ cast, persona, reload, onClose }: Editing & { persona?: PersonaView }): JSX.Element {
  const [before] = useState(fieldsOf(persona));
  const [values, setValues] = useState(before);
  const field = (name: string): { value: string; onChange(value: string): void } => ({
    value: values[name] ?? '',
    onChange: (value) => setValues({ ...values, [name]: value }),
  });

  async function save(): Promise<void> {
    // Only what was changed is sent, so that another admin's changes to the other fields stay.
    const fields = Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));
    await write('changePersona', { cast, persona: persona?.id, change: persona ? 'edit' : 'add', fields });
    await reload();
  }

  return (
    <Dialog title={persona ? `Edit ${persona.name}` : 'Add a persona'} confirm="Save" onSubmit={save} onClose={onClose}>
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
      </div>
      <Check
        label="May speak unasked to someone in distress"
        value={values.safe === 'yes'}
        onChange={(safe) => field('safe').onChange(safe ? 'yes' : 'no')}
      />
    </Dialog>
  );
}

function CardImport({ cast, file, reload, onClose }: Editing & { file: File }): JSX.Element {
  const [name, setName] = useState('');
  const save = (): Promise<void> => upload('importCard', { cast, name }, file).then(reload);
  return (
    <Dialog title={`Import ${file.name}`} confirm="Import" onSubmit={save} onClose={onClose}>
      <p class="muted">The character joins the cast in this space only.</p>
      <Text label="Name" hint="Leave it empty to keep the card's own." value={name} onChange={setName} />
    </Dialog>
  );
}

function Persona({ cast, persona, reload }: Omit<Editing, 'onClose'> & { persona: PersonaView }): JSX.Element {
  const { id, name, role, brings, topics, muted, safe, origin, talkativeness } = persona;
  const [dialog, setDialog] = useState<'edit' | 'undo'>();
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

export function Personas({ cast }: PageProps): JSX.Element {
  const personas = useRead('personas', { cast });
  const [adding, setAdding] = useState<File | 'by hand'>();
  const editing = { cast, reload: personas.reload, onClose: () => setAdding(undefined) };
  const actions = (
    <>
      <FileButton accept=".png,.json,.charx" onFile={setAdding}>
        Import a card
      </FileButton>
      <button type="button" class="primary" onClick={() => setAdding('by hand')}>
        Add a persona
      </button>
    </>
  );
  return (
    <Page title="Personas" note="Changes apply to this space only, from the next turn." actions={actions}>
      <Loaded from={personas}>
        {(view) => (
          <div class="grid narrow">
            {view.personas.map((persona) => (
              <Persona key={persona.id} cast={cast} persona={persona} reload={personas.reload} />
            ))}
          </div>
        )}
      </Loaded>
      {adding === 'by hand' && <Editor {...editing} />}
      {adding instanceof File && <CardImport {...editing} file={adding} />}
    </Page>
  );
}
