// A voice message becomes text before its turn is planned. From then on it is a message like any other.

import type { TurnContext } from '../core/turn.js';
import { ModelError, messageOf } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Attachment, Message } from '../domain/message.js';
import { typedIn, withTranscripts } from '../domain/message.js';
import { MINUTE, SECOND } from '../domain/time.js';
import { findLimit } from '../model/limits.js';
import { concernsCast } from '../routing/addressee.js';
import { FileError } from '../text/file-error.js';
import { clip } from '../text/format.js';
import type { Reading } from './read-file.js';
import { bytesOf, isUploaded } from './read-file.js';

/** The channel's later messages wait behind it. */
const PATIENCE = { forCast: 2 * MINUTE, other: 20 * SECOND };

/** The words of a recording, at the cost of whoever's turn it is. It throws only if the turn is over. */
export async function transcribe(
  context: TurnContext,
  message: Message,
  file: Attachment,
): Promise<Pick<Reading, 'text' | 'problem'>> {
  const { core, lease, channel, cast, member, addressee } = context;
  const deadline = AbortSignal.timeout(concernsCast(addressee) ? PATIENCE.forCast : PATIENCE.other);
  try {
    const recording = { name: file.name, mediaType: file.mediaType, data: await bytesOf(context, message, file) };
    const heard = await core.gate.transcribe?.(
      { space: channel.space, person: member.person },
      { recording, names: cast.personas.map(({ name }) => name), signal: AbortSignal.any([lease.signal, deadline]) },
    );
    return heard?.text ? { text: clip(heard.text, LIMITS.messageCharacters) } : { problem: 'noSpeech' };
  } catch (error) {
    lease.signal.throwIfAborted();
    if (error instanceof FileError) return { problem: error.problem };
    if (error instanceof ModelError || deadline.aborted) return { problem: 'notTranscribed' };
    core.monitor.event('platformProblem', { platform: channel.platform, cause: messageOf(error) });
    return { problem: 'notDownloaded' };
  }
}

function isUnheard({ voice, transcript, problem }: Attachment): boolean {
  return Boolean(voice && !transcript && !problem);
}

/**
 * Where names call the cast, any voice message may hold one. That is no reason to listen to one that answers another
 * person, or whose author has opted out.
 */
function listens({ addressee, member }: TurnContext): boolean {
  return concernsCast(addressee) || (addressee.kind === 'nobody' && !member.optedOut);
}

async function hear(context: TurnContext, message: Message, file: Attachment): Promise<void> {
  const { id } = message;
  const { messages } = context.core.store;
  const { text: transcript, problem } = await transcribe(context, message, file);
  // Read again, since it may have been edited or erased meanwhile.
  const stored = await messages.get(id);
  if (!stored) return;
  const attachments = stored.attachments.map((each) =>
    each.url === file.url && isUnheard(each)
      ? { ...each, transcript, problem, url: isUploaded(each) ? '' : each.url }
      : each,
  );
  await messages.patch({ id }, { attachments, text: withTranscripts(typedIn(stored), attachments) });
}

/** Puts the words of the burst's voice messages into their text. True if it changed any, so that they are read again. */
export async function hearVoiceMessages(context: TurnContext): Promise<boolean> {
  const { core, burst, space, member, settings } = context;
  const message = burst.find(({ attachments }) => attachments.some(isUnheard));
  const file = message?.attachments.find(isUnheard);
  if (!message || !file || !core.gate.transcribe || settings.mode === 'off' || !listens(context)) return false;
  if (await findLimit(core, space, member.person)) return false;
  await hear(context, message, file);
  return true;
}
