import { z } from 'zod';
import { endpoint } from '../endpoint.js';
import { mayChat } from './chat.js';

export interface SessionView {
  person: string;
  name: string;
  space: string;
  casts: string[];
  /** The default. */
  cast: string;
  chat: boolean;
  simulated: boolean;
}

export const currentSession = endpoint(
  z.object({}),
  async (session): Promise<SessionView> => ({
    person: session.actor.id,
    name: session.actor.name,
    space: session.space.id,
    casts: session.core.casts.idsIn(session.space),
    cast: session.core.casts.original(null).id,
    chat: mayChat(session),
    simulated: (await session.core.store.marks.get('simulated')) !== undefined,
  }),
);
