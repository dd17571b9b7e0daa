import { z } from 'zod';
import { defineTool, type ToolContext } from '../core/tool.js';
import { UsageError } from '../domain/errors.js';
import { digest } from '../domain/place.js';
import { DAY, MINUTE } from '../domain/time.js';
import { dateAndTime, parseTime } from '../text/dates.js';
import { fromWallTime } from '../text/zones.js';

const MOST_FOR_ONE_PERSON = 25;
const FURTHEST_DAYS = 731;
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d(?::?\d\d)?)?$/i;

function dueTime(at: string, { core, said, timeZone }: ToolContext): number {
  const time = ISO_TIME.exec(at)?.[1] ? parseTime(at) : fromWallTime(parseTime(at), timeZone);
  const now = core.clock.now();
  // A message may have waited through an outage, and its reminder is then late rather than lost.
  if (time < Math.min(now, said.at) - MINUTE)
    throw new UsageError(`That time has passed. It is now ${dateAndTime(now, timeZone, 'en')}.`);
  const days = Math.min(FURTHEST_DAYS, core.policy.maxRetentionDays ?? FURTHEST_DAYS);
  if (time > now + days * DAY) throw new UsageError(`A reminder can be at most ${days} days ahead.`);
  return time;
}

export const remind = defineTool({
  name: 'remind',
  description:
    'Has you post a message here later, which pings the person you are answering and nobody else. Only if they asked for it, or said yes to your offer.',
  input: z.object({
    at: z
      .string()
      .refine((at) => ISO_TIME.test(at), 'must be like 2026-03-02T09:00:00+01:00')
      .describe('ISO 8601. For a time on their own clock, leave out the offset'),
    text: z.string().trim().min(1).max(500).describe('The message itself, as you will say it to them then'),
  }),
  wanted: { by: /\bremind me\b|\bset a reminder\b/i, notice: 'tools.cannotRemind' },
  async execute({ at, text }, context) {
    const {
      core,
      turn,
      channel,
      cast,
      persona,
      speaker,
      said,
      burst,
      startedAt: attempt,
      timeZone,
      language,
      t,
    } = context;
    const { reminders, messages } = core.store;
    if (speaker.part === 'volunteer') throw new UsageError('Nobody asked you. Offer it, and set it if they say yes.');
    const dueAt = dueTime(at, context);
    const theirs = { space: turn.space, person: turn.person };
    const source = burst[0].id;
    // After a crash, an edit or `/retry`, this answer to the message takes the place of the last.
    await reminders.delete({ ...theirs, source, attempt: { lt: attempt } });
    const others = await reminders.find(theirs);
    const time = dateAndTime(dueAt, timeZone, language);
    const isSame = (other: (typeof others)[number]): boolean =>
      other.dueAt === dueAt &&
      other.channel === channel.id &&
      (other.text === text || (other.source === source && other.persona !== persona.id));
    if (others.some(isSame)) return { result: `That is set already, for ${time}.` };
    if (others.length >= MOST_FOR_ONE_PERSON)
      throw new UsageError(
        `They have ${MOST_FOR_ONE_PERSON} reminders, which is the limit. The reminders command cancels some.`,
      );

    const id = digest(`${source}/${dueAt}/${text}`);
    const where = { channel: channel.id, platform: channel.platform, place: channel.place };
    const who = { personName: said.author.name, cast: cast.id, persona: persona.id, personaName: persona.name };
    const times = { dueAt, tryAt: dueAt, sentAt: null, storedAt: core.clock.now() };
    await reminders.put({ id, text, source, attempt, ...theirs, ...where, ...who, ...times });
    if (!(await messages.get(source))) {
      await reminders.delete({ id });
      throw new UsageError('Their message has been deleted.');
    }
    const command = `${core.platform(channel.platform).commandPrefix}reminders`;
    return {
      result: `Set for ${time}. Only they can cancel it, with ${command}.`,
      announcement: t('reminders.set', { time, command }),
    };
  },
});
