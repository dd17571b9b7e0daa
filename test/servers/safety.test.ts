import { beforeEach } from 'vitest';
import { describeAudience } from '../safety/audience.js';
import { describeErasure } from '../safety/erasure.js';
import { describeSpending } from '../safety/spending.js';
import { useServers } from '../support/backends.js';

const { redis, fresh } = await useServers();

// A queue outlives its test, and its jobs would reach the next one's bot.
beforeEach(redis.flush);

describeErasure(fresh);
describeAudience(fresh);
describeSpending(fresh);
