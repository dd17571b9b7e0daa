import type { Arm } from '../../domain/decision.js';
import { pick, streamFrom } from './chance.js';
import type { Knowledge } from './knowledge.js';
import { isInForce } from './maturity.js';
import { best } from './numbers.js';
import { activeArchetype } from './records.js';
import type { Playbook } from './schemas.js';

const CONTROL_SHARE = 0.1;
/** The share of conversations that go to trials when there is a playbook in force already. */
const TRIAL_SHARE = { ofItself: 0.3, ofStarter: 0.5, ofWeakStarter: 0.9 };
const WEAK = { uses: 5, success: 0.7 };

interface Occasion {
  archetype: string | null;
  /** The archetype is a guess from a first or second message, which only playbooks learned from such writing act on. */
  hunch: boolean;
  category: string;
  stage: string;
  /** Drawn once for each person in each conversation, so that every turn of theirs falls the same way. */
  lot: number;
  /** False where nothing is learned, so that there is no point in a trial or a control. */
  experiments: boolean;
}

interface Assignment {
  arm: Arm;
  /** With the steps to follow, which in a trial or a canary may not be its own. */
  playbook: Playbook | undefined;
}

const ORDINARY: Assignment = { arm: 'control', playbook: undefined };

function asServed(playbook: Playbook, chance: number): Playbook[] {
  const { canary, disabled } = playbook;
  if (disabled) return [];
  if (!canary || chance < canary.share) return [playbook];
  return canary.previous ? [{ ...playbook, ...canary.previous }] : [];
}

/** The archetype's own comes before a general one; then a pin, an admin's word, evidence, and the closer fit. */
function precedence({ archetype, pinned, origin, category, stage, uses }: Playbook): number {
  const claims = [
    archetype !== null,
    pinned,
    origin === 'admin',
    origin === 'learned',
    category !== null,
    stage !== null,
  ];
  return claims.reduce((rank, claim) => 2 * rank + Number(claim), 0) + uses / (uses + 1);
}

function trialShare(standing: Playbook | undefined, candidate: Playbook): number {
  if (!standing) return 1;
  if (standing === candidate) return TRIAL_SHARE.ofItself;
  if (standing.origin === 'admin' || (standing.archetype !== null && candidate.archetype === null)) return 0;
  if (standing.origin === 'learned') return 1;
  const isWeak = standing.uses >= WEAK.uses && (standing.successRate ?? 0) < WEAK.success;
  return isWeak ? TRIAL_SHARE.ofWeakStarter : TRIAL_SHARE.ofStarter;
}

/** Which playbook someone gets, if any, and whether as a trial. */
export function assign({ archetypes, playbooks }: Knowledge, occasion: Occasion): Assignment {
  const { archetype, category, stage, lot, experiments } = occasion;
  const random = streamFrom(lot);
  const [canaryChance, trialChance] = [random(), random()];
  const isTheirs = ({ archetype: key, origin }: Playbook): boolean => {
    if (key === null) return true;
    // What was learned for a merged archetype has been learned again for the one that it went into.
    if (origin === 'learned') return key === archetype;
    return !occasion.hunch && archetype !== null && activeArchetype(archetypes, key)?.key === archetype;
  };
  const theirs = playbooks.flatMap((playbook) => asServed(playbook, canaryChance)).filter(isTheirs);
  const fitting = theirs.filter((one) => (one.category ?? category) === category && (one.stage ?? stage) === stage);

  const standing = best(fitting.filter(isInForce), precedence);
  const usual: Assignment = standing ? { arm: 'playbook', playbook: standing } : ORDINARY;
  const underWay = playbooks.some(({ origin, uses }) => origin === 'learned' || uses > 0);
  if (standing?.pinned || !experiments || !underWay) return usual;
  if (lot < CONTROL_SHARE) return ORDINARY;

  // An archetype that is new to a category tries what it has liked in another, unless an admin said no to that.
  const isNew = !playbooks.some((one) => one.archetype === archetype && one.category === category);
  const candidates = [...fitting, ...theirs.filter((one) => isNew && one.archetype !== null)];
  const candidate = best(
    candidates.filter(({ trials }) => trials.length > 0),
    precedence,
  );
  if (!candidate || trialChance >= trialShare(standing, candidate)) return usual;
  const plan = pick(candidate.trials, random);
  return plan ? { arm: 'trial', playbook: { ...candidate, ...plan } } : usual;
}
