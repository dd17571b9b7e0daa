import { z } from 'zod';
import type { Cast } from '../../../domain/cast.js';
import { oneLine, toId } from '../../../domain/names.js';
import { parsedJson } from '../../../text/json.js';
import { INSIGHT_TYPES, type Insight } from '../schemas.js';
import { LESSONS, type Lesson } from './lesson.js';

const LONGEST_ANSWER = 8000;
/** Each insight is read on its own, so that an answer that is cut off or trails into nonsense loses only its end. */
const INNERMOST_OBJECT = /\{[^{}]*\}/g;
const NAME = /"name"\s*:\s*"([^"]*)"/;
/** A model's own confidence is a guess from one conversation, so it is believed only so far. */
const CONFIDENCE = { unstated: 0.6, most: 0.8 };
const PERSONAL: Insight['type'][] = ['archetype', 'persona', 'mistake'];

const OptionalId = z.string().transform(toId).optional().catch(undefined);

const Given = z.object({
  type: z.string().transform((typed) => INSIGHT_TYPES.find((type) => toId(typed).includes(type))),
  text: z.string().transform((text) =>
    oneLine(text)
      .replaceAll('’', "'")
      .replace(/ ?[—–] ?/g, ', '),
  ),
  role: OptionalId,
  stage: OptionalId,
  confidence: z.number().min(0).max(1).catch(CONFIDENCE.unstated),
});

/** What can be used of a model's analysis. */
export function readAnswer(
  answer: string,
  cast: Cast,
  isSafe: (text: string) => boolean,
): { lessons: Lesson[]; name: string | undefined } {
  const read = answer.slice(0, LONGEST_ANSWER);
  const insights = (read.match(INNERMOST_OBJECT) ?? []).flatMap((json) => Given.safeParse(parsedJson(json)).data ?? []);
  const lessons = insights.flatMap((given): Lesson[] => {
    if (!given.type || !isSafe(given.text)) return [];
    const { type, text } = given;
    const role = cast.personas.find((persona) => persona.role === given.role)?.role ?? null;
    const stage = cast.stages.find(({ id }) => id === given.stage)?.id ?? null;
    const confidence = Math.min(given.confidence, CONFIDENCE.most);
    const about = { role, stage, subject: role && `role:${role}`, personal: PERSONAL.includes(type) };
    return [{ type, text, ...about, confidence, source: 'model' }];
  });
  const distinct = new Map(lessons.map((lesson) => [lesson.text, lesson]));
  return { lessons: [...distinct.values()].slice(0, LESSONS.most), name: NAME.exec(read)?.[1] };
}
