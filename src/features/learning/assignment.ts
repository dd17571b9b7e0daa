// Which playbook is in force for whom, and who gets a trial or the control in its place. Turns, lists and previews all
// ask here, so that they cannot disagree.

import type { Arm } from '../../domain/decision.js';
import { pick, seededByFraction } from './math.js';
import { activeArchetype } from './records.js';
import type { Archetype, Playbook } from './schemas.js';

export interface Repertoire {
  archetypes: readonly Archetype[];
  playbooks: readonly Playbook[];
}

/** Someone at one point in a conversation. */
export interface Situation {
  archetype: string | null;
  /** The archetype is only a guess from their first two messages. Learned playbooks act on that, and others do not. */
  archetypeIsGuess?: boolean;
  category: string;
  stage: string;
}

/** An admin wrote it, or asked for it to be used. */
export function isAdminsChoice({ origin, pinned, canary }: Playbook): boolean {
  return origin === 'admin' || pinned || canary !== null;
}

/** The success rate above which a validated playbook is used outside trials. */
export const USED_BY_DEFAULT_OVER = 0.75;

/** Whether it may be used outside trials. Another playbook may still go before it. */
export function isEligible({ origin, pinned, canary, demoted, maturity, successRate }: Playbook): boolean {
  if (pinned) return true;
  if (origin !== 'learned') return !demoted;
  if (canary) return true;
  return maturity === 'proven' || (maturity === 'validated' && (successRate ?? 0) > USED_BY_DEFAULT_OVER);
}

/** What puts one playbook before another, the weightiest first, each with the words for it. */
const PRECEDENCE: [score: (playbook: Playbook) => number | boolean, because: string][] = [
  [({ pinned }) => pinned, 'is pinned'],
  [({ archetype }) => archetype !== null, 'is for their own archetype'],
  [({ pinned, category }) => pinned && category !== null, 'is pinned for that category'],
  [({ pinned, stage }) => pinned && stage !== null, 'is pinned for that stage'],
  [({ pinned, pinnedAt }) => pinned && pinnedAt, 'was pinned later'],
  [isAdminsChoice, "is an admin's choice"],
  [({ origin }) => origin === 'learned', 'was learned here'],
  [({ category }) => category !== null, 'is for that category'],
  [({ stage }) => stage !== null, 'is for that stage'],
  [({ uses }) => uses, 'has been used more'],
  [({ createdAt }) => -createdAt, 'is older'],
];

/** Why the first goes before the second. Undefined if it does not. */
export function precedes(first: Playbook, second: Playbook): string | undefined {
  const deciding = PRECEDENCE.find(([score]) => Number(score(first)) !== Number(score(second)));
  if (!deciding) return first.key < second.key ? 'comes first in the alphabet' : undefined;
  const [score, because] = deciding;
  return Number(score(first)) > Number(score(second)) ? because : undefined;
}

function foremost(playbooks: readonly Playbook[]): Playbook | undefined {
  return playbooks.reduce((ahead, one) => (ahead && !precedes(one, ahead) ? ahead : one), playbooks[0]);
}

/** The playbook as a conversation gets it: itself, its previous script outside a canary's share, or nothing. */
function withCanary(playbook: Playbook, chance: number): Playbook[] {
  const { canary, disabled } = playbook;
  if (disabled) return [];
  if (!canary || chance < canary.share) return [playbook];
  return canary.previous ? [{ ...playbook, ...canary.previous }] : [];
}

/** The key of the archetype whose people a playbook serves: null for anyone, and undefined for nobody. */
export function servedBy(archetypes: readonly Archetype[], playbook: Playbook): string | null | undefined {
  if (playbook.archetype === null) return null;
  const key = activeArchetype(archetypes, playbook.archetype)?.key;
  // What was learned for a merged archetype is learned again for the one that it went into.
  return key === playbook.archetype || playbook.origin !== 'learned' || isAdminsChoice(playbook) ? key : undefined;
}

