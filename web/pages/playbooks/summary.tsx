import type { JSX } from 'preact';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { PlaybookRow } from '../../../src/features/learning/admin/describe.js';
import type { Status } from '../../../src/features/learning/admin/standing.js';
import { percent } from '../../format.js';
import { findFace } from '../../parts/avatar.js';
import { Badge, type BadgeKind } from '../../parts/page.js';

const ORIGINS = { starter: 'starter', learned: 'learned', admin: 'by an admin' };
const KINDS: Record<Status, BadgeKind> = {
  pinned: 'accent',
  'in force': 'accent',
  canary: 'warn',
  'on trial': 'warn',
  outranked: 'warn',
  demoted: 'bad',
  unmatched: 'bad',
  disabled: 'bad',
};

export function faceOfRole(faces: Face[], role: string): Face {
  return faces.find((face) => face.role === role) ?? findFace([], role);
}

export function Standing({ playbook }: { playbook: PlaybookRow }): JSX.Element {
  const { maturity, origin, status, canary, guess } = playbook;
  return (
    <span class="row">
      <Badge kind={KINDS[status]}>{status === 'canary' ? `canary at ${percent(canary)}` : status}</Badge>
      {maturity !== 'experimental' && <Badge kind="good">{maturity}</Badge>}
      <Badge>{guess ? 'a guess' : ORIGINS[origin]}</Badge>
    </span>
  );
}
