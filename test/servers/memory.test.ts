import { afterAll, beforeAll } from 'vitest';
import { describeMemory } from '../memory/on-any-store.js';
import { type Server, startMongo, startRedis } from '../support/servers.js';
import { setStage } from '../support/stage.js';

let mongo: Server;
let redis: Server;
let databases = 0;

beforeAll(async () => {
  [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
}, 600_000);
afterAll(() => Promise.all([mongo?.stop(), redis?.stop()]));

describeMemory(() => {
  const servers = { MONGODB_URI: `${mongo.url}/memory${++databases}`, REDIS_URL: redis.url };
  return (options) => setStage({ ...options, env: { ...options?.env, ...servers } });
});
