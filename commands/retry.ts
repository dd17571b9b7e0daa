import type { Answer } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import type { Message } from '../src/domain/message.js';
import type { Turn } from '../src/domain/turn.js';
import { inEnglish } from '../src/text/messages.js';
import { askAgain } from '../src/turn/retry.js';
import { requireAllowance } from './ask.js';
import { type Context, defineCommand } from './shared/command.js';
import { isFirstDelivery, latestConversation } from './shared/conversation.js';

const LATEST = { orderBy: ['number'], descending: true, limit: 1 } as const;
/** How many of the caller's unanswered turns are searched. */
const LOOKED_BACK = 20;

/** The last turn that was answered or, if it came later, the caller's last that a limit stopped. */
async function turnToRedo(context: Context): Promise<Turn> {
  const { turns } = context.core.store;
  const channel = context.channel.id;
  const conversation = (await latestConversation(context))?.id ?? null;
  const [answered] = await turns.find({ channel, conversation, answered: true }, LATEST);
  const since = await turns.find(
    {
      channel,
      conversation: { in: [conversation, null] },
      number: { gt: answered?.number ?? 0 },
      person: context.actor.id,
    },
    { ...LATEST, limit: LOOKED_BACK },
  );
  const turn = since.find(({ decision }) => decision.source === 'limit') ?? answered;
  if (!turn) throw new UsageError(context.t('retry.nothing'));
  return turn;
}

async function questionOf({ core, channel, t }: Context, turn: Turn): Promise<Message> {
  const latest = { orderBy: ['arrival'], descending: true, limit: 1 } as const;
  const [question] = await core.store.messages.find({ id: { in: turn.messages } }, latest);
  if (!question) throw new UsageError(t('retry.deleted'));
  if (question.state === 'pending' || turn.number > channel.turns) throw new UsageError(t('retry.underWay'));
  return question;
}

/** The changes to the question that send it to the personas who had it before. */
function sameAddressees({ cast, t }: Context, { decision }: Turn, question: Message): Partial<Message> {
  if (question.request?.kind === 'roundtable') return {};
  const spoke = decision.speakers.filter(({ part }) => part !== 'chime').map(({ persona }) => persona);
  const chosen = decision.source === 'limit' ? decision.addressed : spoke;
  // A limit stopped it before anyone was chosen, so it goes to the cast as a whole.
  if (chosen.length === 0) return { mentionsBot: true };
  const personas = chosen.filter((persona) => cast.personas.some(({ id, muted }) => id === persona && !muted));
  if (personas.length === 0) throw new UsageError(t('retry.personaGone'));
  return { request: { kind: 'ask', personas } };
}

/** Asks a turn's message again. Its replies stay until there are new ones. */
export async function redo(context: Context, turn: Turn): Promise<Answer> {
  const { core, place, actor, admin, at, t } = context;
  if (turn.person !== actor.id && !admin) {
    throw new UsageError(t('retry.notYours'));
  }
  const question = await questionOf(context, turn);
  const addressed = sameAddressees(context, turn, question);
  await requireAllowance(context, question.text);
  if (!(await isFirstDelivery(context, 'retry'))) return { text: t('retry.already') };
  await askAgain(core, place, question, { at, ...addressed });
  return { text: t('retry.done') };
}

export const retry = defineCommand({
  name: 'retry',
  description: inEnglish('command.retry'),
  details: inEnglish('command.retry.details'),
  access: 'anyone',
  works: 'listening',
  options: [],
  examples: [],
  run: async (context) => redo(context, await turnToRedo(context)),
});
