import type { Cast, Script } from '../../src/domain/cast.js';
import type { Form } from '../../src/domain/command.js';
import { toId } from '../../src/domain/names.js';
import { archetypeRows, playbookRows } from '../../src/features/learning/admin/describe.js';
import { describeStep, readSteps } from '../../src/features/learning/admin/input.js';
import type { Args } from '../kit/command.js';
import { offering } from '../kit/knowledge.js';

const NOTHING = ['', 'none', 'any'];

const choices = (ids: readonly { id: string }[]): { label: string; value: string }[] =>
  [...ids, { id: 'any' }].map(({ id }) => ({ label: id, value: id }));

export const PLAYBOOK_OPTION = {
  name: 'id',
  description: 'The playbook, by its id or name',
  type: 'word',
  required: true,
  suggest: offering(playbookRows),
} as const;

export const SCRIPT_OPTIONS = [
  {
    name: 'steps',
    description: 'Who answers each turn, and how: coach gentle, pragmatist + skeptic direct',
    type: 'text',
    byName: true,
  },
  {
    name: 'archetype',
    description: 'Whom it is for, or any',
    type: 'text',
    byName: true,
    suggest: offering(archetypeRows),
  },
  {
    name: 'category',
    description: 'The category that it is limited to, or any',
    type: 'word',
    byName: true,
    suggest: (cast: Cast) => choices(cast.categories),
  },
  {
    name: 'stage',
    description: 'The stage that it is limited to, or any',
    type: 'word',
    byName: true,
    suggest: (cast: Cast) => choices(cast.stages),
  },
  { name: 'avoid-roles', description: 'Roles that keep quiet, with commas, or none', type: 'text', byName: true },
  { name: 'avoid', description: 'What not to do, with semicolons, or none', type: 'text', byName: true },
] as const;

export const CANARY_OPTION = {
  name: 'canary',
  description: 'Try it on only this percentage of conversations',
  type: 'integer',
  min: 1,
  max: 100,
  byName: true,
} as const;

function idOrNull(typed: string): string | null {
  return NOTHING.includes(toId(typed)) ? null : toId(typed);
}

function items(typed: string, separator: RegExp): string[] {
  return typed.split(separator).filter((item) => idOrNull(item) !== null);
}

/** Only the fields that were given. */
export function readFields(given: Args<typeof SCRIPT_OPTIONS> & { name: string | undefined }): Partial<Script> {
  const { name, steps, archetype, category, stage, 'avoid-roles': roles, avoid } = given;
  return {
    ...(name !== undefined && { name }),
    ...(steps !== undefined && { steps: readSteps(steps) }),
    ...(archetype !== undefined && { archetype: idOrNull(archetype) }),
    ...(category !== undefined && { category: idOrNull(category) }),
    ...(stage !== undefined && { stage: idOrNull(stage) }),
    ...(roles !== undefined && { avoidRoles: items(roles, /[,;+\n]/).map(toId) }),
    ...(avoid !== undefined && { avoid: items(avoid, avoid.includes('\n') ? /\n/ : /;/) }),
  };
}

export function formFields({ name, archetype, steps, avoidRoles, avoid }: Script): Form['fields'] {
  return [
    { name: 'name', label: 'Name', value: name, required: true },
    { name: 'archetype', label: 'Archetype (empty for anyone)', value: archetype ?? '' },
    {
      name: 'steps',
      label: 'Steps, one a line: role + role (tone)',
      value: steps.map(describeStep).join('\n'),
      long: true,
      required: true,
    },
    { name: 'avoid-roles', label: 'Roles that keep quiet', value: avoidRoles.join(', ') },
    { name: 'avoid', label: 'What not to do, one a line', value: avoid.join('\n'), long: true },
  ];
}
