import { z } from 'zod';

/** What a person does with a message. */
export const MOVES = ['question', 'story', 'pushback', 'commitment', 'confusion'] as const;
export const Move = z.enum(MOVES);
export type Move = z.infer<typeof Move>;

/** What a message means, as far as choosing a speaker goes. */
export const Signals = z.object({
  /** Self-harm or danger. Implies `distress`. */
  crisis: z.boolean(),
  distress: z.boolean(),
  /** Distress, or a hint of it that is too weak to act on but for keeping unsafe personas out. */
  uneasy: z.boolean().default(false),
  commitment: z.boolean(),
  confusion: z.boolean(),
  pushback: z.boolean(),
  /** Good news of the writer's own. */
  celebration: z.boolean(),
  question: z.boolean(),
  /** Asks for advice, a plan or next steps, with or without a question mark. */
  seeksAdvice: z.boolean(),
  /** How well the message fits each persona, by id: 0 is unrelated, 0.5 clearly theirs, 1 squarely theirs. */
  topics: z.record(z.string(), z.number()),
  /** The cast's category that fits, if one clearly does. */
  category: z.string().nullable(),
  /** False when only words were used. */
  byMeaning: z.boolean(),
});
export type Signals = z.infer<typeof Signals>;

/** Whom the words of a message speak to. Lists hold persona ids, in order of appearance. */
export interface Address {
  addressed: string[];
  /** "Not you, Aris." */
  excluded: string[];
  /** Talked about, not to. */
  mentioned: string[];
  /** "Everyone", "you all": whoever is listening. */
  everyone: boolean;
  /** It speaks to one of the people in the channel. */
  human: boolean;
}