/** The playbooks for a person's archetype or for anyone, in any category and stage. */
function playbooksFor({ archetypes, playbooks }: Repertoire, situation: Situation, canaryChance: number): Playbook[] {
  const isTheirs = (playbook: Playbook): boolean =>
    playbook.archetype === null ||
    ((playbook.origin === 'learned' || !situation.archetypeIsGuess) &&
      servedBy(archetypes, playbook) === situation.archetype);
  return playbooks.flatMap((playbook) => withCanary(playbook, canaryChance)).filter(isTheirs);
}

export function appliesIn({ category, stage }: Situation, playbook: Playbook): boolean {
  return (playbook.category ?? category) === category && (playbook.stage ?? stage) === stage;
}

/** The one playbook in force in a situation, if any. By default, for a conversation within every canary's share. */
export function playbookInForce(repertoire: Repertoire, situation: Situation, canaryChance = 0): Playbook | undefined {
  const theirs = playbooksFor(repertoire, situation, canaryChance);
  return foremost(theirs.filter((playbook) => appliesIn(situation, playbook) && isEligible(playbook)));
}

const CONTROL_SHARE = 0.1;
/** The share of conversations that go to trials when there is a playbook in force already. */
const TRIAL_SHARE = { ofItself: 0.3, ofStarter: 0.5, ofWeakStarter: 0.9 };
const WEAK = { uses: 5, success: 0.7 };

/** The share of conversations that try `candidate` in place of the playbook in force. */
function trialShare(current: Playbook | undefined, candidate: Playbook): number {
  if (!current) return 1;
  if (isAdminsChoice(current) || (current.archetype !== null && candidate.archetype === null)) return 0;
  if (current === candidate) return TRIAL_SHARE.ofItself;
  if (current.origin === 'learned') return 1;
  const isWeak = current.uses >= WEAK.uses && (current.successRate ?? 0) < WEAK.success;
  return isWeak ? TRIAL_SHARE.ofWeakStarter : TRIAL_SHARE.ofStarter;
}

interface Draw {
  /** From 0 to 1, drawn once for each person in a conversation, so that all their turns get the same arm. */
  lot: number;
  /** False where nothing is learned, so that there is no point in a trial or a control. */
  experiments: boolean;
}

export interface Assignment {
  arm: Arm;
  /** In a trial or a canary, its steps are replaced by the ones to follow. */
  playbook: Playbook | undefined;
}

const CONTROL: Assignment = { arm: 'control', playbook: undefined };

/** Which playbook someone gets, if any, and whether as a trial. */
export function assign(repertoire: Repertoire, { lot, experiments, ...situation }: Situation & Draw): Assignment {
  const { playbooks } = repertoire;
  const random = seededByFraction(lot);
  const [canaryChance, trialChance] = [random(), random()];
  const current = playbookInForce(repertoire, situation, canaryChance);
  const usual: Assignment = current ? { arm: 'playbook', playbook: current } : CONTROL;
  const hasEvidence = playbooks.some(({ origin, uses }) => origin === 'learned' || uses > 0);
  if (current?.pinned || !experiments || !hasEvidence) return usual;
  if (lot < CONTROL_SHARE) return CONTROL;

  // An archetype with no playbook in this category tries one of its others. A disabled one counts as having one.
  const isNew = !playbooks.some((one) => one.archetype === situation.archetype && one.category === situation.category);
  const candidate = foremost(
    playbooksFor(repertoire, situation, canaryChance).filter(
      (one) => one.trials.length > 0 && (appliesIn(situation, one) || (isNew && one.archetype !== null)),
    ),
  );
  if (!candidate || trialChance >= trialShare(current, candidate)) return usual;
  const plan = pick(candidate.trials, random);
  return plan ? { arm: 'trial', playbook: { ...candidate, ...plan } } : usual;
}
