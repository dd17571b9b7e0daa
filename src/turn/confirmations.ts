// A tool that changes something waits for a yes. No turn waits with it: the question ends one turn, and the answer,
// typed or pressed, is a message that starts another.

import type { Core } from '../core/core.js';
import type { ReplyContext } from '../core/turn.js';
import type { Confirmation } from '../domain/confirmation.js';
import { PlatformError, UsageError } from '../domain/errors.js';
import type { Request } from '../domain/message.js';
import { firstName, foldName } from '../domain/names.js';
import { channelKey, digest, messageKey, postKey } from '../domain/place.js';
import { MINUTE } from '../domain/time.js';
import type { Incoming } from '../ports/inbox.js';
import type { ToolCall } from '../ports/model.js';
import type { Store } from '../store/store.js';
import { plain } from '../text/format.js';
import { LANGUAGES, messagesIn } from '../text/messages.js';
import { once } from '../util/memo.js';

export const OPEN_FOR = 30 * MINUTE;
/** More than this, nobody would read before they agreed to it. */
const LONGEST_ARGUMENTS = 6000;

const LONGEST_ANSWER = 60;

/** Each whole answer, in any of the message files' languages, and whether it is a yes. */
const answers = once(() => {
  const listed = (key: string): string[] =>
    LANGUAGES.flatMap((language) => messagesIn(language)[key]?.split(',') ?? []);
  const meaning = (key: string, yes: boolean) => listed(key).map((answer) => [foldName(answer), yes] as const);
  return new Map([...meaning('confirm.yesWords', true), ...meaning('confirm.noWords', false)]);
});

/** Backticks would end the code block, and invisible characters would hide what is being agreed to. */
function shownArguments(input: unknown): string {
  const escaped = (mark: string): string =>
    mark.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(input, null, 2).replace(/[`\p{Cf}\u007f-\u009f\u2028\u2029]/gu, escaped);
}

/** Shows the person the call, with a way to answer. Returns what the model is told. */
export async function askToConfirm(context: ReplyContext, call: ToolCall): Promise<string> {
  const { core, turn, persona, said, channel, burst, startedAt, t } = context;
  const { confirmations } = core.store;
  const { space, conversation, person } = turn;
  const input = shownArguments(call.input);
  if (input.length > LONGEST_ARGUMENTS)
    throw new UsageError(`The arguments are too long to be shown for approval: over ${LONGEST_ARGUMENTS} characters.`);

  const id = digest(`${turn.id}/${startedAt}/${burst[0].id}`);
  const theirs = { space, channel: channel.id, person };
  const asking = { persona: persona.id, personaName: persona.name, source: burst[0].id, call: JSON.stringify(call) };
  const unanswered = { state: 'asked', shown: false, postId: null, answer: null, result: '' } as const;
  if (
    !(await confirmations.insert({ id, conversation, ...theirs, ...asking, ...unanswered, storedAt: core.clock.now() }))
  )
    throw new UsageError('Another call is waiting for their yes. They can be asked about one at a time.');
  // A "yes" must have only one thing to mean.
  const older = (await confirmations.distinct('id', { ...theirs, state: 'asked' })).filter((other) => other !== id);
  await confirmations.delete({ id: { in: older }, state: 'asked' });

  const question = t('confirm.question', {
    person: plain(said.author.name),
    persona: plain(persona.name),
    tool: call.name,
  });
  const buttons = [
    { label: t('confirm.yes'), line: `confirm yes ${id}` },
    { label: t('confirm.no'), line: `confirm no ${id}` },
  ];
  try {
    const postId = await core
      .platform(channel.platform)
      .announce(channel.place, `${question}\n\`\`\`json\n${input}\n\`\`\``, buttons);
    await confirmations.patch({ id }, { shown: true, postId: postId ?? null });
  } catch (error) {
    await confirmations.delete({ id });
    throw error instanceof PlatformError ? new UsageError('It needs their yes, and they could not be asked.') : error;
  }
  return 'Not run yet. They have been shown the call, and it runs if they say yes. Say so in a few words, and do not call it again.';
}

