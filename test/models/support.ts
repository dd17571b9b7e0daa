import { afterEach, beforeEach } from 'vitest';
import { createModel } from '../../src/app/models.js';
import { readSettings } from '../../src/app/settings.js';
import type { ModelRequest } from '../../src/ports/model.js';
import { type FakeModel, startFakeModel } from '../fakes/model.js';

export const REQUEST: ModelRequest = {
  purpose: 'reply',
  maxTokens: 100,
  messages: [
    { role: 'system', content: 'You are Kofi.' },
    { role: 'user', content: 'Dana: should I move?' },
  ],
};
export const TOOL = { name: 'change_stage', description: 'Moves on.', parameters: { type: 'object' } };

export const refusal = (message: string, status = 400) => ({ status, raw: { error: { message } } });

/** A new endpoint for each test of the file, which serves the model "main". */
export function useEndpoint() {
  const endpoint = {
    fake: undefined as unknown as FakeModel,
    open: (environment = {}) =>
      createModel(
        readSettings({ OPENAI_BASE_URL: endpoint.fake.url, COTERIE_MODEL: 'main', ...environment }),
        () => {},
      ),
    ask: async (request: Partial<ModelRequest> = {}, environment = {}) =>
      (await endpoint.open(environment)).complete({ ...REQUEST, ...request }),
  };
  beforeEach(async () => {
    endpoint.fake = await startFakeModel({ reply: () => 'Go and see.', models: ['main'] });
  });
  afterEach(() => endpoint.fake.close());
  return endpoint;
}
