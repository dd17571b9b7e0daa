import { UsageError } from '../src/domain/errors.js';
import type { Space } from '../src/domain/space.js';
import { allowancesOf } from '../src/model/limits.js';
import { tokensOn, whenReset } from '../src/model/usage.js';
import { reviseSpace } from '../src/store/spaces.js';
import { counted } from '../src/text/format.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs } from './shared/format.js';
import { addAndRemove, describePeople, requireId } from './shared/options.js';
import { describeSpending } from './shared/spending.js';

const WHOLE_NUMBER = /^(?:\d{1,12}|\d{1,3}(?:[, _]\d{3}){1,3}|\d{1,6}[km])$/i;

/** Null for `none`. */
function limitFrom(option: string, typed: string, least: number): number | null {
  if (typed.toLowerCase() === 'none') return null;
  const limit = Number(typed.replace(/m$/i, '000000').replace(/k$/i, '000').replace(/\D/g, ''));
  if (WHOLE_NUMBER.test(typed) && limit >= least) return limit;
  throw new UsageError(`The option "${option}" must be a whole number from ${least}, or "none".`);
}

function rateFrom({ core }: Context, typed: string): number | null {
  const rate = limitFrom('rate', typed, 1);
  const ceiling = core.policy.turnsPerMinute;
  if (rate !== null && ceiling !== null && rate > ceiling) {
    throw new UsageError(`Whoever runs this Coterie allows at most ${ceiling} turns a minute. Choose that or fewer.`);
  }
  return rate;
}

async function describe(context: Context, space: Space): Promise<string> {
  const { store, policy, clock } = context.core;
  const spending = await describeSpending(context);
  const [[used], allowances] = await Promise.all([
    tokensOn(store, space.id, [clock.now()]),
    allowancesOf(context.core, space, context.actor.id),
  ]);
  const operators = allowances.filter(({ kind }) => kind === 'ceiling' || kind === 'space-share');
  const rate = Math.min(space.turnsPerMinute ?? Infinity, policy.turnsPerMinute ?? Infinity);
  const ceilingReached = operators.some((allowance) => allowance.used >= allowance.cap);
  return paragraphs(
    bullets([
      `Daily cap: ${space.dailyTokens === null ? 'none' : counted(space.dailyTokens, 'token')}`,
      `Used today: ${counted(used ?? 0, 'token')}. The count resets ${whenReset(clock.now())}.`,
      ...spending,
      `Rate per person: ${rate === Infinity ? 'no limit' : `${counted(rate, 'turn')} a minute`}`,
      `Ignored: ${await describePeople(context, space.ignored)}`,
    ]),
    operators.length > 0 &&
      `Whoever runs this Coterie has also set a daily ceiling over all spaces, which ${ceilingReached ? 'is' : 'is not'} used up.`,
  );
}

export const budget = defineCommand({
  name: 'budget',
  description: 'See or limit what this space uses, and ignore people',
  details: 'None of these can lift a limit that the operator has set.',
  access: 'admin',
  options: [
    { name: 'tokens', description: 'The most model tokens in a day, or "none"', type: 'word' },
    {
      name: 'rate',
      description: 'The most turns a minute for each person, or "none" for the operator\'s limit',
      type: 'word',
      byName: true,
    },
    { name: 'ignore', description: 'Someone the cast should ignore', type: 'person', byName: true },
    { name: 'unignore', description: 'Someone the cast should hear again', type: 'person', byName: true },
  ],
  examples: ['budget', 'budget 200000', 'budget rate 5', 'budget ignore @someone'],
  async run(context, { tokens, rate, ignore, unignore }) {
    if (!(tokens || rate || ignore || unignore)) return { text: await describe(context, context.space) };
    const limits: Partial<Space> = {};
    if (tokens) limits.dailyTokens = limitFrom('tokens', tokens, 0);
    if (rate) limits.turnsPerMinute = rateFrom(context, rate);
    const space = await reviseSpace(context.core.store, context.space.id, ({ ignored }) => ({
      ...limits,
      ignored: addAndRemove(ignored, requireId(context, ignore), requireId(context, unignore)),
    }));
    return { text: paragraphs('Saved.', await describe(context, space)) };
  },
});
