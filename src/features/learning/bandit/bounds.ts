import type { Cast, Tone } from '../../../domain/cast.js';
import { mean, sum } from '../numbers.js';
import type { Playbook } from '../schemas.js';
import type { Bounds } from './plans.js';
import type { Case } from './rewards.js';

/** Celebration is for good news, not a manner. */
const TONES_TRIED: Tone[] = ['balanced', 'gentle', 'direct', 'challenging'];
const FIRST_DOSE = 2;
/** A starter's warnings hold until an archetype has had this many conversations. */
const HEEDED_FOR = 15;

/** The turns that a sharp voice may have: a few, and more as conversations with it go better than those without. */
function doseOf(role: string, theirs: readonly Case[]): number {
  const hears = ({ turns }: Case): boolean => turns.some(({ roles }) => roles.includes(role));
  const usual = mean(theirs.filter((one) => !hears(one)).map(({ quality }) => quality));
  const welcomes = sum(theirs.filter(hears).map(({ quality }) => Math.sign(quality - usual)));
  return FIRST_DOSE * (1 + Math.max(0, welcomes));
}

/**
 * Trials are made on real people, so they do not do to someone what would plainly be unwelcome merely to find out.
 * `theirs` are an archetype's cases, and `starters` the playbooks that the cast has for it.
 */
export function boundsFor(cast: Cast, theirs: readonly Case[], starters: readonly Playbook[]): Bounds {
  const heeded = theirs.length < HEEDED_FOR ? starters : [];
  const warnedOf = (playbooks: readonly Playbook[]): string[] => playbooks.flatMap(({ avoidRoles }) => avoidRoles);
  const sharp = [...cast.personas.filter(({ safe }) => !safe).map(({ role }) => role), ...warnedOf(starters)];
  const wantsGentle = heeded.some(({ steps }) => steps.some(({ tone }) => tone === 'gentle'));
  return {
    tones: TONES_TRIED.filter((tone) => tone !== 'challenging' || !wantsGentle),
    turns: new Map(sharp.map((role) => [role, warnedOf(heeded).includes(role) ? 0 : doseOf(role, theirs)])),
  };
}
