import { submit, terminalPlace, terminalPlatform } from '../../adapters/terminal/platform.js';
import { createPrompt } from '../../adapters/terminal/prompt.js';
import type { Screen } from '../../adapters/terminal/screens.js';
import { jsonScreen, textScreen } from '../../adapters/terminal/screens.js';
import { type App, createApp } from '../app/app.js';
import { loadCastRegistry, watchCasts } from '../app/casts.js';
import type { Settings } from '../app/settings.js';
import type { Mode } from '../domain/channel.js';
import { UsageError } from '../domain/errors.js';
import { channelKey, messageKey } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { takePendingTurns } from '../turn/worker.js';
import { within } from '../util/async.js';
import { converse } from './kit/converse.js';
import { eachMessage } from './kit/each-line.js';
import { progressBar } from './kit/progress.js';
import { SMALL_MODEL } from './kit/small-model.js';

interface ChatOptions {
  json?: boolean;
  mode?: Mode;
  name: string;
}

/** Each line is one turn, answered in full before the next is read. */
async function answerLines(
  { core, inbox, learner }: App,
  screen: Screen,
  { json = false, name }: ChatOptions,
): Promise<void> {
  await eachMessage({ json, screen }, async (message) => {
    const channel = channelKey(terminalPlace(message.channel));
    const known = message.id && (await core.store.messages.get(messageKey(channel, message.id)));
    // Of a command such as `/ask`, only the question is stored.
    if (known && !(known.request ? message.text.includes(known.text) : known.text === message.text)) {
      throw new UsageError('Another message in this channel has that id. Give this one its own, or leave "id" out.');
    }
    // What an interrupted run left unanswered comes first, and is not merged with this line.
    await takePendingTurns(core, channel, { waitForBursts: false });
    await submit(inbox, screen, { ...message, author: message.author ?? name });
    await takePendingTurns(core, channel, { waitForBursts: false });
    await learner.keepUp();
  });
  await learner.finish();
}

export async function chat(settings: Settings, options: ChatOptions): Promise<void> {
  const prompt = !options.json && process.stdin.isTTY && process.stdout.isTTY ? createPrompt() : undefined;
  const screen = options.json ? jsonScreen(process.stdout) : textScreen(prompt ?? { print: console.log, status() {} });
  const registry = await loadCastRegistry(settings);
  const app = await createApp({
    settings,
    registry,
    platforms: [terminalPlatform(screen)],
    monitor: createMonitor({ level: settings.COTERIE_LOG_LEVEL ?? (prompt ? 'error' : 'warn'), format: 'plain' }),
    progress: progressBar(),
    policy: { mode: options.mode ?? null, ...(!prompt && { turnsPerMinute: null }) },
  });
  const { model, signals, monitor } = app.core;
  const watching = watchCasts(registry, monitor, signals.prepare);
  try {
    if (model.small) console.error(SMALL_MODEL);
    // Piped input may never call on the model, so it is not downloaded until it does.
    if (prompt) await model.prepare();
    await signals.prepare(registry.all()[0]);
    app.work();
    await (prompt ? converse(app, { prompt, screen, name: options.name }) : answerLines(app, screen, options));
  } finally {
    await watching.stop();
    // Someone at the keyboard does not wait for a summary: it stays due, and the next run writes it.
    await (prompt ? within(2 * SECOND, app.close()).catch(() => {}) : app.close());
  }
}
