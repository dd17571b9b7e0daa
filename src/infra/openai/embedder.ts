import { z } from 'zod';
import { ModelError } from '../../domain/errors.js';
import type { Embedder } from '../../ports/model.js';
import { createEndpoint, type EndpointOptions, throwIfErrorBody } from './endpoint.js';

const BATCH_SIZE = 32;
/** Roughly the 512 tokens of the smallest common embedding models, some of which refuse longer input. */
const MAX_CHARACTERS = 1500;

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
});

export function createEndpointEmbedder(options: EndpointOptions & { model: string }): Embedder {
  const { model } = options;
  const endpoint = createEndpoint(options);
  const closed = new AbortController();

  function readVectors(body: unknown, count: number): Float32Array[] {
    throwIfErrorBody(body);
    const rows = Embeddings.safeParse(body).data?.data ?? [];
    if (rows.length !== count || !rows.every(({ embedding }) => embedding.some(Boolean))) {
      throw new ModelError(
        'model',
        `"${model}" at ${endpoint.host} gave no usable embeddings. Set COTERIE_EMBEDDINGS to an embedding model, or to "local".`,
      );
    }
    return rows
      .toSorted((a, b) => a.index - b.index)
      .map(({ embedding }) => {
        const length = Math.hypot(...embedding);
        return Float32Array.from(embedding, (value) => value / length);
      });
  }

  function embedBatch(texts: string[]): Promise<Float32Array[]> {
    // OpenAI refuses an empty string, and half of a surrogate pair.
    const input = texts.map((text) => text.slice(0, MAX_CHARACTERS).replace(/\p{Surrogate}/gu, '') || ' ');
    // Left to itself the SDK asks for base64, and silently garbles the answer of a server that sends floats anyway.
    const body = { model, input, encoding_format: 'float' } as const;
    return endpoint.call(
      model,
      async (client, signal) => readVectors(await client.embeddings.create(body, { signal }), input.length),
      closed.signal,
    );
  }

  return {
    id: `endpoint:${model}`,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += BATCH_SIZE) {
        vectors.push(...(await embedBatch(texts.slice(start, start + BATCH_SIZE))));
      }
      return vectors;
    },
    close: async () => closed.abort(),
  };
}
