import { z } from 'zod';
import { LOCAL_SPACE } from '../../domain/place.js';
import { SECOND } from '../../domain/time.js';
import { ifWithin } from '../../util/async.js';
import { endpoint, type Session } from '../endpoint.js';
import { mayChat } from './chat.js';

export interface SessionView {
  person: string;
  name: string;
  space: string;
  spaceName: string;
  casts: string[];
  /** The default. */
  cast: string;
  chat: boolean;
  simulated: boolean;
}

async function spaceName({ core, space: { id } }: Session): Promise<string> {
  if (id === LOCAL_SPACE) return 'This machine';
  const asking = core.findPlatform(id.split(':')[0] ?? '')?.spaceName?.(id);
  return (asking && (await ifWithin(SECOND, asking).catch(() => undefined))) ?? id;
}

export const currentSession = endpoint(
  z.object({}),
  async (session): Promise<SessionView> => ({
    person: session.actor.id,
    name: session.actor.name,
    space: session.space.id,
    spaceName: await spaceName(session),
    casts: session.core.casts.idsIn(session.space),
    cast: session.core.casts.original(null).id,
    chat: mayChat(session),
    simulated: (await session.core.store.marks.get('simulated')) !== undefined,
  }),
);
