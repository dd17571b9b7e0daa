import type { JSX } from 'preact';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/cast.js';
import type { PlaybookRow, Status } from '../../../src/features/learning/admin/describe.js';
import { counted, percent } from '../../format.js';
import { findFace } from '../../parts/avatar.js';
import { Badge, type BadgeKind } from '../../parts/page.js';

const ORIGINS = { starter: 'starter', learned: 'learned', admin: 'by an admin' };
const KINDS: Record<Status, BadgeKind> = {
  pinned: 'accent',
  'in force': 'accent',
  canary: 'warn',
  'on trial': 'warn',
  demoted: 'bad',
  unmatched: 'bad',
  disabled: 'bad',
};

export function faceOfRole(faces: Face[], role: string): Face {
  return faces.find((face) => face.role === role) ?? findFace([], role);
}

export function audienceOf({ archetype, category, stage }: Script, { archetypes }: Vocabulary): string {
  const whom = archetypes.find(({ key }) => key === archetype)?.name ?? archetype ?? 'anyone else';
  return [`For ${whom}`, category && `about ${category}`, stage && `in ${stage}`].filter(Boolean).join(', ');
}

export function recordOf({ uses, successRate }: PlaybookRow): string {
  return successRate === null
    ? 'No evidence yet'
    : `${percent(successRate)} success in ${counted(uses, 'conversation')}`;
}

export function Standing({ playbook }: { playbook: PlaybookRow }): JSX.Element {
  const { maturity, origin, status, canary } = playbook;
  return (
    <span class="row">
      <Badge kind={KINDS[status]}>{status === 'canary' ? `canary at ${percent(canary)}` : status}</Badge>
      <Badge kind={maturity === 'experimental' ? 'plain' : 'good'}>{maturity}</Badge>
      <Badge>{ORIGINS[origin]}</Badge>
    </span>
  );
}
