import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { KnowledgeChange, KnowledgeView } from '../../src/dashboard/pages/knowledge.js';
import { write } from '../api.js';
import { counted, moment, percent } from '../format.js';
import { useAction, useRead } from '../hooks.js';
import { Dialog } from '../parts/dialog.js';
import { Check, Select, Text } from '../parts/fields.js';
import { Badge, Card, Empty, Loaded, Outcome, Page, type PageProps } from '../parts/page.js';

const WORDED_BY = { model: 'worded by the model', statistics: 'from counts', admin: 'worded by an admin' };
const INSIGHTS_AT_FIRST = 10;

interface Item {
  value: string;
  label: string;
  active: boolean;
}

interface ToolsProps {
  kind: KnowledgeChange['kind'];
  id: string;
  items: Item[];
  apply(change: Omit<KnowledgeChange, 'cast'>): Promise<void>;
}

/** Archetypes and insights are renamed, merged, retired and restored alike. */
function Tools({ kind, id: key, items, apply }: ToolsProps): JSX.Element {
  const [asking, setAsking] = useState<{ change: 'rename' | 'merge'; to: string }>();
  const action = useAction();
  const { label = '', active } = items.find(({ value }) => value === key) ?? {};
  const others = items.filter((item) => item.active && item.value !== key);
  const verbs = { rename: kind === 'insight' ? 'Reword' : 'Rename', merge: 'Merge' };
  const field = { value: asking?.to ?? '', onChange: (to: string) => setAsking(asking && { ...asking, to }) };
  const toggle = (): Promise<void> => apply({ kind, key, change: active ? 'retire' : 'restore', to: '' });
  return (
    <div class="row foot tools">
      <button type="button" class="quiet" onClick={() => setAsking({ change: 'rename', to: label })}>
        {verbs.rename}
      </button>
      {active && others[0] && (
        <button type="button" class="quiet" onClick={() => setAsking({ change: 'merge', to: others[0]?.value ?? '' })}>
          Merge
        </button>
      )}
      <button type="button" class="quiet" onClick={() => action.run(toggle)}>
        {active ? 'Retire' : 'Restore'}
      </button>
      <Outcome action={action} />
      {asking && (
        <Dialog
          title={`${verbs[asking.change]} this ${kind}`}
          confirm={verbs[asking.change]}
          onSubmit={() => apply({ kind, key, ...asking })}
          onClose={() => setAsking(undefined)}
        >
          <p class="muted">{label}</p>
          {asking.change === 'merge' ? (
            <Select label="Into" options={others} {...field} />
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

interface SectionProps extends Pick<ToolsProps, 'apply'> {
  view: KnowledgeView;
}

function Archetypes({ view: { archetypes }, apply }: SectionProps): JSX.Element {
  const items = archetypes.map(({ key, name, state }) => ({ value: key, label: name, active: state === 'active' }));
  const nameOf = (key: string | null): string | undefined => items.find(({ value }) => value === key)?.label;
  return (
    <div class="grid narrow">
      {archetypes.length === 0 && <Empty>None yet. One appears once three conversations share a way of writing.</Empty>}
      {archetypes.map(({ key, name, signs, origin, state, mergedInto, evidence }) => (
        <Card key={key} title={name} actions={<Badge kind={origin === 'learned' ? 'accent' : 'plain'}>{origin}</Badge>}>
          {state !== 'active' && (
            <p>
              <Badge kind="warn">{mergedInto ? `merged into ${nameOf(mergedInto)}` : state}</Badge>
            </p>
          )}
          <ul class="signs">
            {signs.map((sign) => (
              <li key={sign}>{sign}</li>
            ))}
          </ul>
          <small>
            {evidence.conversations === 0
              ? 'Not found in any analysed conversation yet'
              : `${counted(evidence.conversations, 'conversation')}, ${counted(evidence.people, 'person', 'people')}, ${percent(evidence.cohesion)} alike`}
          </small>
          <Tools kind="archetype" id={key} items={items} apply={apply} />
        </Card>
      ))}
    </div>
  );
}

function Insights({ view: { insights, archetypes }, apply }: SectionProps): JSX.Element {
  const [retiredToo, setRetiredToo] = useState(false);
  const [all, setAll] = useState(false);
  const items = insights.map(({ key, text, retired }) => ({ value: key, label: text, active: !retired }));
  const listed = insights.filter(({ retired }) => retired === retiredToo);
  return (
    <Card
      title="Insights"
      note="Lessons from analysed conversations, most confident first."
      actions={<Check label="Retired" value={retiredToo} onChange={setRetiredToo} />}
    >
      {listed.length === 0 && (
        <Empty>
          {retiredToo ? 'None has been retired.' : 'None yet. They are drawn from conversations as those end.'}
        </Empty>
      )}
      <ul class="list">
        {listed.slice(0, all ? undefined : INSIGHTS_AT_FIRST).map((insight) => (
          <li key={insight.key}>
            <p class="grow insight">
              {insight.text}
              <small>
                {[
                  insight.type,
                  archetypes.find(({ key }) => key === insight.archetype)?.name,
                  insight.category,
                  insight.stage,
                  `${percent(insight.confidence)} confidence`,
                  counted(insight.evidence, 'conversation'),
                  insight.uses > 0 && `${percent(insight.successRate)} success in ${counted(insight.uses, 'use')}`,
                  WORDED_BY[insight.source],
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </small>
            </p>
            <Tools kind="insight" id={insight.key} items={items} apply={apply} />
          </li>
        ))}
      </ul>
      {!all && listed.length > INSIGHTS_AT_FIRST && (
        <button type="button" onClick={() => setAll(true)}>
          Show all {listed.length}
        </button>
      )}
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
            <Archetypes view={view} apply={apply} />
            <Insights view={view} apply={apply} />
            {view.edits.length > 0 && (
              <Card title="Recent changes">
                <ul class="list">
                  {view.edits.map(({ id, key, change, personName, at }) => (
                    <li key={id}>
                      <p class="grow">
                        <code>{key}</code> {change}
                      </p>
                      <small>
                        <bdi>{personName ?? 'an admin'}</bdi>, {moment(at)}
                      </small>
                    </li>
                  ))}
                </ul>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
