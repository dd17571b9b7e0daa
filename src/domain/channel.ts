import { z } from 'zod';
import { channelKey, Person, Place, parentKey } from './place.js';

export const MODES = ['off', 'named', 'open', 'dedicated'] as const;
export const Mode = z.enum(MODES);
export type Mode = z.infer<typeof Mode>;

export const PACINGS = ['natural', 'instant'] as const;
export const Pacing = z.enum(PACINGS);
export type Pacing = z.infer<typeof Pacing>;

/** How readily the cast joins in unasked, in `open` mode. */
export const EAGERNESS = ['low', 'usual', 'high'] as const;
export type Eagerness = (typeof EAGERNESS)[number];

/** What an admin can switch off in a channel. All are on at first. */
export const FLAGS = {
  meaning: 'reading messages by meaning as well as by their words',
  router: 'asking the router model about whatever the rules are unsure of',
  reactions: 'emoji reactions in place of a reply',
  chimes: 'a second persona chiming in',
  actions: 'stage actions while people wait',
  bursts: 'a burst window that adapts to each person',
  balance: 'holding back a persona who has been talking a lot',
  freshness: 'dropping a reply that a newer message has made stale',
  stages: 'conversation stages',
  lookahead: 'predicting the next move',
  learning: 'learning from its conversations (off for a test channel)',
} as const;
export type Flag = keyof typeof FLAGS;
export const Flag = z.enum(Object.keys(FLAGS) as [Flag, ...Flag[]]);

/** In `open` mode, the human turns that pass between one unasked reply and the next. */
export const QUIET_TURNS = 5;

/** What routing remembers of a channel from one turn to the next. */
export const ChannelState = z.object({
  /** Who has written here, latest last. */
  people: z.array(Person).default([]),
  /** Ids of the people behind the latest turns, latest last. */
  recentAuthors: z.array(z.string()).default([]),
  /** Ids of the personas who spoke last, latest last. */
  recentSpeakers: z.array(z.string()).default([]),
  /** Who is in an exchange with which personas, and when they were last answered. */
  exchanges: z
    .array(
      z.object({
        person: z.string(),
        personas: z.array(z.string()),
        at: z.number(),
        /** The first of those personas asked them something, and awaits the answer. */
        asked: z.boolean().optional(),
      }),
    )
    .default([]),
  /** Personas who were told to be quiet, and until when. */
  hushed: z.array(z.object({ persona: z.string(), until: z.number() })).default([]),
  /** If the last turn was a debate, who took part. */
  debate: z
    .object({ personas: z.array(z.string()), at: z.number() })
    .nullable()
    .default(null),
  /** Human turns since the cast last spoke unasked. A new channel owes no silence. */
  sinceUnasked: z.number().default(QUIET_TURNS),
  /** Answered turns since the last chime-in. */
  sinceChime: z.number().default(0),
});
export type ChannelState = z.infer<typeof ChannelState>;

export const Channel = z.object({
  id: z.string(),
  space: z.string(),
  platform: z.string(),
  place: Place,
  /** For a thread, the id of its channel. */
  parent: z.string().nullable().default(null),
  /** Null settings are inherited: from a thread's parent, then from the defaults. */
  mode: Mode.nullable().default(null),
  pacing: Pacing.nullable().default(null),
  eagerness: z.enum(EAGERNESS).nullable().default(null),
  cast: z.string().nullable().default(null),
  /** Those of its cast who are here. Empty stands for all. */
  personas: z.array(z.string()).nullable().default(null),
  flagsOff: z.array(Flag).nullable().default(null),
  /** The cursor: how many turns are finished. */
  turns: z.number().default(0),
  /** The last turn that belonged to no conversation. */
  lastAside: z.number().default(0),
  room: ChannelState.prefault({}),
  /** How often a command has changed the room, so that a turn planned on an older one does not undo that. */
  roomRevision: z.number().default(0),
  leaseOwner: z.string().nullable().default(null),
  leaseUntil: z.number().default(0),
  /** Messages up to this time are dealt with, so catching up after an outage starts here. */
  seenUntil: z.number().default(0),
  /** When an admin last changed the mode. What was said before then is never caught up, in its threads either. */
  modeSetAt: z.number().default(0),
  /** Prompts show nothing from before this: when the cast was last switched on, or someone started anew. */
  historySince: z.number().default(0),
  /** The message with which the history in prompts begins, once it has outgrown them. */
  windowFrom: z.string().nullable().default(null),
  /** The newcomer's notice has been posted here for all. */
  welcomed: z.boolean().default(false),
  /** It has been private, and so may have memories in a scope of its own. */
  wasPrivate: z.boolean().default(false),
  /** Counts the changes to who can read it. */
  readersVersion: z.number().default(0),
  /** What it was before the latest of those changes, latest last. */
  formerPlaces: z.array(Place).default([]),
});
export type Channel = z.infer<typeof Channel>;

export function newChannel(place: Place): Channel {
  const { space, platform } = place;
  return Channel.parse({ id: channelKey(place), space, platform, place, parent: parentKey(place) });
}

export function historySince(channel: Channel): number {
  return Math.max(channel.historySince, channel.modeSetAt);
}

/** The settings in force in a channel. */
export interface ChannelSettings {
  mode: Mode;
  pacing: Pacing;
  /** `usual` unless it is set. */
  eagerness?: Eagerness;
  flags: Record<Flag, boolean>;
}

export function allFlagsBut(off: readonly Flag[]): Record<Flag, boolean> {
  return Object.fromEntries(Flag.options.map((flag) => [flag, !off.includes(flag)])) as Record<Flag, boolean>;
}
