import { createHash, randomBytes } from 'node:crypto';
import type { DashboardToken } from '../domain/bookkeeping.js';
import { type Actor, LOCAL_SPACE } from '../domain/place.js';
import { CLOCK_SKEW, DAY, HOUR, MINUTE, timeLeft } from '../domain/time.js';
import type { Services } from './store.js';

type Keeper = Pick<Services, 'store' | 'clock'>;

export const LINK_MINUTES = 10;
/** A platform does not tell us when someone stops managing a space, so this is also how long that goes unnoticed. */
export const SESSION_HOURS = 8;

const LIFETIME = { link: LINK_MINUTES * MINUTE, session: SESSION_HOURS * HOUR, operator: 365 * DAY };
const OPERATOR = 'operator';

/** Only the hash is stored, so a copy of the database signs nobody in. */
function idOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

async function issue({ store, clock }: Keeper, pass: Omit<DashboardToken, 'id' | 'expiresAt'>): Promise<string> {
  // Hexadecimal, because a chat app may read other characters as Markdown.
  const token = randomBytes(24).toString('hex');
  await store.passes.insert({ ...pass, id: idOf(token), expiresAt: clock.now() + LIFETIME[pass.kind] });
  return token;
}

async function findPass(
  { store, clock }: Keeper,
  kind: DashboardToken['kind'],
  token: string,
): Promise<DashboardToken | undefined> {
  const pass = await store.passes.get(idOf(token));
  return pass?.kind === kind && timeLeft(pass.expiresAt, clock.now(), LIFETIME[kind] + CLOCK_SKEW) > 0
    ? pass
    : undefined;
}

/** The token is in the fragment, which a browser sends to no server, so no proxy logs it and no preview spends it. */
export async function issueLink(keeper: Keeper, dashboardUrl: string, space: string, actor: Actor): Promise<string> {
  const { id: person, name, managesSpace, roles, readsAll = false } = actor;
  const pass = { kind: 'link', space, person, name, managesSpace, roles, readsAll } as const;
  return `${dashboardUrl}#/sign-in/${await issue(keeper, pass)}`;
}

/** A session's token for the one caller, in any process, who gets to the link first. */
export async function redeemLink(keeper: Keeper, token: string): Promise<string | undefined> {
  const link = await findPass(keeper, 'link', token);
  if (!link || (await keeper.store.passes.delete({ id: link.id })) === 0) return undefined;
  return issue(keeper, { ...link, kind: 'session' });
}

export function findSession(keeper: Keeper, token: string): Promise<DashboardToken | undefined> {
  return findPass(keeper, 'session', token);
}

export async function endSession({ store }: Keeper, token: string): Promise<void> {
  await store.passes.delete({ id: idOf(token), kind: 'session' });
}

/** Each name has a web chat of its own, so a later link must be for the same one. */
export async function rememberOperator({ store, clock }: Keeper, { id: person, name }: Actor): Promise<void> {
  const rights = { managesSpace: false, roles: [], readsAll: false };
  const expiresAt = clock.now() + LIFETIME.operator;
  await store.passes.put({ id: OPERATOR, kind: OPERATOR, space: LOCAL_SPACE, person, name, ...rights, expiresAt });
}

export async function lastOperatorName({ store }: Pick<Keeper, 'store'>): Promise<string | undefined> {
  return (await store.passes.get(OPERATOR))?.name;
}
