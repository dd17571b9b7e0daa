import type { JSX } from 'preact';
import type { SetupStep } from '../../../src/dashboard/pages/setup.js';
import { useRead } from '../../hooks.js';
import { Badge, type BadgeKind, Card, WithCode } from '../../parts/page.js';

const STATES: Record<SetupStep['state'], [BadgeKind, string]> = {
  done: ['good', 'Ready'],
  next: ['accent', 'To do'],
  broken: ['bad', 'Broken'],
};

/** Shown while the space is new, and again whenever something is broken. */
export function Setup({ isNew }: { isNew: boolean }): JSX.Element | null {
  const { data: steps } = useRead('setup', {});
  if (!steps || !(isNew || steps.some(({ state }) => state === 'broken'))) return null;
  return (
    <Card
      title={isNew ? 'Getting started' : 'Something needs attention'}
      note={isNew && 'Charts appear here after the first conversation.'}
    >
      <ul class="list setup">
        {steps.map(({ title, state, detail, link }) => (
          <li key={title}>
            <Badge kind={STATES[state][0]}>{STATES[state][1]}</Badge>
            <p class="grow">
              <strong>{title}</strong>
              <small>
                <WithCode text={detail} />
              </small>
            </p>
            {link && <a href={link.to}>{link.label}</a>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
