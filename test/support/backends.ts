import { afterAll } from 'vitest';
import { startMongo, startRedis } from './servers.js';

/** MongoDB and Redis for the tests of one file. Each call of `fresh` gives the settings of a new database. */
export async function useServers() {
  const [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
  afterAll(() => Promise.all([mongo.stop(), redis.stop()]));
  let databases = 0;
  return { mongo, redis, fresh: () => ({ MONGODB_URI: `${mongo.url}/test${++databases}`, REDIS_URL: redis.url }) };
}
