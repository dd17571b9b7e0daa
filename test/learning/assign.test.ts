import { expect, it } from 'vitest';
import { assign } from '../../src/features/learning/assignment.js';
import { Playbook } from '../../src/features/learning/schemas.js';

const steps = (role: string) => [{ roles: [role], tone: 'balanced' }];
const row = { id: 'a', space: 's', cast: 'c', key: 'a', name: 'A', archetype: null, version: 1, uses: 1 };
const playbook = (changes: object) =>
  Playbook.parse({ ...row, createdAt: 0, updatedAt: 0, origin: 'admin', steps: steps('coach'), ...changes });
const learned = (changes: object) =>
  playbook({ origin: 'learned', trials: [{ steps: steps('guru'), avoidRoles: [] }], ...changes });

/** The share of conversations that get each arm and first role, to the nearest twentieth. */
function shares(playbooks: Playbook[], experiments = true) {
  const counts: Record<string, number> = {};
  for (let n = 0; n < 2000; n++) {
    const input = {
      archetype: null,
      archetypeIsGuess: false,
      category: 'career',
      stage: 'action',
      lot: n / 2000,
      experiments,
    };
    const given = assign({ archetypes: [], playbooks }, input);
    const name = `${given.arm} ${given.playbook?.steps[0]?.roles ?? ''}`.trim();
    counts[name] = (counts[name] ?? 0) + 1;
  }
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Math.round(count / 100) / 20]));
}

it("keeps one conversation in ten as the control, and tries nothing against an admin's playbook", () => {
  expect(shares([playbook({}), learned({})])).toEqual({ control: 0.1, 'playbook coach': 0.9 });
});

it('always uses a pinned one, and never a disabled or demoted one', () => {
  expect(shares([learned({ pinned: true })])).toEqual({ 'playbook coach': 1 });
  expect(shares([learned({ disabled: true }), playbook({ demoted: true })])).toEqual({ control: 1 });
});

it('uses an experiment only in trials, and a validated one by default when its success is over 0.75', () => {
  const trials = { control: 0.1, 'trial guru': 0.9 };
  expect(shares([learned({})])).toEqual(trials);
  expect(shares([learned({ maturity: 'validated', successRate: 0.75 })])).toEqual(trials);
  expect(shares([learned({ maturity: 'validated', successRate: 0.76 })])['playbook coach']).toBe(0.65);
  expect(shares([learned({})], false)).toEqual({ control: 1 });
});

it('gives a canary its share, and the rest the version before', () => {
  const canary = { share: 0.2, previous: { name: 'A', archetype: null, steps: steps('guru') } };
  expect(shares([playbook({ canary })], false)).toEqual({ 'playbook coach': 0.2, 'playbook guru': 0.8 });
});

it('keeps a playbook to its category and stage', () => {
  expect(shares([playbook({ category: 'business' }), playbook({ stage: 'guidance' })])).toEqual({ control: 1 });
});
