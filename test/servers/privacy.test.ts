import { createConnection } from 'mongoose';
import { afterAll, beforeAll, describe } from 'vitest';
import { itForgets } from '../privacy/forgetting.js';
import { type Server, startMongo, startRedis } from '../support/servers.js';
import { setStage } from '../support/stage.js';

let mongo: Server;
let redis: Server;
let databases = 0;

beforeAll(async () => {
  [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
}, 600_000);
afterAll(() => Promise.all([mongo?.stop(), redis?.stop()]));

async function collections(uri: string) {
  const connection = await createConnection(uri).asPromise();
  const all = await connection.db!.collections();
  const documents = await Promise.all(all.map((collection) => collection.find().toArray()));
  await connection.close();
  return JSON.stringify(documents);
}

describe('forget, read from the collections of MongoDB', () => {
  itForgets(async () => {
    const uri = `${mongo.url}/privacy${++databases}`;
    const stage = await setStage({ env: { MONGODB_URI: uri, REDIS_URL: redis.url } });
    return { stage, raw: () => collections(uri) };
  });
});
