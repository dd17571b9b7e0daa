import { z } from 'zod';
import { TONES } from './cast.js';
import { Personal } from './feedback.js';

/** What a person does with a message. */
export const MOVES = ['question', 'story', 'pushback', 'commitment', 'confusion'] as const;
export const Move = z.enum(MOVES);
export type Move = z.infer<typeof Move>;

/**
 * How likely it is that someone is in danger. All between `none` and `certain` get the router's opinion. Without that,
 * `faint` is ignored, `doubtful` gets a gentle reply with a line of help, and `likely` is a crisis.
 */
const DANGERS = ['none', 'faint', 'doubtful', 'likely', 'certain'] as const;
export type Danger = (typeof DANGERS)[number];

export function isAtLeast(danger: Danger, level: Danger): boolean {
  return DANGERS.indexOf(danger) >= DANGERS.indexOf(level);
}

/** What a message means, as far as choosing a speaker goes. */
export const Signals = z.object({
  /** Self-harm or danger, as a best guess: `danger` is `doubtful` or more. */
  crisis: z.boolean(),
  danger: z.enum(DANGERS).default('none'),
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
  /** It brings or carries on something to work through, and is no small talk or plain question. */
  matter: z.boolean().default(false),
  /** Some of it is not English, so the other signals may have missed anything. */
  unreadable: z.boolean().default(false),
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
  /** "Shut up, Aris": excluded, and for more than this turn. */
  hushed: string[];
  /** Talked about, not to. */
  mentioned: string[];
  /** Those whose place in these lists is only a guess. */
  unsure: string[];
  /** "Everyone", "you all": whoever is listening. */
  everyone: boolean;
  /** "Each of you": an answer is wanted from every one of them. */
  each: boolean;
  /** It speaks to one of the people in the channel. */
  human: false | 'guess' | 'sure';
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

/** How several speakers answer together: arguing in rounds, one asking the next, or each in a few words. */
export const FORMATS = ['debate', 'relay', 'each'] as const;
export type Format = (typeof FORMATS)[number];

/** What the rules are unsure of: whom the message is for, who is best to answer it, or whether someone is in danger. */
const Doubt = z.enum(['address', 'choice', 'danger']);
export type Doubt = z.infer<typeof Doubt>;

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
      /** From 1. Past the last step there is no tone. There are no roles then, or if it gave way to whoever fits. */
      step: z.number(),
      roles: z.array(z.string()),
      tone: z.enum(TONES).nullable(),
      nextRoles: z.array(z.string()),
      avoidRoles: z.array(z.string()),
      avoid: z.array(z.string()),
    })
    .nullable(),
  /** What their own preferences ask, which comes before the playbook. */
  personal: Personal.optional(),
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
  'preference',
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
  format: z.enum(FORMATS).nullable().default(null),
  /** An emoji in place of a reply. */
  reaction: z.string().nullable(),
  tone: z.enum(TONES),
  doubts: z.array(Doubt).default([]),
  /** The router model is asked about them. Until it answers, or if it fails, the rest is the best guess. */
  needsModel: z.boolean(),
  /** Danger was possible and the router could not say, so the reply ends with a line of help. */
  quietLine: z.boolean().default(false),
  /** Of the message, as an ISO 639 code, if the router said. */
  language: z.string().nullable().default(null),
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
