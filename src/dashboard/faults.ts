import type { ModelFault } from '../domain/errors.js';

const DOCTOR = 'The operator can find the cause with `coterie doctor`.';

/** A model's failures, as an admin is told of them. */
export const FAULTS: Record<ModelFault, { cause: string; remedy: string }> = {
  unreachable: { cause: 'the model could not be reached', remedy: DOCTOR },
  timeout: { cause: 'the model took too long', remedy: DOCTOR },
  key: {
    cause: 'the model’s provider refused the API key',
    remedy: 'The operator can set a new one with `coterie init`.',
  },
  credit: { cause: 'the model’s account is out of credit', remedy: 'The operator must add credit with the provider.' },
  rate: { cause: 'the model’s provider was limiting requests', remedy: 'It usually passes within minutes.' },
  model: { cause: 'the chosen model is not available', remedy: DOCTOR },
  request: { cause: 'the model refused the request', remedy: DOCTOR },
  empty: { cause: 'the model gave an empty answer', remedy: '`/retry` asks again.' },
  limit: { cause: 'a budget ran out', remedy: '`/budget` shows which, and changes this space’s own.' },
};
