import { describe } from 'vitest';
import { scratchFolder } from '../support/stage.js';
import { jobsContract } from './jobs.js';

describe('the local queue', () => {
  jobsContract(async () => ({ COTERIE_DATA_DIR: scratchFolder() }));
});
