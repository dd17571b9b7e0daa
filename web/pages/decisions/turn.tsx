import type { JSX } from 'preact';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { DecisionView } from '../../../src/dashboard/pages/decisions.js';
import { moment } from '../../format.js';
import { findFace, Named } from '../../parts/avatar.js';
import { Reasoning, SourceBadge } from '../../parts/decision.js';
import { Badge, WithCode } from '../../parts/page.js';
import { callOf, contentsOf, fixesFor, mishapOf } from './explain.js';

interface TurnProps {
  turn: DecisionView;
  faces: Face[];
}

/** Who really answered, under the names that they had. */
function Result({ turn: { decision, outcomes }, faces }: TurnProps): JSX.Element {
  const posted = outcomes.filter(({ result }) => result === 'posted');
  const names = new Map(posted.map(({ persona, name }) => [persona, name]));
  const failed = outcomes.some(({ result, fault }) => fault || result === 'failed' || result === 'refused');
  const writing = decision.speakers.length > 0 && outcomes.length === 0;
  return (
    <span class="row">
      {[...names].map(([id, name]) => (
        <Named key={id} face={findFace(faces, id, name)} label={name} />
      ))}
      {posted.length === 0 && (
        <span class="muted">
          {writing ? 'No reply yet' : 'Nobody answered'} {decision.reaction}
        </span>
      )}
      {failed ? <Badge kind="bad">failed</Badge> : <SourceBadge source={decision.source} />}
    </span>
  );
}

function Lines({ title, lines }: { title: string; lines: (JSX.Element | string)[] }): JSX.Element {
  return (
    <div>
      <p class="subheading">{title}</p>
      <ul class="lines">
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function Turn({ turn, faces }: TurnProps): JSX.Element {
  const { said, replies, decision, outcomes } = turn;
  const named = outcomes.map((outcome) => ({
    ...outcome,
    name: outcome.name ?? findFace(faces, outcome.persona).name,
  }));
  const fixes = fixesFor(turn, faces).map(({ label, to }) =>
    to ? <a href={to}>{label}</a> : <WithCode text={label} />,
  );
  const prompts = new Map(named.flatMap(({ name, prompt }) => (prompt ? [[name, prompt]] : [])));
  return (
    <details class="card turn">
      <summary>
        <span class="what">
          <small>{[moment(turn.at), `#${turn.channel.name}`].join(' · ')}</small>
          <span class={said === null ? 'words muted' : 'words'} dir="auto">
            {said ?? (turn.private ? 'Private, so the text is not shown' : 'The message has been deleted')}
          </span>
        </span>
        <Result turn={turn} faces={faces} />
      </summary>
      <div class="reasoning">
        {replies.map(({ name, text }, index) => (
          <p key={index} class="wide posted" dir="auto">
            <strong>{name}</strong> {text}
          </p>
        ))}
        {named
          .flatMap((outcome) => mishapOf(outcome, outcome.name) ?? [])
          .map((mishap) => (
            <p key={mishap} class="wide outcome warn">
              <WithCode text={mishap} />
            </p>
          ))}
        <Lines title="Why" lines={[decision.reason]} />
        {[...prompts].map(([name, prompt]) => (
          <Lines key={name} title={`What ${name} was shown`} lines={contentsOf(prompt)} />
        ))}
        {named.map(
          ({ name, tools }) =>
            tools && <Lines key={name} title={`Tools that ${name} called`} lines={tools.map(callOf)} />,
        )}
        <Lines title="To change this" lines={fixes} />
      </div>
      <details class="more">
        <summary>How the message was read</summary>
        <Reasoning decision={decision} faces={faces} />
      </details>
    </details>
  );
}
