import { z } from 'zod';
import { Script, TONES } from '../../domain/cast.js';
import { Arm } from '../../domain/decision.js';
import { Feeling } from '../../domain/feedback.js';
import type { Table } from '../../ports/database.js';

/** What a space has learned belongs to one of its casts, because another cast has other roles. */
export interface Scope {
  space: string;
  cast: string;
}

/** The id of a row of knowledge. `key` is what people see and type. */
export function knowledgeId({ space, cast }: Scope, key: string): string {
  return `${space}/${cast}/${key}`;
}

const Scoped = z.object({ id: z.string(), space: z.string(), cast: z.string() });

/** A way of writing. It never stands for a diagnosis or a protected trait. */
export const Archetype = Scoped.extend({
  key: z.string(),
  name: z.string(),
  /** Learning keeps a discovered one's name and signs up to date until an admin names it. */
  namedByAdmin: z.boolean().default(false),
  /** The name that the model last gave it. */
  wordedName: z.string().nullable().default(null),
  /** For people: "asks many questions". */
  signs: z.array(z.string()),
  /** Words and phrases that such a person would write, as an admin typed them. A starter's are in the cast. */
  cues: z.array(z.string()).default([]),
  origin: z.enum(['starter', 'learned', 'admin']),
  /**
   * A retired one is matched to nobody. A merged one's people are matched to `mergedInto`, a key. A lapsed one is no
   * longer borne out, and is neither matched nor shown unless it is found again.
   */
  state: z.enum(['active', 'merged', 'retired', 'lapsed']).default('active'),
  mergedInto: z.string().nullable().default(null),
  /** Of the recent conversations: how many it was found in, from how many people, and how alike they were, 0 to 1. */
  evidence: z
    .object({ conversations: z.number().default(0), people: z.number().default(0), cohesion: z.number().default(0) })
    .prefault({}),
  /** Hashed features of the writing, and the weight of each. Empty until it has been found in conversations. */
  profile: z
    .object({ features: z.array(z.number()), weights: z.array(z.number()) })
    .default({ features: [], weights: [] }),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type Archetype = z.infer<typeof Archetype>;

/** The part of a playbook that is versioned. */
export const PlaybookContent = Script.extend({
  /** Learning rewrites only its own. An admin's change to what it does makes it `admin`. */
  origin: z.enum(['starter', 'learned', 'admin']),
  /** An admin gave it its name, which neither learning nor the cast's file then changes. */
  renamed: z.boolean().default(false),
  /** Always used, with no trial or control, and never rewritten or demoted. */
  pinned: z.boolean().default(false),
  disabled: z.boolean().default(false),
  /** Only `share` of conversations get this script. The rest get `previous` or, if that is null, the next playbook. */
  canary: z
    .object({ share: z.number().min(0).max(1), previous: Script.nullable() })
    .nullable()
    .default(null),
});
export type PlaybookContent = z.infer<typeof PlaybookContent>;

const MATURITIES = ['experimental', 'validated', 'proven'] as const;

/** How a playbook has done. Each review recomputes it, and it is not versioned. */
export const PlaybookRecord = z.object({
  maturity: z.enum(MATURITIES).default('experimental'),
  /** Conversations that it guided, of those that learning still looks at. */
  uses: z.number().default(0),
  /** Over its latest uses. Null before the first. */
  successRate: z.number().nullable().default(null),
  lastUsedAt: z.number().nullable().default(null),
  /** A starter's or an admin's playbook that did worse than the alternative, and is no longer used by default. */
  demoted: z.boolean().default(false),
  /** Nothing shows yet that a learned playbook helps, so it is tried without being listed. */
  guess: z.boolean().default(false),
  /** Its speakers are known to do better, even on a subject that is someone else's. */
  outweighsFit: z.boolean().default(false),
  /** What the bandit will try next. A trial draws one of these; null is ordinary routing. */
  trials: z.array(Script.pick({ steps: true, avoidRoles: true }).nullable()).default([]),
});
export type PlaybookRecord = z.infer<typeof PlaybookRecord>;

export const Playbook = Scoped.extend({
  key: z.string(),
  ...PlaybookContent.shape,
  ...PlaybookRecord.shape,
  /** Counts changes. A starter that nobody has changed is at 0. */
  version: z.number(),
  createdAt: z.number(),
  /** Of two that are pinned for the same people, the later is in force. */
  pinnedAt: z.number().default(0),
  /** When the script last changed. An admin's or a starter's record counts from here. */
  updatedAt: z.number(),
});
export type Playbook = z.infer<typeof Playbook>;

/** A playbook as one change left it. */
export const PlaybookVersion = Scoped.extend({
  /** The playbook's id. */
  playbook: z.string(),
  version: z.number(),
  /** The admin's id and name. Null is learning, or for version 0 the cast's file. */
  person: z.string().nullable(),
  personName: z.string().nullable(),
  at: z.number(),
  /** What was done: "edited", "pinned", "rolled back to version 2". */
  change: z.string(),
  content: PlaybookContent,
  /** If an admin then replaced its script: the record that it had, which a rollback brings back. */
  record: PlaybookRecord.extend({ updatedAt: z.number() }).optional(),
});
export type PlaybookVersion = z.infer<typeof PlaybookVersion>;

export const INSIGHT_TYPES = ['pattern', 'archetype', 'transition', 'persona', 'mistake'] as const;

/** One sentence of advice drawn from conversations, with no names or quotations. */
export const Insight = Scoped.extend({
  key: z.string(),
  /** A hash of whom and what it is about. Only insights on one topic agree with or contradict each other. */
  topic: z.string(),
  type: z.enum(INSIGHT_TYPES),
  text: z.string(),
  /** Who worded it. `statistics` is a fixed sentence about what was counted. */
  source: z.enum(['model', 'statistics', 'admin']),
  archetype: z.string().nullable().default(null),
  category: z.string().nullable().default(null),
  stage: z.string().nullable().default(null),
  /** The role that it speaks for or, if it is a mistake, against. */
  role: z.string().nullable().default(null),
  /** What it speaks for or against, such as `role:coach`, if that can be checked against conversations. */
  subject: z.string().nullable().default(null),
  /** Set until several people's conversations support it. Meanwhile it is neither shown nor used. */
  tentative: z.literal(true).nullable().default(null),
  confidence: z.number(),
  /** How many conversations it was drawn from. */
  evidence: z.number().default(1),
  uses: z.number().default(0),
  /** A moving average. Null before the first use. */
  successRate: z.number().nullable().default(null),
  retired: z.boolean().default(false),
  /** The key of the insight that took over its evidence. */
  mergedInto: z.string().nullable().default(null),
  /** An admin has changed it, so learning neither retires nor prunes it. */
  kept: z.boolean().default(false),
  /** Hashes of the latest conversations counted, so that a repeated job counts each once. */
  counted: z.array(z.string()).default([]),
  /** Counts changes, for compare-and-set. */
  revision: z.number().default(0),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type Insight = z.infer<typeof Insight>;

/** What an admin did to an archetype or an insight. */
export const KnowledgeEdit = Scoped.extend({
  kind: z.enum(['archetype', 'insight']),
  key: z.string(),
  /** Null once they have been forgotten. */
  person: z.string().nullable(),
  personName: z.string().nullable(),
  at: z.number(),
  change: z.string(),
});
export type KnowledgeEdit = z.infer<typeof KnowledgeEdit>;

/** How one conversation went for one person. It holds no text. Its id is the conversation's, a slash, and the person's. */
export const Experience = Scoped.extend({
  conversation: z.string(),
  person: z.string(),
  /** When the conversation was last spoken in, by the platform's clock and by this machine's. */
  at: z.number(),
  storedAt: z.number(),
  category: z.string(),
  stage: z.string(),
  /** The keys of the archetype that they were matched to, and of the playbook that guided them. */
  archetype: z.string().nullable(),
  playbook: z.string().nullable(),
  arm: Arm,
  /** Their first turns: the roles that answered, the tone, who chose them, and the verdict. */
  turns: z.array(
    z.object({
      roles: z.array(z.string()),
      tone: z.enum(TONES),
      by: z.enum(['playbook', 'routing', 'rule', 'person']),
      /** The subject was plainly another persona's. */
      misfit: z.boolean().optional(),
      verdict: z.enum(['good', 'neutral', 'bad']),
      why: z.array(Feeling).optional(),
    }),
  ),
  /** Replies to them, by persona id. */
  contributions: z.record(z.string(), z.number()),
  messages: z.number(),
  meanLength: z.number(),
  /** 0 to 1 */
  engagement: z.number(),
  result: z.enum(['commitment', 'breakthrough', 'stall', 'exit']),
  /** Replies that failed or were refused, and close calls that the router did not settle. */
  errors: z.number(),
  rated: z.boolean(),
  /** 1 to 5 */
  rating: z.number().nullable(),
  /** 0 to 10 */
  quality: z.number(),
  /** 0 or 1, and a half for a tie with the control. */
  success: z.number(),
  /** Hashes of the words and habits in their messages. */
  writing: z.string(),
  /** The keys of the insights that were drawn from it. */
  insights: z.array(z.string()).default([]),
  /** What this has added to its day's sums, so that a late rating can replace it. */
  tallied: z.object({ quality: z.number(), success: z.number(), rating: z.number().nullable() }).nullable(),
});
export type Experience = z.infer<typeof Experience>;

/** Enough for a mean and its interval. */
export const Totals = z.object({
  count: z.number().default(0),
  quality: z.number().default(0),
  qualitySquared: z.number().default(0),
  success: z.number().default(0),
  rated: z.number().default(0),
  rating: z.number().default(0),
});
export type Totals = z.infer<typeof Totals>;

/** The sums of one day's experiences. It names nobody, so it outlives them. */
export const LearningDay = Scoped.extend({
  /** `2026-03-02`, in UTC. */
  day: z.string(),
  arms: z.record(Arm, Totals.prefault({})).prefault({ control: {}, trial: {}, playbook: {} }),
  /** By playbook key, trials included. */
  playbooks: z.array(Totals.extend({ key: z.string() })).default([]),
  revision: z.number().default(0),
  /** Hashes of the latest additions, so that a repeated job counts each once. */
  added: z.array(z.string()).default([]),
});
export type LearningDay = z.infer<typeof LearningDay>;

/** Says whether a space has experiences that no review has seen yet. */
const Review = Scoped.extend({
  /** Set to a new value at each change. Null once a review has seen that value. */
  due: z.string().nullable(),
});

/** One person's rating of a conversation, or their reaction to one reply in it. */
export const Feedback = z.object({
  id: z.string(),
  space: z.string(),
  conversation: z.string(),
  person: z.string(),
  /** The reply that was reacted to. Null for a rating of the whole conversation. */
  message: z.string().nullable(),
  /** 1 to 5. A 👍 is 5, a 👎 is 1. */
  rating: z.number(),
  storedAt: z.number(),
});
export type Feedback = z.infer<typeof Feedback>;

/** Whose a row is, and where it came from. */
const Personal = Scoped.extend({
  channel: z.string(),
  readersVersion: z.number(),
  person: z.string(),
  storedAt: z.number(),
});

/** How one person took one reply. It holds no text. Its id is the reply's, a slash, and the person's. */
export const Impression = Personal.extend({
  conversation: z.string().nullable(),
  reply: z.string(),
  turn: z.number(),
  persona: z.string(),
  tone: z.enum(TONES).nullable(),
  /** Whether the subject was plainly this persona's, or plainly another's. */
  fit: z.enum(['theirs', 'open', 'another']),
  /** The id of the message that it answered. Null if that was someone else's, and this person only reacted. */
  question: z.string().nullable().default(null),
  /** Their next message: its id, its length, and what it said of the reply. Null until there is one. */
  next: z.string().nullable().default(null),
  nextLength: z.number().nullable().default(null),
  remarks: z.array(Feeling).nullable().default(null),
  /** What a model made of it on reading the conversation. It replaces `remarks`. */
  judged: z.array(Feeling).nullable().default(null),
  /** Their latest emoji on it. */
  reaction: z.string().nullable().default(null),
  retried: z.boolean().default(false),
  /** Their rating of the whole conversation. */
  rating: z.number().nullable().default(null),
});
export type Impression = z.infer<typeof Impression>;

/** A preference that a person set with `/memory`. */
export const Wish = Personal.extend({
  kind: z.enum(['favourite', 'avoided', 'tone', 'length']),
  value: z.string(),
  /** They took it back. What they had shown before then no longer counts toward it. */
  withdrawn: z.boolean(),
});
export type Wish = z.infer<typeof Wish>;

type Review = z.infer<typeof Review>;

export const TABLES = {
  feedback: Feedback,
  impressions: Impression,
  wishes: Wish,
  archetypes: Archetype,
  playbooks: Playbook,
  playbookVersions: PlaybookVersion,
  insights: Insight,
  knowledgeEdits: KnowledgeEdit,
  experiences: Experience,
  learningDays: LearningDay,
  reviews: Review,
};

declare module '../../store/store.js' {
  interface Tables {
    feedback: Table<Feedback>;
    impressions: Table<Impression>;
    wishes: Table<Wish>;
    archetypes: Table<Archetype>;
    playbooks: Table<Playbook>;
    playbookVersions: Table<PlaybookVersion>;
    insights: Table<Insight>;
    knowledgeEdits: Table<KnowledgeEdit>;
    experiences: Table<Experience>;
    learningDays: Table<LearningDay>;
    reviews: Table<Review>;
  }
}
