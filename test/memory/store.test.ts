import { scratchFolder, setStage } from '../support/stage.js';
import { describeMemory } from './on-any-store.js';

describeMemory(() => {
  const COTERIE_DATA_DIR = scratchFolder();
  return (options) => setStage({ ...options, env: { ...options?.env, COTERIE_DATA_DIR } });
});
