import type { JSX } from 'preact';
import type { Face } from '../../src/dashboard/endpoint.js';
import type { Decision, Prediction, Source } from '../../src/domain/decision.js';
import { percent } from '../format.js';
import { findFace, Named } from './avatar.js';
import { Badge } from './page.js';

const SIGNS = {
  crisis: 'crisis',
  distress: 'distress',
  commitment: 'commitment',
  confusion: 'confusion',
  pushback: 'pushback',
  celebration: 'good news',
  question: 'question',
  seeksAdvice: 'seeks advice',
} as const;

/** What settled who would speak. */
export const SOURCES: Record<Source, string> = {
  crisis: 'possible danger',
  address: 'by name',
  'follow-up': 'follow-up',
  command: 'by command',
  rule: 'the cast’s rule',
  preference: 'their preference',
  playbook: 'playbook',
  bid: 'best fit',
  model: 'the model’s choice',
  fallback: 'best guess',
  mode: 'not for the cast',
  withdrawn: 'taken back',
  limit: 'over a limit',
};

export function SourceBadge({ source }: { source: Source }): JSX.Element {
  if (source === 'mode') return <Badge>{SOURCES.mode}</Badge>;
  return <Badge kind={source === 'fallback' || source === 'limit' ? 'warn' : 'accent'}>{SOURCES[source]}</Badge>;
}

interface DecisionProps {
  decision: Decision;
  faces: Face[];
}

export function Speakers({ decision: { speakers, source, tone, reaction }, faces }: DecisionProps): JSX.Element {
  return (
    <span class="row">
      {[...new Set(speakers.map(({ persona }) => persona))].map((id) => (
        <Named key={id} face={findFace(faces, id)} />
      ))}
      {speakers.length === 0 && <span class="muted">Nobody {reaction}</span>}
      <SourceBadge source={source} />
      {speakers.length > 0 && <Badge>{tone}</Badge>}
    </span>
  );
}

function Scores({ scores, faces }: { scores: Decision['bids']; faces: Face[] }): JSX.Element {
  const most = Math.max(1, ...scores.map(({ score }) => score));
  return (
    <ul class="scores">
      {scores.map(({ persona, score }) => {
        const { name, colour } = findFace(faces, persona);
        return (
          <li key={persona}>
            <bdi>{name}</bdi>
            <span class="bar" style={{ '--persona': colour, '--share': Math.max(0, score) / most }} />
            {score.toFixed(2)}
          </li>
        );
      })}
    </ul>
  );
}

function Forecast({ prediction, faces }: { prediction: Prediction; faces: Face[] }): JSX.Element {
  const { move, probability, responders, momentum, outcome, risks } = prediction;
  return (
    <dl class="facts">
      <dt>Next move</dt>
      <dd>
        {move} ({percent(probability)})
      </dd>
      <dt>Best for it</dt>
      <dd>{responders.map((id) => findFace(faces, id).name).join(', ') || 'anyone'}</dd>
      <dt>Momentum</dt>
      <dd>{momentum}</dd>
      <dt>Outcome</dt>
      <dd>{outcome}</dd>
      <dt>Risks</dt>
      <dd>{risks.join(', ') || 'none'}</dd>
    </dl>
  );
}

export function Reasoning({ decision, faces }: DecisionProps): JSX.Element {
  const { signals, tone, stage, move, bids, prediction, predictionHit } = decision;
  const signs = Object.entries(SIGNS).flatMap(([sign, label]) => (signals[sign as keyof typeof SIGNS] ? label : []));
  return (
    <div class="reasoning">
      <div>
        <p class="subheading">Signals</p>
        <dl class="facts">
          <dt>Found</dt>
          <dd>{signs.join(', ') || 'nothing special'}</dd>
          <dt>Move</dt>
          <dd>
            {move}
            {predictionHit !== null && (predictionHit ? ', as predicted' : ', not as predicted')}
          </dd>
          <dt>Category</dt>
          <dd>{signals.category ?? 'unclear'}</dd>
          <dt>Tone</dt>
          <dd>{tone}</dd>
          <dt>Stage</dt>
          <dd>{stage}</dd>
          <dt>Read by</dt>
          <dd>{signals.byMeaning ? 'words and meaning' : 'words'}</dd>
        </dl>
      </div>
      <div>
        <p class="subheading">How well each fitted</p>
        {bids.length > 0 ? (
          <Scores scores={bids} faces={faces} />
        ) : (
          <p class="muted">It was settled without comparing them.</p>
        )}
      </div>
      <div>
        <p class="subheading">Prediction</p>
        {prediction ? <Forecast prediction={prediction} faces={faces} /> : <p class="muted">None was made.</p>}
      </div>
    </div>
  );
}
