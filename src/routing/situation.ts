import type { Cast } from '../domain/cast.js';
import type { Conduct, Room } from '../domain/channel.js';
import type { Course } from '../domain/conversation.js';
import type { Request } from '../domain/message.js';
import type { Person } from '../domain/place.js';
import type { Bond } from '../domain/space.js';
import type { Random } from '../ports/clock.js';
import type { Transitions } from './forecast.js';

/** One burst of messages, as routing sees it. */
export interface Utterance {
  author: Person;
  text: string;
  at: number;
  /** Whom it replies to, where the platform has replies. */
  repliesTo: { persona: string } | 'person' | null;
  mentionsBot: boolean;
  mentionsPeople: boolean;
  request: Request | null;
}

/** What routing carries from one turn to the next. */
export interface Standing {
  room: Room;
  course: Course;
  bond: Bond;
}

/** All that a decision depends on, besides what the words mean. */
export interface Situation extends Standing {
  cast: Cast;
  conduct: Conduct;
  /** Nobody else can be spoken to here. */
  alone: boolean;
  /** There is a model that is fit to settle close calls. */
  hasRouter: boolean;
  transitions: Transitions;
  random: Random;
  said: Utterance;
}

export type Trail = Course['trails'][number];

/** For how many more of their turns someone is treated gently. */
export const TENDER_TURNS = { crisis: 5, distress: 2 };

export function trailOf(course: Course, person: string): Trail {
  const known = course.trails.find((trail) => trail.person === person);
  return known ?? { person, moves: [], lengths: [], expected: null, tender: 0 };
}

/** Their next words may sound ordinary, as "nobody picked up" does, and are not. */
export function wasJustInCrisis(course: Course, person: string): boolean {
  return trailOf(course, person).tender > TENDER_TURNS.distress;
}
