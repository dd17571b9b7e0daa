import { z } from 'zod';
import { SECOND } from '../../domain/time.js';
import type { Endpoint } from './endpoint.js';

const PATIENCE_MS = 10 * SECOND;

/** OpenAI and OpenRouter each have a name for it, and give a date or seconds since 1970. */
const EndDate = z
  .union([z.number().transform((seconds) => seconds * SECOND), z.string().transform(Date.parse)])
  .pipe(z.number())
  .optional()
  .catch(undefined);

const Listing = z.object({
  data: z.array(
    z.object({ id: z.string(), created: z.number().catch(0), shutdown_date: EndDate, expiration_date: EndDate }),
  ),
});

export interface ListedModel {
  id: string;
  /** When the provider stops serving it. */
  endsAt: number | undefined;
}

/** The models that an endpoint serves, newest first. */
export async function listModels(endpoint: Endpoint): Promise<ListedModel[]> {
  const body = await endpoint.call(
    '',
    (client, signal) => client.get('/models', { signal }),
    AbortSignal.timeout(PATIENCE_MS),
  );
  return Listing.parse(body)
    .data.sort((a, b) => b.created - a.created)
    .map((model) => ({ id: model.id.replace(/\p{Cc}/gu, ''), endsAt: model.shutdown_date ?? model.expiration_date }));
}
