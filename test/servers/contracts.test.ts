import { randomUUID } from 'node:crypto';
import { afterAll, describe } from 'vitest';
import { connectMongo } from '../../src/infra/mongo/database.js';
import { databaseContract } from '../contracts/database.js';
import { jobsContract } from '../contracts/jobs.js';
import { startMongo, startRedis } from '../support/servers.js';

const [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
afterAll(() => Promise.all([mongo.stop(), redis.stop()]));

describe('MongoDB', () => {
  databaseContract(() => {
    const uri = `${mongo.url}/${randomUUID()}`;
    return () => connectMongo(uri);
  });
});

describe('BullMQ', () => {
  jobsContract(async () => {
    await redis.flush();
    return { MONGODB_URI: mongo.url, REDIS_URL: redis.url };
  });
});
