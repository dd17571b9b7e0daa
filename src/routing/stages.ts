import { suggest } from '../cast/values.js';
import type { Cast, Stage, StageCue } from '../domain/cast.js';
import { Course } from '../domain/conversation.js';
import { UsageError } from '../domain/errors.js';
import type { Signals } from '../domain/signals.js';
import { isDisclosure, moveOf, requestedStyle } from './cues.js';
import type { Situation } from './situation.js';

export function firstCourse(cast: Cast): Course {
  return Course.parse({ stage: cast.stages[0].id });
}

/** A stage that has since left the cast's files counts as the first. */
export function stageOf(cast: Cast, course: Course): Stage {
  return cast.stages.find(({ id }) => id === course.stage) ?? cast.stages[0];
}

/**
 * The one way from stage to stage, for rules, the model's tool call and `/stage` alike. Any jump or loop is allowed.
 * `carried` reaches the first speaker in the next stage; `line` replaces that stage's transition line.
 */
export function changeStage(
  { cast, course }: { cast: Cast; course: Course },
  next: string,
  context: { carried?: string; line?: string } = {},
): Course {
  const stage = cast.stages.find(({ id }) => id.toLowerCase() === next.trim().toLowerCase());
  const ids = cast.stages.map(({ id }) => id);
  if (!stage) throw new UsageError(`There is no such stage. ${suggest(next.toLowerCase(), ids)}`);
  const arrival = { line: context.line ?? stage.transition, carried: context.carried ?? null };
  return { ...course, stage: stage.id, stageTurns: 0, arrival };
}

function cuesIn(text: string, signals: Signals): StageCue[] {
  const cues: StageCue[] = [moveOf(signals)];
  // Someone in distress is heard before they are advised.
  if (signals.seeksAdvice && !signals.distress) cues.push('advice');
  if (isDisclosure(text, signals)) cues.push('disclosure');
  return cues;
}

/** The course once this message is taken into account. */
export function followCourse({ cast, conduct, course, said }: Situation, signals: Signals): Course {
  const current: Course = {
    ...course,
    style: requestedStyle(said.text) ?? course.style,
    category: course.category ?? signals.category,
  };
  // A stage that was just chosen gets its turn before a rule may leave it.
  if (!conduct.flags.stages || signals.crisis || course.arrival) return current;

  const stage = stageOf(cast, course);
  const cues = cuesIn(said.text, signals);
  const exit = stage.exits.find(({ on }) => cues.includes(on));
  if (exit) return exit.to === stage.id ? current : changeStage({ cast, course: current }, exit.to);
  const overstayed = course.stageTurns >= stage.limit.turns && !signals.distress;
  return overstayed ? changeStage({ cast, course: current }, stage.limit.next, { line: stage.limit.line }) : current;
}
