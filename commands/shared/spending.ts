import { type Share, spendingIn } from '../../src/model/spending.js';
import { counted, plain } from '../../src/text/format.js';
import { dollars } from '../../src/text/money.js';
import type { Context } from './command.js';

const MOST_PERSONAS = 10;

function listed(shares: Share[]): string {
  return shares.map((share) => `${plain(share.name)} ${dollars(share.dollars)}`).join(', ');
}

/** Lines for a list. None where no price is known. */
export async function describeSpending({ core, space, cast }: Context, days?: number): Promise<string[]> {
  await core.gate.flush();
  const spending = await spendingIn(core.store, space.id, { now: core.clock.now(), days, personas: cast.personas });
  if (!spending) return [];
  const { today, total, byPurpose, byPersona, unpricedTokens } = spending;
  const unpriced = unpricedTokens > 0 ? `, and ${counted(unpricedTokens, 'token')} whose price is not known` : '';
  return [
    `Cost: ${dollars(today)} today, ${dollars(total)} in the last ${counted(spending.days, 'day')}${unpriced}`,
    `By purpose: ${listed(byPurpose)}`,
    ...(byPersona.length > 0 ? [`By persona: ${listed(byPersona.slice(0, MOST_PERSONAS))}`] : []),
  ];
}
