import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Face } from '../../src/dashboard/endpoint.js';
import type { DecisionView } from '../../src/dashboard/pages/decisions.js';
import { moment } from '../format.js';
import { useRead } from '../hooks.js';
import { findFace } from '../parts/avatar.js';
import { Reasoning, Speakers } from '../parts/decision.js';
import { Badge, Empty, Loaded, Page } from '../parts/page.js';

function Turn({ turn, faces }: { turn: DecisionView; faces: Face[] }): JSX.Element {
  const { said, decision, outcomes } = turn;
  const mishaps = outcomes.filter(({ result }) => result !== 'posted');
  return (
    <details class="card turn">
      <summary>
        <span class="what">
          <small>{[moment(turn.at), `#${turn.channel}`].join(' · ')}</small>
          <span class={said ? 'words' : 'words muted'} dir="auto">
            {said ?? (turn.private ? 'Private, so the text is not shown' : 'The message has been deleted')}
          </span>
        </span>
        <Speakers decision={decision} faces={faces} />
      </summary>
      <Reasoning decision={decision} faces={faces} />
      <p class="row mishaps">
        {mishaps.map(({ persona, result }) => (
          <Badge key={persona} kind="warn">
            {findFace(faces, persona).name}'s reply was not posted: {result}
          </Badge>
        ))}
      </p>
    </details>
  );
}

/** One page of turns and, once it is asked for, the next. */
function Turns({ before }: { before?: number }): JSX.Element {
  const page = useRead('decisions', { before });
  const [more, setMore] = useState(false);
  return (
    <Loaded from={page}>
      {({ decisions, faces, next }) => (
        <>
          {decisions.map((turn) => (
            <Turn key={turn.id} turn={turn} faces={faces[turn.cast] ?? []} />
          ))}
          {decisions.length === 0 && !before && !next && (
            <Empty>
              No turns to show yet. Say a persona's name in a public channel, and the decision appears here.
            </Empty>
          )}
          {next && more && <Turns before={next} />}
          {next && !more && (
            <button type="button" onClick={() => setMore(true)}>
              Show earlier turns
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Decisions(): JSX.Element {
  return (
    <Page
      title="Decisions"
      note="Who answered each recent turn, and why. Other people's DMs and private channels are left out."
    >
      <div class="stack tight">
        <Turns />
      </div>
    </Page>
  );
}
