import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { KnowledgeChange, KnowledgeView } from '../../src/dashboard/pages/knowledge.js';
import { write } from '../api.js';
import { useForm } from '../form.js';
import { counted, moment, sentence } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Dialog } from '../parts/dialog.js';
import { Check, Select, Text } from '../parts/fields.js';
import { List } from '../parts/list.js';
import { Badge, Card, Empty, Loaded, Outcome, Page, type PageProps } from '../parts/page.js';
import { Terms } from '../parts/terms.js';

interface Item {
  value: string;
  label: string;
  active: boolean;
}

interface ToolsProps {
  cast: string;
  kind: KnowledgeChange['kind'];
  id: string;
  items: Item[];
  apply(change: Omit<KnowledgeChange, 'cast'>): Promise<void>;
}

const MERGING = {
  archetype: 'Its people, conversations and written playbooks go there. What was learned for them is learned again.',
  insight: 'That one takes its evidence, and this one is retired.',
};

/** Archetypes and insights are renamed, merged, retired and restored alike. */
function Tools({ cast, kind, id: key, items, apply }: ToolsProps): JSX.Element {
  const [asking, setAsking] = useState<'rename' | 'merge'>();
  const action = useAction();
  const { label = '', active } = items.find(({ value }) => value === key) ?? {};
  const others = items.filter((item) => item.active && item.value !== key);
  const verbs = { rename: kind === 'insight' ? 'Reword' : 'Rename', merge: 'Merge' };
  const form = useForm(`${kind} ${cast} ${key}`, { rename: label, merge: others[0]?.value ?? '' });
  const field = { value: form.values[asking ?? 'rename'], onChange: form.set(asking ?? 'rename') };
  const toggle = (): Promise<void> => apply({ kind, key, change: active ? 'retire' : 'restore', to: '' });
  return (
    <div class="row foot tools">
      <button type="button" class="quiet" onClick={() => setAsking('rename')}>
        {verbs.rename}
      </button>
      {active && others[0] && (
        <button type="button" class="quiet" onClick={() => setAsking('merge')}>
          Merge
        </button>
      )}
      <button type="button" class="quiet" onClick={() => action.run(toggle)}>
        {active ? 'Retire' : 'Restore'}
      </button>
      <Outcome action={action} />
      {asking && (
        <Dialog
          title={`${verbs[asking]} this ${kind}`}
          confirm={verbs[asking]}
          onSubmit={() => apply({ kind, key, change: asking, to: field.value })}
          form={form}
          onClose={() => setAsking(undefined)}
        >
          <p class="muted">{label}</p>
          {asking === 'merge' ? (
            <Select label="Into" hint={MERGING[kind]} options={others} {...field} />
          ) : (
            <Text
              label={kind === 'insight' ? 'Wording' : 'Name'}
              rows={kind === 'insight' ? 3 : 0}
              required
              {...field}
            />
          )}
        </Dialog>
      )}
    </div>
  );
}

interface SectionProps extends Pick<ToolsProps, 'cast' | 'apply'> {
  view: KnowledgeView;
}

const ORIGINS = { starter: 'starter', learned: 'learned', admin: 'by an admin' };

function Archetypes({ view: { archetypes }, ...tools }: SectionProps): JSX.Element {
  const items = archetypes.map(({ id, name, state }) => ({ value: id, label: name, active: state === 'active' }));
  if (archetypes.length === 0)
    return <Empty>No archetypes yet. One appears when some people keep writing in a way that others do not.</Empty>;
  return (
    <List
      of="archetypes"
      items={archetypes}
      words={({ name, signs, origin, state }) => [name, ...signs, origin, state].join(' ')}
    >
      {(shown) => (
        <div class="grid narrow">
          {shown.map(({ id, name, signs, origin, state, mergedIntoName, evidence, playbooks }) => (
            <Card
              key={id}
              title={name}
              actions={<Badge kind={origin === 'learned' ? 'accent' : 'plain'}>{ORIGINS[origin]}</Badge>}
            >
              {state !== 'active' && (
                <p>
                  <Badge kind="warn">{mergedIntoName ? `merged into ${mergedIntoName}` : state}</Badge>
                </p>
              )}
              <ul class="signs">
                {signs.map((sign) => (
                  <li key={sign}>{sign}</li>
                ))}
              </ul>
              <small>
                {evidence.conversations === 0
                  ? 'Not seen as a group in conversations here yet'
                  : `Found in ${counted(evidence.conversations, 'conversation')} of ${counted(evidence.people, 'person', 'people')}`}
                {state === 'active' && ` · ${counted(playbooks.length, 'playbook')}`}
              </small>
              <Tools kind="archetype" id={id} items={items} {...tools} />
            </Card>
          ))}
        </div>
      )}
    </List>
  );
}

function Insights({ view: { insights }, ...tools }: SectionProps): JSX.Element {
  const [retired, setRetired] = useState(false);
  const items = insights.map((one) => ({ value: one.key, label: one.text, active: !one.retired }));
  return (
    <Card title="Insights" note="Advice that several people’s conversations support, the most confident first.">
      {insights.length === 0 ? (
        <Empty>None yet. One appears once several people’s conversations support it.</Empty>
      ) : (
        <List
          of="insights"
          items={insights.filter((one) => one.retired === retired)}
          words={({ text, support }) => `${text} ${support}`}
          filters={<Check label="Retired" value={retired} onChange={setRetired} />}
        >
          {(shown) => (
            <ul class="list">
              {shown.map(({ key, text, support }) => (
                <li key={key}>
                  <p class="grow insight">
                    {text}
                    <small>{sentence(support)}</small>
                  </p>
                  <Tools kind="insight" id={key} items={items} {...tools} />
                </li>
              ))}
            </ul>
          )}
        </List>
      )}
    </Card>
  );
}

function Edits({ edits }: Pick<KnowledgeView, 'edits'>): JSX.Element {
  return (
    <Card title="Changes by admins">
      <List of="changes" items={edits} words={({ name, change, personName }) => [name, change, personName].join(' ')}>
        {(shown) => (
          <ul class="list">
            {shown.map(({ id, name, change, personName, at }) => (
              <li key={id}>
                <p class="grow">
                  <strong>
                    <bdi>{name}</bdi>
                  </strong>{' '}
                  {change}
                </p>
                <small>
                  <bdi>{personName ?? 'an admin'}</bdi>, {moment(at)}
                </small>
              </li>
            ))}
          </ul>
        )}
      </List>
    </Card>
  );
}

export function Knowledge({ cast }: PageProps): JSX.Element {
  const page = useRead('knowledge', { cast });
  const apply: ToolsProps['apply'] = (change) => write('changeKnowledge', { cast, ...change }).then(page.reload);
  return (
    <Page
      title="Archetypes and insights"
      note="An archetype is a way of writing, never a diagnosis. Nobody is named here."
    >
      <Loaded from={page}>
        {(view) => (
          <>
            <Archetypes cast={cast} view={view} apply={apply} />
            <Insights cast={cast} view={view} apply={apply} />
            {view.edits.length > 0 && <Edits edits={view.edits} />}
            <Terms of={['Archetype', 'Starter', 'Insight', 'Confidence', 'Went well']} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
