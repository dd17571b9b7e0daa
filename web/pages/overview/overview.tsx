import type { JSX } from 'preact';
import type { Count, OverviewView, QueueView } from '../../../src/dashboard/pages/overview.js';
import type { Source } from '../../../src/domain/decision.js';
import { counted, number, percent, shortDay, signed } from '../../format.js';
import { useRead } from '../../hooks.js';
import { Chart, type Figure } from '../../parts/chart.js';
import { SOURCES } from '../../parts/decision.js';
import { Badge, Card, Empty, Loaded, Page, type PageProps } from '../../parts/page.js';
import { Cost } from './cost.js';
import { againstControl, bars, qualityByDay } from './figures.js';
import { Setup } from './setup.js';

const NO_TURNS = 'Nobody has talked to the cast yet. Say a persona’s name in a channel, or open the chat.';

function total(counts: Count[]): number {
  return counts.reduce((sum, { count }) => sum + count, 0);
}

function daily({ days }: OverviewView, what: 'conversations' | 'turns' | 'tokens'): Count[] {
  return days.map((day) => ({ label: shortDay(day.day), count: day[what] }));
}

function Tile({ label, value, note }: { label: string; value: string; note: string }): JSX.Element {
  return (
    <div class="card tile">
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong>
        <small>{note}</small>
      </dd>
    </div>
  );
}

function Tiles({ view }: { view: OverviewView }): JSX.Element {
  const { all, gain } = view.stats;
  const { made, hit } = view.predictions;
  const rating = all.rating === null ? '' : `, rated ${number(all.rating)} of 5`;
  return (
    <dl class="tiles">
      <Tile
        label="Conversations"
        value={number(total(daily(view, 'conversations')))}
        note={counted(total(daily(view, 'turns')), 'turn')}
      />
      <Tile
        label="Quality, out of 10"
        value={all.quality?.mean.toFixed(1) ?? '–'}
        note={`${number(all.outcomes)} analysed${rating}`}
      />
      <Tile
        label="Playbooks’ gain"
        value={gain ? signed(gain.mean) : '–'}
        note={gain ? `95% interval ${signed(gain.low)} to ${signed(gain.high)}` : 'too few to compare yet'}
      />
      <Tile
        label="Predictions right"
        value={percent(made > 0 ? hit / made : null)}
        note={`of ${counted(made, 'next move')}`}
      />
    </dl>
  );
}

function Panel(props: { title: string; note: string; figure: Figure | false; empty: string }): JSX.Element {
  return (
    <Card title={props.title} note={props.note}>
      {props.figure ? <Chart label={props.title} figure={props.figure} /> : <Empty>{props.empty}</Empty>}
    </Card>
  );
}

function Queues({ queues }: { queues: QueueView[] }): JSX.Element {
  return (
    <Card title="Queues" note="Work in hand, over all spaces">
      <ul class="list">
        {queues.map(({ name, waiting, setAside }) => (
          <li key={name}>
            <span class="grow">{name}</span>
            {setAside > 0 && <Badge kind="bad">{number(setAside)} set aside</Badge>}
            {waiting === null && <Badge kind="bad">unreachable</Badge>}
            {waiting !== null && (
              <Badge kind={waiting ? 'warn' : 'good'}>{waiting ? `${waiting} waiting` : 'clear'}</Badge>
            )}
          </li>
        ))}
      </ul>
      {queues.some(({ setAside }) => setAside > 0) && (
        <p class="muted">
          The operator can queue them again with <code>coterie jobs retry</code>.
        </p>
      )}
    </Card>
  );
}

function Charts({ view }: { view: OverviewView }): JSX.Element {
  const { stats, speakers, waits, dailyTokens } = view;
  const sources = view.sources.map(({ label, count }) => ({ label: SOURCES[label as Source] ?? label, count }));
  const [conversations, tokens] = [daily(view, 'conversations'), daily(view, 'tokens')];
  const replies = speakers.reduce((sum, { label, count }) => sum + Number(label) * count, 0);
  const unanalysed = view.learning
    ? 'A conversation of some length is analysed when someone starts a new one, or after 30 idle minutes.'
    : 'Learning is off. The operator can switch it on with COTERIE_LEARNING.';
  return (
    <>
      <Tiles view={view} />
      <Card title="What has been learned" note={view.learned.headline}>
        {view.learned.lines.length > 0 && (
          <ul class="signs">
            {view.learned.lines.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        )}
      </Card>
      <div class="grid">
        <Panel
          title="Quality over time"
          note="Each day’s mean, from 0 to 10"
          figure={stats.all.outcomes > 0 && qualityByDay(view)}
          empty={unanalysed}
        />
        <Panel
          title="Playbooks against the control"
          note="Mean quality, with its 95% interval. The control is conversations with no playbook"
          figure={stats.playbooks.length > 0 && againstControl(view)}
          empty="No playbook has guided an analysed conversation yet. One in ten goes without, as the control."
        />
      </div>
      <div class="grid narrow">
        <Panel
          title="Conversations"
          note="Begun each day"
          figure={total(conversations) > 0 && bars(conversations, ['Day', 'Conversations'])}
          empty={NO_TURNS}
        />
        <Panel
          title="Decisions by source"
          note="What settled who would speak"
          figure={sources.length > 0 && bars(sources, ['Source', 'Turns'], { across: true })}
          empty="Each turn is counted here once it has been decided."
        />
        <Panel
          title="Speakers per turn"
          note={replies > 0 ? `${(replies / total(speakers)).toFixed(1)} on average` : 'How many personas answer'}
          figure={replies > 0 && bars(speakers, ['Speakers', 'Turns'])}
          empty="This fills in with the cast’s first reply."
        />
        <Panel
          title="Time to the first reply"
          note="Turns by their wait, pauses included"
          figure={total(waits) > 0 && bars(waits, ['Wait', 'Turns'], { across: true })}
          empty="This fills in with the cast’s first reply."
        />
        <Panel
          title="Tokens"
          note={`${number(tokens.at(-1)?.count ?? 0)} today, ${dailyTokens === null ? 'with no cap' : `of ${number(dailyTokens)}`}`}
          figure={total(tokens) > 0 && bars(tokens, ['Day', 'Tokens'], { cap: dailyTokens ?? 0 })}
          empty="None used yet. The budget command sets a daily cap."
        />
        <Cost spending={view.spending} />
        <Queues queues={view.queues} />
      </div>
    </>
  );
}

export function Overview({ cast }: PageProps): JSX.Element {
  const overview = useRead('overview', { cast });
  return (
    <Page title="Overview" note="Is the cast helping? The last 30 days, by UTC.">
      <Loaded from={overview}>
        {(view) => {
          const isNew = total(daily(view, 'turns')) + total(daily(view, 'conversations')) === 0;
          return (
            <>
              <Setup isNew={isNew} />
              {!isNew && <Charts view={view} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
