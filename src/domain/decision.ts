import { z } from 'zod';
import { TONES } from './cast.js';
import { Move, Signals } from './signals.js';

export const Speaker = z.object({
  persona: z.string(),
  /**
   * `asked` and `lead` owe an answer. `second` adds to the lead's, and is written at the same time. `chime` and
   * `debate` are written after reading what came before. `volunteer` speaks up unasked.
   */
  part: z.enum(['asked', 'lead', 'second', 'chime', 'debate', 'volunteer']),
});
export type Speaker = z.infer<typeof Speaker>;

export const PersonState = z.enum(['exploring', 'resistant', 'committed', 'confused']);
export type PersonState = z.infer<typeof PersonState>;

/** What the person is expected to do next. */
export const Prediction = z.object({
  move: Move,
  probability: z.number(),
  responders: z.array(z.string()),
  path: z.array(z.object({ move: Move, state: PersonState })),
  momentum: z.enum(['building', 'steady', 'fading']),
  outcome: z.enum(['breakthrough', 'commitment', 'stall', 'exit']),
  alternatives: z.array(z.object({ move: Move, probability: z.number(), trigger: z.string() })),
  risks: z.array(z.enum(['overwhelm', 'confusion', 'resistance'])),
});
export type Prediction = z.infer<typeof Prediction>;

/** The step that settled a decision. The last three always mean silence. */
export const Source = z.enum([
  'crisis',
  'address',
  'follow-up',
  'command',
  'rule',
  'bid',
  'model',
  'fallback',
  'mode',
  'withdrawn',
  'limit',
]);
export type Source = z.infer<typeof Source>;

/** Who speaks, and why. It holds none of the person's words. */
export const Decision = z.object({
  source: Source,
  /** In plain words, for `/why`. */
  reason: z.string(),
  /** Personas singled out, whether or not they can answer. */
  addressed: z.array(z.string()),
  speakers: z.array(Speaker),
  /** An emoji in place of a reply. */
  reaction: z.string().nullable(),
  tone: z.enum(TONES),
  /** A close call: the router model is asked, and until then `speakers` is the best guess. */
  needsModel: z.boolean(),
  stage: z.string(),
  move: Move,
  signals: Signals,
  /** Best first. Empty when an earlier step settled it. */
  bids: z.array(z.object({ persona: z.string(), score: z.number() })),
  prediction: Prediction.nullable(),
  /** Whether the previous prediction for this person came true. */
  predictionHit: z.boolean().nullable(),
});
export type Decision = z.infer<typeof Decision>;
