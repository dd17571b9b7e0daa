import { z } from 'zod';
import { endpoint } from '../endpoint.js';
import { mayChat } from './chat.js';

export interface SessionView {
  name: string;
  space: string;
  casts: string[];
  /** The default. */
  cast: string;
  chat: boolean;
  simulated: boolean;
}

export const session = endpoint(
  z.object({}),
  async (visit): Promise<SessionView> => ({
    name: visit.actor.name,
    space: visit.space.id,
    casts: visit.core.casts.all().map(({ id }) => id),
    cast: visit.core.casts.original(null).id,
    chat: mayChat(visit),
    simulated: (await visit.core.store.marks.get('simulated')) !== undefined,
  }),
);
