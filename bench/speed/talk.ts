import { startFakeModel } from '../../test/fakes/model.js';
import type { Defer } from '../support/cleanup.js';
import type { Env } from '../support/processes.js';

const PLANS = ['move to', 'take a job in', 'open a bakery in', 'study in', 'buy a flat in', 'spend a year in', 'visit'];
const TOWNS = ['Porto', 'Leeds', 'Osaka', 'Accra', 'Lyon', 'Quito', 'Tartu', 'Perth', 'Split', 'Pune', 'Bergen'];
const FACTS = ['My sister lives near', 'I grew up outside', 'I have two old friends in', 'My partner works in'];

export const PEOPLE = ['alice', 'bob', 'admin'];

/** No two are the same, so that no cache answers for them. */
export function sentence(n: number): string {
  return `${FACTS[n % FACTS.length]} ${TOWNS[(n * 3) % TOWNS.length]}, and I have saved ${1000 + n} euros.`;
}

/** A whole question to one persona, with something in it to remember. */
export function question(n: number): string {
  return `Kofi, should I ${PLANS[n % PLANS.length]} ${TOWNS[n % TOWNS.length]}? ${sentence(n)} What would you do?`;
}

/** The settings for a loopback model that takes this long over every call. */
export async function startModel(delayMs: number, defer: Defer): Promise<Env> {
  const model = await startFakeModel({ delayMs });
  defer(model.close);
  return { OPENAI_BASE_URL: model.url, COTERIE_MODEL: 'fake' };
}

/** With these, nothing but the work itself holds a turn up. */
export const FLAT_OUT: Env = {
  COTERIE_EMBEDDINGS: 'off',
  COTERIE_PACING: 'instant',
  COTERIE_TURNS_PER_MINUTE: '1000000',
};
