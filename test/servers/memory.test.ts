import { describeMemory } from '../memory/on-any-store.js';
import { useServers } from '../support/backends.js';
import { setStage } from '../support/stage.js';

const { fresh } = await useServers();

describeMemory(() => {
  const servers = fresh();
  return (options) => setStage({ ...options, env: { ...options?.env, ...servers } });
});
