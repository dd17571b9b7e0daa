import { z } from 'zod';
import { LOCAL_SPACE } from '../../domain/place.js';
import type { Turn } from '../../domain/turn.js';
import { listed } from '../../text/format.js';
import { endpoint, type Session } from '../endpoint.js';
import { FAULTS } from '../faults.js';
import { readableChannels } from './channels.js';
import { mayChat } from './chat.js';

const PLATFORMS = { discord: 'Discord', slack: 'Slack' };
/** Enough to get past turns that nobody answered. */
const RECENT_TURNS = 100;

export interface SetupStep {
  title: string;
  state: 'done' | 'next' | 'broken';
  /** Commands are in backticks. */
  detail: string;
  link?: { to: string; label: string };
}

function modelStep({ core: { model }, space }: Session, latest: Turn | undefined): SetupStep {
  const title = 'Model';
  const fault = latest?.outcomes.every(({ result }) => result !== 'posted') && latest.outcomes.at(-1)?.fault;
  if (fault)
    return { title, state: 'broken', detail: `The last reply failed: ${FAULTS[fault].cause}. ${FAULTS[fault].remedy}` };
  // Its label names a host, which is the operator's business.
  const detail = space.id === LOCAL_SPACE ? `Replies are written by ${model.label}.` : 'The operator has set one up.';
  if (!model.small) return { title, state: 'done', detail };
  return {
    title,
    state: 'next',
    detail: `${detail} It is small, so replies are plain. \`coterie init\` sets up a better one.`,
  };
}

function platformStep({ core }: Session): SetupStep {
  const title = 'Discord and Slack';
  const names = Object.entries(PLATFORMS).flatMap(([id, name]) => (core.findPlatform(id) ? name : []));
  if (names.length === 0)
    return { title, state: 'next', detail: 'Neither is connected here. Run `coterie init`, then `coterie start`.' };
  return {
    title,
    state: 'done',
    detail: `Connected to ${listed(names)}. Type \`/dashboard\` there for that space’s own pages.`,
  };
}

async function channelStep(session: Session): Promise<SetupStep> {
  const { channels, problem } = await readableChannels(session);
  const step = { title: 'Channels', link: { to: '#/channels', label: 'Set up channels' } };
  const working = channels.filter((channel) => !channel.problem).length;
  if (problem) return { ...step, state: 'broken', detail: problem };
  if (working === 0)
    return { ...step, state: 'broken', detail: `The cast can speak in no channel. ${channels[0]?.problem ?? ''}` };
  return {
    ...step,
    state: 'done',
    detail: `The cast can speak in ${working} of the ${channels.length} that you can read.`,
  };
}

async function talkStep(session: Session, latest: Turn | undefined): Promise<SetupStep> {
  const title = 'A first conversation';
  if (latest) return { title, state: 'done', detail: 'The cast has been spoken to.' };
  const { personas } = await session.core.casts.of(session.space, null);
  const greeting = `\`${personas.find(({ muted }) => !muted)?.name ?? 'Everyone'}, hello\``;
  return mayChat(session)
    ? { title, state: 'next', detail: `Say ${greeting}.`, link: { to: '#/chat', label: 'Open the chat' } }
    : {
        title,
        state: 'next',
        detail: `Say ${greeting} in a channel.`,
        link: { to: '#/personas', label: 'Meet the cast' },
      };
}

/** What is connected, what is missing, and what to do next. */
export const setup = endpoint(z.object({}), async (session): Promise<SetupStep[]> => {
  const { core, space } = session;
  const recent = await core.store.turns.find(
    { space: space.id },
    { orderBy: ['storedAt'], descending: true, limit: RECENT_TURNS },
  );
  const latest = recent.find(({ outcomes }) => outcomes.length > 0);
  const place = space.id === LOCAL_SPACE ? platformStep(session) : channelStep(session);
  return Promise.all([modelStep(session, latest), talkStep(session, latest), place]);
});
