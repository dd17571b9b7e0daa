import { z } from 'zod';
import { TONES } from './cast.js';
import { Arm } from './knowledge.js';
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

/** What the space has learned about people like this one, whether or not it settled who speaks. */
export const Guidance = z.object({
  /** The key of the archetype that they are matched to. */
  archetype: z.string().nullable(),
  arm: Arm,
  playbook: z
    .object({
      key: z.string(),
      name: z.string(),
      version: z.number(),
      /** From 1. Past the last step there are no roles and no tone, and only what to avoid still holds. */
      step: z.number(),
      roles: z.array(z.string()),
      tone: z.enum(TONES).nullable(),
      nextRoles: z.array(z.string()),
      avoidRoles: z.array(z.string()),
      avoid: z.array(z.string()),
    })
    .nullable(),
  /** Those that weighed on the bids and went into the prompts. */
  insights: z.array(z.object({ key: z.string(), text: z.string() })).optional(),
});
export type Guidance = z.infer<typeof Guidance>;

/** The step that settled a decision. The last three always mean silence. */
export const Source = z.enum([
  'crisis',
  'address',
  'follow-up',
  'command',
  'rule',
  'playbook',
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
  guidance: Guidance.nullable().default(null),
  prediction: Prediction.nullable(),
  /** Whether the previous prediction for this person came true. */
  predictionHit: z.boolean().nullable(),
});
export type Decision = z.infer<typeof Decision>;
