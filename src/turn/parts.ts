// What each speaker is told when several answer one message together.

import type { ReplyContext } from '../core/turn.js';
import type { Format } from '../domain/decision.js';
import { listNames, personasOf } from '../routing/input.js';
import { label } from '../text/format.js';

function company({ cast, decision, persona }: ReplyContext): string {
  const ids = decision.speakers.map((speaker) => speaker.persona).filter((id) => id !== persona.id);
  return listNames(personasOf(cast, ids));
}

function moveInDebate({ decision: { speakers }, speaker, persona, room, earlier }: ReplyContext): string {
  if (speaker === speakers.at(-1)) return 'You end this round: answer the last point, and say where that leaves you';
  const hasSpoken = earlier.some((reply) => reply.persona === persona.id) || room.debate?.personas.includes(persona.id);
  if (hasSpoken) return 'Answer the last point made to you, and add one that nobody has made';
  return speaker.part === 'lead'
    ? 'You open: take a clear position'
    : 'Answer what has just been said, from a position of your own';
}

const PARTS: Record<Format, (context: ReplyContext, asker: string) => string> = {
  debate: (context, asker) =>
    `You and ${company(context)} are taking turns on what ${asker} asked, so speak to each other. ${moveInDebate(context)}, in under 60 words. Keep to any side that you were given.`,
  relay: (context, asker) =>
    context.speaker.part === 'lead'
      ? `${asker} wants you to bring in ${company(context)}, who will answer next. Do as they ask in a line or two, and leave that answer open.`
      : `${asker} had ${company(context)} bring you in. Answer what has just been put to you.`,
  each: (context, asker) =>
    `${asker} has asked each of you, and ${company(context)} will answer too. Give your own answer, one that the others would not, in one short sentence or less. Ask no question.`,
};

export function partIn(format: Format, context: ReplyContext): string {
  return PARTS[format](context, label(context.said.author.name));
}
