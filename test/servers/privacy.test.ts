import { createConnection } from 'mongoose';
import { describe } from 'vitest';
import { itErasesASpace } from '../privacy/erasing.js';
import { itForgets } from '../privacy/forgetting.js';
import { useServers } from '../support/backends.js';
import { setStage } from '../support/stage.js';

const { fresh } = await useServers();

async function collections(uri: string) {
  const connection = await createConnection(uri).asPromise();
  const all = await connection.db!.collections();
  const documents = await Promise.all(all.map((collection) => collection.find().toArray()));
  await connection.close();
  return JSON.stringify(documents);
}

describe('forget, read from the collections of MongoDB', () => {
  itForgets(async () => {
    const env = fresh();
    return { stage: await setStage({ env }), raw: () => collections(env.MONGODB_URI) };
  });
});

describe('erasing a space from MongoDB', () => itErasesASpace(fresh));
