import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { type Bot, serve } from '../app/bot.js';
import { readSettings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { channelKey, type Place } from '../domain/place.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { toCorePlace, toCorePlatform } from './platform.js';
import { Place as ApiPlace, Command, checked, Id, Message, Options, Reaction, Text } from './schemas.js';
import { toCoreTool } from './tools.js';
import type { Coterie, CoterieOptions } from './types.js';

/** Another process may be the one that answers, so only the store can say when it has. */
const POLL_MS = 25;

function createCoterie({ app: { core, inbox }, close }: Bot, platform: string): Coterie {
  const underway = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  /** `close` waits for the calls that began before it, so that none of their events is lost. */
  async function at<Result>(place: unknown, call: (place: Place) => Promise<Result>): Promise<Result> {
    if (closing) throw new UsageError('This Coterie has been closed. Start another with startCoterie.');
    const calling = call(toCorePlace(platform, checked('place', ApiPlace, place)));
    underway.add(calling);
    return calling.finally(() => underway.delete(calling));
  }

  return {
    async receive(given) {
      const { attachments: uploads, ...message } = checked('message', Message, given);
      const time = message.at?.getTime() ?? core.clock.now();
      return at(message.place, (place) => inbox.receive({ ...message, uploads, place, at: time }));
    },
    edit: (where, id, text) =>
      at(where, (place) => inbox.edit(place, checked('messageId', Id, id), { text: checked('text', Text, text) })),
    remove: (where, id) => at(where, (place) => inbox.remove(place, checked('messageId', Id, id))),
    async react(given) {
      const reaction = checked('reaction', Reaction, given);
      return at(reaction.place, (place) => inbox.react({ ...reaction, place }));
    },
    changePlace: (where) => at(where, (place) => inbox.changePlaces([place])),
    removePlace: (where) => at(where, inbox.removePlace),
    async runCommand(given) {
      const { place: where, actor, line, id = randomUUID() } = checked('command', Command, given);
      const call = { id, actor, at: core.clock.now(), invocation: { line } };
      const { text, files = [] } = await at(where, (place) => inbox.run({ ...call, place }));
      return { text, files };
    },
    async settled(where) {
      const waiting = (place: Place): Promise<number> =>
        core.store.messages.count({ channel: channelKey(place), state: 'pending' }, 1);
      while (await at(where, waiting)) await delay(POLL_MS);
    },
    close() {
      closing ??= Promise.allSettled(underway).then(close);
      return closing;
    },
  };
}

/**
 * Starts the orchestrator inside your program: the same store, queue, memory and learning that `coterie start` runs,
 * on a platform that you write. It resolves once the cast can answer, and runs until you close it.
 *
 * It handles no signals, and changes nothing that the process shares, so several may run side by side.
 *
 * @example
 * const coterie = await startCoterie({
 *   settings: process.env,
 *   platform: {
 *     name: 'example',
 *     post({ persona, text, key }) {
 *       console.log(`${persona.name}: ${text}`);
 *       return key;
 *     },
 *     notify: ({ text }) => console.log(text),
 *   },
 * });
 *
 * @throws {UsageError} if an option or a setting is wrong.
 * @throws {CoterieError} if the database, the queue or the built-in model cannot be used.
 */
export async function startCoterie(options: CoterieOptions): Promise<Coterie> {
  const { settings: given, http } = checked('options', Options, options);
  const { platform, log, tools = [] } = options;
  const settings = readSettings(given);
  const monitor = createMonitor({
    level: settings.COTERIE_LOG_LEVEL ?? 'warn',
    format: 'json',
    // A logger that fails must not fail the turn that was logging.
    write: log && ((line) => void (async () => log(JSON.parse(line)))().catch(() => {})),
  });
  const guest = toCorePlatform(platform, http ? settings.COTERIE_PUBLIC_URL : undefined);
  return createCoterie(await serve(settings, { monitor, http, guest, tools: tools.map(toCoreTool) }), platform.name);
}
