import { z } from 'zod';
import type { Move } from './decision.js';
import type { PersonaSettings } from './persona-settings.js';

export const LoreEntry = z.object({
  /** Words, phrases or `/patterns/`. One of them must have been said. */
  keys: z.array(z.string()).default([]),
  /** If there are any, one of these must have been said as well. */
  also: z.array(z.string()).default([]),
  /** It applies whatever was said. */
  always: z.boolean().default(false),
  matchCase: z.boolean().default(false),
  /** When they do not all fit, the highest stay. */
  priority: z.number().default(0),
  text: z.string(),
});
export type LoreEntry = z.infer<typeof LoreEntry>;

/** A lorebook: text that is added to a persona's prompt when its keys come up. Entries enter a prompt in this order. */
export const Lore = z.object({
  /** How many of the latest messages are searched for keys. */
  depth: z.number().default(4),
  /** Null leaves it to the prompt's own budget. */
  tokens: z.number().nullable().default(null),
  entries: z.array(LoreEntry).default([]),
});
export type Lore = z.infer<typeof Lore>;

/** The large parts of a character card that a space imported. They are not in the space's row, which every turn reads. */
export const StoredCard = z.object({
  /** Random, because it is part of the picture's public address. A row never changes. */
  id: z.string(),
  space: z.string(),
  voice: z.string(),
  lore: Lore.nullable(),
  /** A small PNG, in base64. */
  picture: z.string().nullable(),
  /** The card's JSON as it came, with whatever Coterie does not use. */
  original: z.string(),
});
export type StoredCard = z.infer<typeof StoredCard>;

export const TONES = ['gentle', 'balanced', 'direct', 'challenging', 'celebratory'] as const;
export type Tone = (typeof TONES)[number];

export const STYLES = ['brainstorm', 'guided-discovery', 'deep-dive'] as const;
export type Style = (typeof STYLES)[number];

/** In `fiction`, personas are characters in a story, and the people are its players. */
export const KINDS = ['chat', 'fiction'] as const;
export type Kind = (typeof KINDS)[number];

/** How much a persona writes. With `usual`, its voice decides. */
export const LENGTHS = ['short', 'usual', 'long'] as const;
export type Length = (typeof LENGTHS)[number];

/** Its settings, such as `name`, `role` and `topics`, are declared in persona-settings.ts. */
export interface Persona extends Omit<PersonaSettings, 'avatar'> {
  id: string;
  /** A public image, an image file by its absolute path, a PNG in the store, or none. */
  avatar: { url: string } | { file: string } | { picture: string; png: Uint8Array } | null;
  /** Who they are and how they talk. `{{user}}` in it stands for whoever is being answered. */
  voice: string;
  /** Which version is in force: the built-in file, the operator's folder, or the space's own edit. */
  source: 'built-in' | 'folder' | 'space';
}

/** What moves a conversation into a stage: a move, a request for advice, or something personal shared at length. */
export type StageCue = Move | 'advice' | 'disclosure';

export interface Stage {
  id: string;
  instructions: string;
  /** Roles whose bids it favours. */
  roles: string[];
  voice: string;
  /** Another voice for spoken replies: one for everyone, or some by persona id. */
  speech: string | Record<string, string>;
  /** They add to each persona's own. */
  tools: string[];
  /** The first cue that a message matches moves the conversation on to the stage named with it. */
  exits: { on: StageCue; to: string }[];
  /** Told to the first speaker on arrival. */
  transition: string;
  /** The longest stay in answered turns, the stage that follows it, and what the first speaker is told then. */
  limit: { turns: number; next: string; line: string };
}

export interface Category {
  id: string;
  topics: string[];
}

/** Who answers what, by role. A role that nobody in the cast has is passed over. */
export interface CastRules {
  crisis: string[];
  distress: string[];
  /** With none, whoever spoke last explains again. */
  confusion: string[];
  commitment: string[];
  celebration: string[];
  /** The best responders to each move that the cast expects next. */
  expected: Record<Move, string[]>;
  /** When the router fails: for a relationship's depth under 3, from 3 to 6, and from 7. */
  fallback: { shallow: string[]; middle: string[]; deep: string[] };
}

/** A section of a document, or of a cast's reference notes. */
export interface Passage {
  /** The file's name. */
  source: string;
  /** From 1 in a PDF, and otherwise 0. */
  page: number;
  title: string;
  text: string;
}

/** The archetypes and playbooks that a cast starts with. They name only roles, stages and categories that it has. */
export interface Starters {
  /** `signs` describe such a person for people; `cues` are words and phrases that they would write. */
  archetypes: { key: string; name: string; signs: string[]; cues: string[] }[];
  playbooks: (Script & { key: string })[];
}

export interface Cast {
  /** What admins choose it by, and what a space's edits are kept under. */
  id: string;
  /** What the cast is for, in one sentence for prompts and `/cast`. */
  purpose: string;
  kind: Kind;
  personas: Persona[];
  /** Conversations begin in the first. */
  stages: [Stage, ...Stage[]];
  /** The last is the catch-all. */
  categories: [Category, ...Category[]];
  styles: Record<Style, { instructions: string; roles: string[] }>;
  rules: CastRules;
  /** `reply` stands in for the model's words when it cannot answer; `resources` follow either. */
  crisis: { reply: string; resources: string };
  /** The newcomer's notice, in Markdown. `{{cast}}` stands for the personas, `{{privacy}}` for that command. */
  welcome: string;
  /** Nobody here chose its words, so a space in another language gets the message file's. */
  welcomeIsBuiltIn: boolean;
  /** What all of its personas know. A persona's own `lore` is shown to nobody else. */
  lore: Lore | null;
  reference: Passage[];
  starters: Starters;
  /** As their files have them, for editing and copying. Empty where there is no file. */
  texts: { welcome: string; playbooks: string; reference: { name: string; text: string }[] };
}

/** The first role leads, and any others add to that. */
export const PlaybookStep = z.object({ roles: z.array(z.string()).min(1), tone: z.enum(TONES) });
export type PlaybookStep = z.infer<typeof PlaybookStep>;

/** What a playbook says. */
export const Script = z.object({
  name: z.string(),
  /** An archetype's key. Null makes it the general playbook, for people with none of their own. */
  archetype: z.string().nullable(),
  /** Null applies in every category, and in every stage. */
  category: z.string().nullable().default(null),
  stage: z.string().nullable().default(null),
  steps: z.array(PlaybookStep).min(1),
  avoidRoles: z.array(z.string()).default([]),
  /** What not to do, in words, for the prompts. */
  avoid: z.array(z.string()).default([]),
});
export type Script = z.infer<typeof Script>;
