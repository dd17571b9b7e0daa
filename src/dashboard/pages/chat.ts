import { z } from 'zod';
import { Submission, type WebChat } from '../../../adapters/web/chat.js';
import { webPlace } from '../../../adapters/web/platform.js';
import type { Timeline } from '../../../adapters/web/timeline.js';
import { COMMANDS } from '../../../commands/list.js';
import { usageOf } from '../../../commands/shared/format.js';
import { LIMITS } from '../../domain/limits.js';
import { LOCAL_SPACE } from '../../domain/place.js';
import { loadChannel } from '../../store/channels.js';
import { lastConversation, openAt } from '../../store/conversations.js';
import { TOO_LONG } from '../../turn/notices.js';
import { endpoint, type Face, facesOf, HttpError, type Session } from '../endpoint.js';

/** A file is imported on the dashboard's own pages. */
const OFFERED = COMMANDS.filter(({ options }) => !options.some(({ type }) => type === 'file'));

export interface ChatView extends Timeline {
  purpose: string;
  faces: Face[];
  /** Empty where stages are switched off. */
  stages: string[];
  stage: string;
  readAt: number;
  commands: { name: string; usage: string; description: string }[];
  smallModel: boolean;
}

/** Only the command line signs anyone in to the local space, so only the operator can run the model from here. */
export function mayChat({ chat, space }: Session): boolean {
  return chat !== null && space.id === LOCAL_SPACE;
}

export function chatOf(session: Session): WebChat {
  if (session.chat && mayChat(session)) return session.chat;
  throw new HttpError(403, 'The web chat is for whoever runs this Coterie. Talk to the cast in your own space.');
}

const Shown = z.object({ count: z.coerce.number<number>().int().positive().default(100) });

export const chat = endpoint(Shown, async (session, { count }): Promise<ChatView> => {
  const { core, actor, space } = session;
  const readAt = core.clock.now();
  const timeline = await chatOf(session).history(actor, count);
  const { channel, settings, castName } = await loadChannel(core, webPlace(actor.id));
  const cast = await core.casts.of(space, castName);
  const open = openAt(await lastConversation(core.store, channel.id), core.clock.now());
  return {
    purpose: cast.purpose,
    faces: facesOf(cast),
    stages: settings.flags.stages ? cast.stages.map(({ id }) => id) : [],
    stage: open?.course.stage ?? cast.stages[0].id,
    ...timeline,
    readAt,
    commands: OFFERED.map((command) => ({
      name: command.name,
      usage: usageOf(command),
      description: command.description,
    })),
    smallModel: core.model.small,
  };
});

export const say = endpoint(Submission, async (session, submission) => {
  const chat = chatOf(session);
  // Refused here, so that the page keeps the text for the person to shorten.
  if ('text' in submission && submission.text.length > LIMITS.messageCharacters) throw new HttpError(413, TOO_LONG);
  return { answer: await chat.submit(session.actor, submission) };
});

const Attached = z.object({
  name: z.string().min(1).max(255),
  type: z.string().max(255).default(''),
  file: z.instanceof(Buffer, { error: 'is empty.' }),
});

export const attach = {
  bytes: LIMITS.fileBytes,
  ...endpoint(Attached, async (session, { name, type, file }) => {
    const upload = { name, mediaType: type || undefined, data: file, voice: type.startsWith('audio/') };
    return { id: chatOf(session).attach(session.actor, upload) };
  }),
};
