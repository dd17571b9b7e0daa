import { z } from 'zod';
import type { Answer } from '../../src/domain/command.js';
import type { Actor } from '../../src/domain/place.js';
import type { Inbox } from '../../src/ports/inbox.js';
import { webPlace } from './platform.js';

/** What was typed or pressed, or a form that was filled in. The page chooses the id, so sending twice says it once. */
export const Submission = z.union([
  z.object({ id: z.string().regex(/^[\w-]{1,64}$/), text: z.string().trim().min(1) }),
  z.object({ id: z.string().regex(/^[\w-]{1,64}$/), command: z.string(), args: z.record(z.string(), z.string()) }),
]);
export type Submission = z.infer<typeof Submission>;

/** Hands a submission to the core. Only a command has an answer. */
export async function submit(inbox: Inbox, actor: Actor, submission: Submission, at: number): Promise<Answer | null> {
  const call = { id: submission.id, place: webPlace(actor.id), at };
  if ('command' in submission) {
    return inbox.run({ ...call, actor, invocation: { name: submission.command, args: submission.args } });
  }
  const { text } = submission;
  if (text.startsWith('/')) return inbox.run({ ...call, actor, invocation: { line: text.slice(1) } });
  await inbox.receive({ ...call, author: { id: actor.id, name: actor.name }, text });
  return null;
}
