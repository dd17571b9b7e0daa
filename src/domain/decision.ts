import { z } from 'zod';
import { TONES } from './cast.js';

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

/** `control` is ordinary routing, `trial` a playbook that has yet to earn its place, `playbook` one that is in force. */
export const ARMS = ['control', 'trial', 'playbook'] as const;
export const Arm = z.enum(ARMS);
export type Arm = z.infer<typeof Arm>;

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
