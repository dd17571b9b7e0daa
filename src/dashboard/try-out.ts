// One real turn with an unsaved cast. It runs on a store of its own that is then thrown away, so nothing of it is
// remembered or learned from. Only the gate is the real one, so the space pays.

import { join } from 'node:path';
import { z } from 'zod';
import { createFeed, type Line, WEB, webPlatform } from '../../adapters/web/platform.js';
import { readyForCrisis } from '../cast/presence.js';
import type { Core } from '../core/core.js';
import type { Toolbox } from '../core/tool.js';
import type { Cast } from '../domain/cast.js';
import { LIMITS } from '../domain/limits.js';
import { Message } from '../domain/message.js';
import { channelKey, type Place } from '../domain/place.js';
import { changeChannel, reviseChannelState } from '../store/channels.js';
import { lastConversation, setConversationState } from '../store/conversations.js';
import { changeMember } from '../store/spaces.js';
import { openStore, type Store } from '../store/store.js';
import { beginConversation } from '../turn/conversation.js';
import { receive } from '../turn/intake.js';
import { takePendingTurns } from '../turn/worker.js';
import { inScratchFolder } from '../util/scratch.js';
import type { Session } from './endpoint.js';

const Said = z.string().max(LIMITS.messageCharacters);

/** The page holds the talk so far, so any gateway can take the next turn. */
export const TryOut = z.object({
  talk: z.array(z.object({ persona: z.string().nullable(), text: Said })).max(60),
  stage: z.string().default(''),
  text: Said.trim().min(1),
});

export interface Tried {
  lines: Pick<Line, 'kind' | 'persona' | 'name' | 'text'>[];
  stage: string;
}

async function withScratchStore<Result>({ features }: Core, work: (store: Store) => Promise<Result>): Promise<Result> {
  const [{ connect }, { sqliteDatabase }] = await Promise.all([
    import('../infra/sqlite/connection.js'),
    import('../infra/sqlite/database.js'),
  ]);
  return inScratchFolder('try', async (folder) => {
    const database = sqliteDatabase(await connect(join(folder, 'scratch.db'), {}));
    const tables = Object.assign({}, ...features.map((feature) => feature.tables));
    return openStore(database, tables).then(work).finally(database.close);
  });
}

/** Without the tools whose effect would have to outlast the turn. */
function harmless(toolbox: Toolbox): Toolbox {
  return {
    ...toolbox,
    async find(names, context) {
      const { tools, unreachable } = await toolbox.find(names, context);
      return {
        unreachable,
        tools: tools.filter(({ name, needsConfirmation }) => name !== 'remind' && !needsConfirmation),
      };
    },
  };
}

async function replay(
  core: Core,
  { space, actor }: Session,
  place: Place,
  cast: Cast,
  { talk, stage }: z.infer<typeof TryOut>,
): Promise<void> {
  const { store, clock } = core;
  const [channel, at] = [channelKey(place), clock.now() - talk.length];
  await store.spaces.put({ ...space, ignored: [] });
  await changeMember(store, space.id, actor.id, { welcomed: true });
  await changeChannel(store, place, { mode: 'dedicated', pacing: 'instant' });
  const conversation = await beginConversation(core, { place, cast, at, last: undefined });
  if (stage) await setConversationState(core, conversation, { ...conversation.course, stage });
  const filed = {
    space: space.id,
    channel,
    platform: WEB,
    state: 'done',
    conversation: conversation.id,
    person: actor.id,
  };
  const messages = talk.map(({ persona, text }, index) => {
    const authorName = persona ? (cast.personas.find(({ id }) => id === persona)?.name ?? persona) : actor.name;
    const times = { at: at + index, storedAt: at + index, arrival: index };
    return Message.parse({ ...filed, ...times, id: `${channel}/${index}`, persona, authorName, text });
  });
  if (messages.length > 0) await store.messages.put(...messages);
  const personas = talk.slice(-1).flatMap(({ persona }) => persona ?? []);
  if (personas.length > 0)
    await reviseChannelState(store, channel, (room) => ({ ...room, exchanges: [{ person: actor.id, personas, at }] }));
}

export function tryOut(session: Session, draft: Cast, input: z.infer<typeof TryOut>): Promise<Tried> {
  const { core: real, space, actor } = session;
  const { documents, passages } = real.store;
  const usual = real.casts.original(draft.id);
  const cast = readyForCrisis({ ...draft, crisis: usual.crisis }, usual);
  const place: Place = { platform: WEB, space: space.id, id: 'try-out', kind: 'private' };
  const feed = createFeed();
  const platform = { ...webPlatform(feed), attachAudio: undefined };
  const lines: Line[] = [];
  feed.follow(place, (event) => event.type === 'line' && lines.push(event.line));

  return withScratchStore(real, async (scratch) => {
    const core: Core = {
      ...real,
      store: { ...scratch, documents, passages },
      policy: { ...real.policy, learning: false, mode: null },
      jobs: { ...real.jobs, add: async () => {} },
      casts: { ...real.casts, of: async () => cast, forTurn: async () => cast },
      tools: harmless(real.tools),
      platform: () => platform,
      findPlatform: () => platform,
    };
    await replay(core, session, place, cast, input);
    await receive(core, {
      place,
      id: 'said',
      author: { id: actor.id, name: actor.name },
      text: input.text,
      at: core.clock.now(),
    });
    await takePendingTurns(core, channelKey(place), { waitForBursts: false });
    const stage = (await lastConversation(scratch, channelKey(place)))?.course.stage ?? '';
    return { lines: lines.map(({ kind, persona, name, text }) => ({ kind, persona, name, text })), stage };
  });
}
