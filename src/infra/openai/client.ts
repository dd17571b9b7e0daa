import OpenAI, { type APIError } from 'openai';
import { z } from 'zod';

const Nested = z.object({
  error: z.looseObject({ message: z.string(), metadata: z.object({ raw: z.string() }).optional().catch(undefined) }),
});

/** The shapes of providers' error bodies, each turned into OpenAI's. */
const ErrorBody = z.union([
  // OpenRouter's own message is "Provider returned error". What went wrong is in `raw`.
  Nested.transform(({ error }) => ({ error: { ...error, message: error.metadata?.raw ?? error.message } })),
  // Gemini
  z.tuple([Nested]).transform(([body]) => body),
  // vLLM, Mistral, and whatever else is built on FastAPI
  z.looseObject({ message: z.string() }).transform((error) => ({ error })),
  z.object({ detail: z.string() }).transform(({ detail }) => ({ error: { message: detail } })),
]);

/** The SDK reports an error of any shape but OpenAI's as "no body", which hides both the cause and the remedy. */
export class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, ErrorBody.safeParse(body).data ?? body, message, headers);
  }
}
