import { beforeEach, describe } from 'vitest';
import { describeAudience } from '../safety/audience.js';
import { describeErasure } from '../safety/erasure.js';
import { describeSpending } from '../safety/spending.js';
import { useServers } from '../support/backends.js';

const { redis, fresh } = await useServers();

// A queue outlives its test, and its jobs would reach the next one's bot.
beforeEach(redis.flush);

describe.each([
  ['MongoDB', fresh],
  ['SQLite', () => ({})],
])('the built bot on %s', (_name, store) => {
  describeErasure(store);
  describeAudience(store);
  describeSpending(store);
});
