import { createCommands } from '../commands/run.js';
import type { Context, Dispatch } from '../context.js';
import { report } from '../logger.js';
import { Payload } from '../payloads.js';
import { rootOf } from '../places.js';
import { createCatchUp } from './catch-up.js';
import { saveDeletion, saveMessageEvent, saveReaction } from './events.js';
import { attachmentsOf, speakerOf } from './incoming.js';
import { mentionedCommand } from './wire-text.js';

export interface Dispatcher {
  dispatch: Dispatch;
  /** To be called whenever events begin to arrive after a gap. */
  catchUp(): void;
  /** Leaves later payloads for Slack to send again, and waits for those in hand. */
  close(): Promise<void>;
}

/**
 * Stands where Bolt's `App` would, because that acknowledges an event before any listener has seen it.
 * Here an event is acknowledged once it is saved, and a command, which Slack never sends again, at once.
 */
export function createDispatcher(context: Context): Dispatcher {
  const { directory, botId, monitor } = context;
  const catchUp = createCatchUp(context);
  const commands = createCommands(context);
  const inHand = new Set<Promise<void>>();
  let closed = false;

  const route: Dispatch = async (body, ack) => {
    const ackWith = async (command: Promise<void>): Promise<void> => {
      await Promise.all([ack().catch((error: unknown) => report(monitor, 'acknowledging', error)), command]);
    };
    const { data: payload } = Payload.safeParse(body);
    if (!payload) return ack();
    if ('command' in payload) return ackWith(commands.slash(payload));
    if ('actions' in payload) return ackWith(commands.press(payload));
    if ('view' in payload) return ackWith(commands.submit(payload));

    const { event } = payload;
    if ('reaction' in event) return saveReaction(event, context).then(ack);
    if (!('channel' in event)) return context.inbox.left(await directory.space()).then(ack);
    if (!('ts' in event)) return saveDeletion(event.channel, context).then(ack);
    directory.learn(event, payload.is_ext_shared_channel);
    const user = speakerOf(event, botId);
    const line = mentionedCommand(event.text, botId);
    if (!user || line === undefined || event.edited) return saveMessageEvent(event, context, catchUp).then(ack);
    const caller = { user, channel: event.channel, root: rootOf(event) };
    return ackWith(commands.mention(caller, event.ts, line, attachmentsOf(event)[0]));
  };

  async function track(start: () => Promise<void>): Promise<void> {
    if (closed) return;
    const work = start().catch((error: unknown) => report(monitor, 'handling a payload', error));
    inHand.add(work);
    await work;
    inHand.delete(work);
  }

  return {
    dispatch: (body, ack) => track(() => route(body, ack)),
    catchUp: () => void track(catchUp.start),
    async close(): Promise<void> {
      closed = true;
      catchUp.stop();
      await Promise.all(inHand);
    },
  };
}
