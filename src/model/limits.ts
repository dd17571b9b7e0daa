import { ModelError } from '../domain/errors.js';
import { digest, LOCAL_SPACE, personKey } from '../domain/place.js';
import type { Space } from '../domain/space.js';
import { DAY, HOUR, MINUTE } from '../domain/time.js';
import type { Model } from '../ports/model.js';
import type { Monitor } from '../ports/monitor.js';
import { claimOnce, countsOf } from '../store/bookkeeping.js';
import type { Services } from '../store/store.js';
import type { Wording } from '../text/messages.js';
import { inEnglish } from '../text/messages.js';
import { ALL_SPACES, accountOf, nextReset, tokensKey, turnsInLastMinute } from './usage.js';

/** The most of the ceiling that one space may use, if another has used any today or yesterday. */
const SPACE_SHARE = 0.75;

/** Past a limit, a person gets the prepared crisis text this often and no more. */
const CRISES_PAST_A_LIMIT = { count: 3, every: 5 * MINUTE };

/** Why the cast may not answer someone just now. */
export interface Limit {
  /** The operator's `ceiling`, a `space-share` or `person-share` of it, the space's own `budget`, or the `rate`. */
  kind: 'ceiling' | 'space-share' | 'person-share' | 'budget' | 'rate';
  /** Tells it from other limits, so that people hear of each once. */
  id: string;
  /** For the person who is refused. */
  reason: Wording;
  liftsAt: number;
}

/** The model was not asked. */
export class LimitError extends ModelError {
  constructor(readonly reason: Wording) {
    super('limit', reason(inEnglish));
  }
}

/** A daily allowance of tokens, and how much of it is used. */
interface Allowance extends Limit {
  account: string;
  cap: number;
  used: number;
}

type Accountant = Omit<Services, 'monitor'> & { model: Pick<Model, 'metered'> };

/** The accounts that a call is charged to. The terminal and the web chat are the operator's, and have no share. */
export function accountsFor(model: Pick<Model, 'metered'>, space: string, person: string): string[] {
  if (!model.metered) return [space];
  return space === LOCAL_SPACE ? [space, ALL_SPACES] : [space, ALL_SPACES, accountOf(space, person)];
}

/** Every allowance that a call for this person comes out of. */
export async function allowancesOf(core: Accountant, space: Space, person: string): Promise<Allowance[]> {
  const { store, policy, clock, model } = core;
  const now = clock.now();
  const ceiling = model.metered ? policy.dailyTokens : null;
  if (ceiling === null && space.dailyTokens === null) return [];

  const theirs = accountOf(space.id, person);
  const ids = [now, now - DAY].flatMap((at) =>
    [ALL_SPACES, LOCAL_SPACE, space.id, theirs].map((account) => tokensKey(account, at)),
  );
  const counts = await countsOf(store, ids);
  const used = (account: string, at = now): number => counts[ids.indexOf(tokensKey(account, at))]?.tokens ?? 0;
  const hoursLeft = (nextReset(now) - now) / HOUR;
  const allowance = (kind: Exclude<Limit['kind'], 'rate'>, account: string, cap: number): Allowance => ({
    kind,
    id: `${account}/${cap}`,
    reason: (t) => `${t(`limit.${kind}`)} ${t('limit.resets', { hours: hoursLeft < 1 ? 0 : Math.round(hoursLeft) })}`,
    liftsAt: nextReset(now),
    account,
    cap,
    used: used(account),
  });

  const allowances = ceiling === null ? [] : [allowance('ceiling', ALL_SPACES, ceiling)];
  if (space.dailyTokens !== null) allowances.push(allowance('budget', space.id, space.dailyTokens));
  if (ceiling === null || space.id === LOCAL_SPACE) return allowances;
  const othersActive = [now, now - DAY].some((at) => used(ALL_SPACES, at) > used(space.id, at) + used(LOCAL_SPACE, at));
  if (othersActive) allowances.push(allowance('space-share', space.id, ceiling * SPACE_SHARE));
  return [...allowances, allowance('person-share', theirs, ceiling * policy.personShare)];
}

async function rateLimit(
  { store, policy, clock }: Accountant,
  space: Space,
  person: string,
): Promise<Limit | undefined> {
  if (policy.turnsPerMinute === null) return undefined;
  const allowed = Math.min(policy.turnsPerMinute, space.turnsPerMinute ?? Infinity);
  const now = clock.now();
  if ((await turnsInLastMinute(store, space.id, person, now)) < allowed) return undefined;
  return {
    kind: 'rate',
    id: `rate/${digest(personKey(space.id, person))}`,
    reason: (t) => t('limit.rate', { allowed }),
    liftsAt: now + MINUTE,
  };
}

/** What would stop the cast from answering this person now. */
export async function findLimit(core: Accountant, space: Space, person: string): Promise<Limit | undefined> {
  const [allowances, rate] = await Promise.all([allowancesOf(core, space, person), rateLimit(core, space, person)]);
  return allowances.find(({ used, cap }) => used >= cap) ?? rate;
}

/** Whether someone who is past a limit gets the prepared crisis text once more. True uses that up. */
export async function claimCrisisReply(core: Accountant, space: string, person: string): Promise<boolean> {
  const { count, every } = CRISES_PAST_A_LIMIT;
  for (let n = 0; n < count; n++) {
    if (await claimOnce(core, `past-limit/${accountOf(space, person)}/${n}`, core.clock.now() + every)) return true;
  }
  return false;
}

export function reportLimit(monitor: Monitor, { kind }: Limit, space: string): void {
  const cause = kind === 'ceiling' ? 'budget' : kind;
  monitor.event('limitReached', { cause, space: kind === 'ceiling' ? ALL_SPACES : space });
  if (kind === 'ceiling') monitor.alert('budget', 'COTERIE_DAILY_TOKENS is spent until 00:00 UTC.');
  if (kind === 'space-share') {
    monitor.alert(
      `share/${space}`,
      `${space} has used three quarters of COTERIE_DAILY_TOKENS. The rest is kept for other spaces.`,
    );
  }
}