/** Records an answer, and returns what sends it to the persona who asked. Undefined if another answer came first. */
export async function recordAnswer(
  { confirmations }: Store,
  { id, persona, answer: earlier }: Confirmation,
  answer: string,
  yes: boolean,
): Promise<Request | undefined> {
  const state = yes ? 'approved' : 'declined';
  const stands = earlier === answer || (await confirmations.patch({ id, state: 'asked' }, { state, answer }));
  return stands ? { kind: 'ask', personas: [persona] } : undefined;
}

export function isOpen({ state, storedAt }: Confirmation, now: number): boolean {
  return state === 'asked' && now - storedAt <= OPEN_FOR;
}

/** In a group, a bare "yes" may be for anyone. It counts if it is plainly for the persona, or is the next thing they say. */
async function isMeantFor({ store }: Core, asked: Confirmation, said: Incoming, named: boolean): Promise<boolean> {
  const { space, person, channel, storedAt, postId } = asked;
  if (named || said.mentionsBot) return true;
  if (said.mentionsPeople) return false;
  if (said.replyTo)
    return (
      said.replyTo === postId || (await store.posts.get(postKey(said.place, said.replyTo)))?.persona === asked.persona
    );
  return (await store.messages.count({ space, person, storedAt: { gt: storedAt }, channel, persona: null }, 1)) === 0;
}

/** If a message answers its author's open question, this records that, and returns the request that it then carries. */
export async function typedAnswer(core: Core, said: Incoming): Promise<Request | undefined> {
  const { store, clock } = core;
  const words: string[] =
    said.text.length <= LONGEST_ANSWER ? (foldName(said.text).match(/[\p{L}\p{N}?]+/gu) ?? []) : [];
  if (!words.some((word) => answers().has(word))) return undefined;

  const channel = channelKey(said.place);
  const id = messageKey(channel, said.id);
  const theirs = await store.confirmations.find({ space: said.place.space, person: said.author.id, channel });
  const asked = theirs.find(({ answer }) => answer === id) ?? theirs.find((row) => isOpen(row, clock.now()));
  if (!asked) return undefined;
  const answer = words.filter((word) => word !== foldName(firstName(asked.personaName))).join(' ');
  const yes = answers().get(answer);
  if (yes === undefined) return undefined;
  if (asked.answer !== id) {
    // An old "yes" may be delivered again.
    if (await store.messages.get(id)) return undefined;
    if (!(await isMeantFor(core, asked, said, answer !== words.join(' ')))) return undefined;
  }
  return recordAnswer(store, asked, id, yes);
}

/** The question that this turn's message answers, if it is this speaker's. */
export async function answeredNow({ core, turn, burst, persona }: ReplyContext): Promise<Confirmation | undefined> {
  if (burst[0].request?.kind !== 'ask') return undefined;
  const where = { space: turn.space, person: turn.person, answer: burst[0].id, persona: persona.id, shown: true };
  return (await core.store.confirmations.find(where))[0];
}

/** How a call went, and what the model is told of it. */
export interface Run {
  outcome: 'done' | 'failed' | 'declined' | 'unknown';
  text: string;
}

/** Runs an approved call unless that has ever been begun, and otherwise says what became of it. */
export async function runOnce({ core }: ReplyContext, asked: Confirmation, run: () => Promise<Run>): Promise<Run> {
  const { confirmations } = core.store;
  const { id, state, result, storedAt } = asked;
  if (state === 'declined') return { outcome: state, text: 'They said no, so it was not run. Do not ask again.' };
  if (state === 'done' || state === 'failed') return { outcome: state, text: result };
  if (state === 'approved' && core.clock.now() - storedAt > 2 * OPEN_FOR)
    return { outcome: 'declined', text: 'It was not run, because their yes is too old by now.' };
  if (!(await confirmations.patch({ id, state: 'approved' }, { state: 'running' }))) {
    const text =
      'It was begun and then interrupted, so it may or may not have happened. Tell them to check, and do not call it again.';
    return { outcome: 'unknown', text };
  }
  const ran = await run();
  await confirmations.patch({ id }, { state: ran.outcome === 'done' ? 'done' : 'failed', result: ran.text });
  return ran;
}
