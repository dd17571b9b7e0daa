import { describe } from 'vitest';
import { itLearnsOnce } from '../learning/once.js';
import { setUpLearning } from '../learning/support.js';
import { useServers } from '../support/backends.js';

const { fresh } = await useServers();

describe('learning on MongoDB and BullMQ', () => {
  itLearnsOnce(() => setUpLearning({ env: fresh() }));
});
