import { afterAll, beforeAll, describe } from 'vitest';
import { itLearnsOnce } from '../learning/once.js';
import { setClassroom } from '../learning/support.js';
import { type Server, startMongo, startRedis } from '../support/servers.js';

let mongo: Server;
let redis: Server;
let databases = 0;

beforeAll(async () => {
  [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
}, 600_000);
afterAll(() => Promise.all([mongo?.stop(), redis?.stop()]));

describe('learning on MongoDB and BullMQ', () => {
  itLearnsOnce(() =>
    setClassroom({ env: { MONGODB_URI: `${mongo.url}/learning${++databases}`, REDIS_URL: redis.url } }),
  );
});
