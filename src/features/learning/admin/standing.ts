// Says in plain words whom a playbook is for, what it does, whether it is being used, and what evidence it needs.

import type { Cast, PlaybookStep } from '../../../domain/cast.js';
import { counted, listed, percent } from '../../../text/format.js';
import {
  appliesIn,
  isAdminsChoice,
  isEligible,
  playbookInForce,
  precedes,
  type Repertoire,
  type Situation,
  servedBy,
  USED_BY_DEFAULT_OVER,
} from '../assignment.js';
import { memoize } from '../math.js';
import { activeArchetype } from '../records.js';
import { THRESHOLDS } from '../review.js';
import type { Playbook } from '../schemas.js';
import { runsOf } from './input.js';

/** Those in use first. */
export const STATUSES = [
  'pinned',
  'canary',
  'in force',
  'on trial',
  'outranked',
  'demoted',
  'unmatched',
  'disabled',
] as const;
export type Status = (typeof STATUSES)[number];

export interface Standing {
  status: Status;
  /** The key of the playbook that is used in its place, for some or all of its people. */
  outrankedBy: string | null;
  /** Whom it is for and what it does; whether it is being used; and what evidence it still needs. */
  summary: string;
  use: string;
  needs: string;
}

const RUNS_DESCRIBED = 4;

/** A persona's name if only one has the role. */
function holderOf({ personas }: Cast, role: string): string {
  const [only, other] = personas.filter((persona) => persona.role === role);
  return only && !other ? only.name : `the ${role}`;
}

function describeSteps(cast: Cast, steps: readonly PlaybookStep[]): string {
  const each = steps.map(({ roles, tone }) => {
    const who = listed(roles.map((role) => holderOf(cast, role)));
    return tone === 'balanced' ? who : `${who} (${tone})`;
  });
  const runs = runsOf(each);
  const told = runs.slice(0, RUNS_DESCRIBED).map(({ item, first, last }) => {
    const turns = last - first + 1;
    if (first === 1) return `${turns > 1 ? `their first ${turns} messages go` : 'their first message goes'} to ${item}`;
    return turns > 1 ? `the next ${turns} to ${item}` : `the next to ${item}`;
  });
  return [...told, ...(runs.length > RUNS_DESCRIBED ? ['and so on'] : [])].join(', ');
}

function summaryOf(cast: Cast, { archetypes }: Repertoire, playbook: Playbook): string {
  const { archetype: key, category, stage, steps, avoidRoles } = playbook;
  const archetype = archetypes.find((one) => one.key === key);
  const signs = archetype?.signs[0] ? ` (${archetype.signs.slice(0, 2).join(', ')})` : '';
  const whom = key === null ? 'anyone' : `people who write like the ${archetype?.name ?? key}${signs}`;
  const when = [category && `in ${category} conversations`, stage && `at the ${stage} stage`].filter(Boolean);
  const quiet = avoidRoles[0] ? `, without ${listed(avoidRoles.map((role) => holderOf(cast, role)))}` : '';
  return `For ${[whom, ...when].join(', ')}: ${describeSteps(cast, steps)}${quiet}.`;
}

function needsOf(playbook: Playbook): string {
  const { origin, pinned, maturity, uses, successRate, demoted } = playbook;
  const soFar =
    successRate === null ? '' : ` So far ${percent(successRate)} of ${counted(uses, 'conversation')} went well.`;
  if (pinned) return `It needs no evidence while it is pinned.${soFar}`;
  if (demoted) return `Change its steps or pin it to bring it back.${soFar}`;
  if (origin !== 'learned')
    return `It needs no evidence, and is set aside if it does worse than ordinary routing.${soFar}`;
  if (isEligible({ ...playbook, canary: null }))
    return `It has done better than ordinary routing, beyond chance.${soFar}`;
  const missing = [
    uses < THRESHOLDS.validated.uses && counted(THRESHOLDS.validated.uses - uses, 'more conversation'),
    (successRate ?? 0) <= USED_BY_DEFAULT_OVER && `over ${percent(USED_BY_DEFAULT_OVER)} of them to go well`,
    maturity === 'experimental' && 'a lead over ordinary routing that is too large for chance',
  ];
  return `To be used by default, it needs ${listed(missing.filter((need) => need !== false))}.${soFar}`;
}

