import { z } from 'zod';

/** A call of a tool that changes something. It goes through these states once, so it never runs twice. */
export const Confirmation = z.object({
  /** Short enough for a button. */
  id: z.string(),
  space: z.string(),
  channel: z.string(),
  conversation: z.string().nullable(),
  /** The only one who may answer. */
  person: z.string(),
  persona: z.string(),
  personaName: z.string(),
  /** The message that led to it. */
  source: z.string(),
  /** The model's call, as JSON. */
  call: z.string(),
  /** The question has been posted, with the arguments. */
  shown: z.boolean(),
  /** The platform's id for the question, where it gives one. */
  postId: z.string().nullable(),
  state: z.enum(['asked', 'declined', 'approved', 'running', 'done', 'failed']),
  /** The message that says yes or no. Its turn runs the tool. */
  answer: z.string().nullable(),
  /** What the model was told of the run. */
  result: z.string(),
  storedAt: z.number(),
});
export type Confirmation = z.infer<typeof Confirmation>;
