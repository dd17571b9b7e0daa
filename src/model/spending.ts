// What the model's calls have cost. The amounts are kept in the rows that count a day's tokens.

import { DAY } from '../domain/time.js';
import type { ModelRequest } from '../ports/model.js';
import { countsOf } from '../store/bookkeeping.js';
import type { Store } from '../store/store.js';
import { KEPT_DAYS, tokensKey } from './usage.js';

/** What one call comes to. `cost` is in US dollars, and undefined where no price is known. */
export interface Charge {
  tokens: number;
  cost?: number;
}

export interface Share {
  name: string;
  dollars: number;
}

/** In US dollars. Days are by UTC. */
export interface Spending {
  days: number;
  today: number;
  total: number;
  /** The dearest first. */
  byPurpose: Share[];
  byPersona: Share[];
  /** Used by a model whose price is not known, and so in none of these sums. */
  unpricedTokens: number;
}

const PURPOSES: Record<string, string> = {
  reply: 'replies',
  route: 'routing',
  summary: 'summaries',
  notes: 'notes',
  analysis: 'analysis',
  draft: 'cast drafts',
} satisfies Record<ModelRequest['purpose'], string>;

/** What to add to a day's row. */
export function spendingOf({ tokens, cost }: Charge, purpose: string, persona?: string): Record<string, number> {
  if (cost === undefined) return { unpriced: tokens };
  return { cost, [`purpose:${purpose}`]: cost, ...(persona && { [`persona:${persona}`]: cost }) };
}

/** Of the last `days`, or as many as are kept. Undefined if nothing in them had a price. */
export async function spendingIn(
  store: Store,
  account: string,
  {
    now,
    days = KEPT_DAYS,
    personas,
  }: { now: number; days?: number; personas: readonly { id: string; name: string }[] },
): Promise<Spending | undefined> {
  const ids = Array.from({ length: Math.min(days, KEPT_DAYS) }, (_, back) => tokensKey(account, now - back * DAY));
  const rows = await countsOf(store, ids);
  const sums = new Map<string, number>();
  for (const [key, amount] of rows.flatMap(Object.entries<number>)) sums.set(key, (sums.get(key) ?? 0) + amount);
  const shares = (kind: string, nameOf: (id: string) => string | undefined): Share[] =>
    [...sums]
      .filter(([key]) => key.startsWith(kind))
      .map(([key, dollars]) => ({ name: nameOf(key.slice(kind.length)) ?? key.slice(kind.length), dollars }))
      .sort((a, b) => b.dollars - a.dollars);

  const total = sums.get('cost');
  if (total === undefined) return undefined;
  return {
    days: ids.length,
    today: rows[0]?.cost ?? 0,
    total,
    byPurpose: shares('purpose:', (purpose) => PURPOSES[purpose]),
    byPersona: shares('persona:', (id) => personas.find((persona) => persona.id === id)?.name),
    unpricedTokens: sums.get('unpriced') ?? 0,
  };
}