/** Another playbook that is in force where this one would apply. */
interface Rival {
  playbook: Playbook;
  everywhere: boolean;
}

function useOf({ archetypes }: Repertoire, playbook: Playbook, rival: Rival | undefined): [Status, string] {
  const { archetype, disabled, pinned, canary, demoted, origin, outweighsFit } = playbook;
  if (disabled) return ['disabled', 'Not used: an admin has disabled it.'];
  if (servedBy(archetypes, playbook) === undefined) {
    const into = activeArchetype(archetypes, archetype)?.name;
    const cause = into
      ? `its people were merged into the ${into}, for whom learning starts from all their conversations`
      : 'nobody is matched to its archetype any more';
    return ['unmatched', `Not used: ${cause}.`];
  }
  if (demoted && !pinned) return ['demoted', 'Not used: it did worse than the alternative.'];
  const ahead = rival && `"${rival.playbook.name}" ${precedes(rival.playbook, playbook) ?? 'is in force'}`;
  const isBarred = rival && (isEligible(playbook) || isAdminsChoice(rival.playbook));
  if (isBarred && rival.everywhere)
    return ['outranked', `Not used${pinned ? ', though pinned' : ''}, because ${ahead}.`];

  const except = isBarred ? `, except where ${ahead}` : '';
  const yields = origin === 'learned' && !isAdminsChoice(playbook) && !outweighsFit;
  const fit = yields ? " It gives way when a message is plainly another persona's subject." : '';
  if (!isEligible(playbook)) return ['on trial', `Used only in trials${except}.${fit}`];
  if (canary) {
    const rest = canary.previous ? 'get its earlier steps' : 'do without it';
    return [
      pinned ? 'pinned' : 'canary',
      `Used in ${percent(canary.share)} of conversations${except}. The rest ${rest}.`,
    ];
  }
  return pinned ? ['pinned', `Always used, because it is pinned${except}.`] : ['in force', `In use${except}.${fit}`];
}

/** Works out each playbook's standing by asking what a turn would get, in every situation that it is meant for. */
export function standingsIn(cast: Cast, repertoire: Repertoire): (playbook: Playbook) => Standing {
  const { archetypes } = repertoire;
  const situationsOf = memoize((archetype: string | null) =>
    cast.categories.flatMap(({ id: category }) =>
      cast.stages.map(({ id: stage }) => {
        const situation: Situation = { archetype, category, stage };
        return { situation, inForce: playbookInForce(repertoire, situation) };
      }),
    ),
  );
  return (playbook) => {
    const whose = servedBy(archetypes, playbook);
    const meant =
      whose === undefined ? [] : situationsOf(whose).filter(({ situation }) => appliesIn(situation, playbook));
    const others = meant.flatMap(({ inForce }) => (inForce && inForce.key !== playbook.key ? inForce : []));
    // One for anyone also gives way to an archetype's own, which is no loss unless it is pinned.
    const own =
      whose === null && playbook.pinned
        ? repertoire.playbooks.filter((one) => one.pinned && !one.disabled && servedBy(archetypes, one))
        : [];
    const [first] = [...others, ...own];
    const rival = first && { playbook: first, everywhere: others.length > 0 && others.length === meant.length };
    const [status, use] = useOf(repertoire, playbook, rival);
    const yielding = whose === null && !playbook.pinned && ['in force', 'canary'].includes(status);
    return {
      status,
      outrankedBy: rival?.playbook.key ?? null,
      summary: summaryOf(cast, repertoire, playbook),
      use: yielding ? `${use} Someone whose archetype has a playbook of its own gets that instead.` : use,
      needs: needsOf(playbook),
    };
  };
}

/** False for what learning is merely trying, with no evidence yet that it helps. */
export function isShown({ archetypes }: Repertoire, playbook: Playbook): boolean {
  const { origin, guess, maturity, archetype, disabled, renamed } = playbook;
  if (origin !== 'learned' || isAdminsChoice(playbook) || disabled || renamed) return true;
  const lapsed = archetypes.some(({ key, state }) => key === archetype && state === 'lapsed');
  return !lapsed && (!guess || maturity !== 'experimental');
}
