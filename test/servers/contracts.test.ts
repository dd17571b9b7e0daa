import { randomUUID } from 'node:crypto';
import { describe } from 'vitest';
import { connectMongo } from '../../src/infra/mongo/database.js';
import { databaseContract } from '../contracts/database.js';
import { jobsContract } from '../contracts/jobs.js';
import { useServers } from '../support/backends.js';

const { mongo, redis } = await useServers();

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
