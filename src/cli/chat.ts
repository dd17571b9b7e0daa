import colours from 'picocolors';
import { submit, terminalPlace, terminalPlatform } from '../../adapters/terminal/platform.js';
import { createPrompt, type Prompt } from '../../adapters/terminal/prompt.js';
import type { Screen } from '../../adapters/terminal/screens.js';
import { jsonScreen, textScreen, withoutControls } from '../../adapters/terminal/screens.js';
import { type App, createApp } from '../app/app.js';
import { loadCastRegistry, watchCasts } from '../app/casts.js';
import type { Settings } from '../app/settings.js';
import type { Cast } from '../domain/cast.js';
import type { Mode } from '../domain/channel.js';
import { messageOf, UsageError } from '../domain/errors.js';
import type { Message } from '../domain/message.js';
import { channelKey, LOCAL_SPACE, messageKey } from '../domain/place.js';
import { SECOND } from '../domain/time.js';
import { createMonitor } from '../infra/monitor/monitor.js';
import { listNames } from '../routing/input.js';
import { loadChannel } from '../store/channels.js';
import { CHRONOLOGICAL, pendingMessages } from '../store/messages.js';
import { loadSpace } from '../store/spaces.js';
import { takePendingTurns } from '../turn/worker.js';
import { within } from '../util/async.js';
import { eachMessage } from './shared/input.js';
import { progressBar, SMALL_MODEL_WARNING } from './shared/output.js';

const HISTORY = { recalled: 200, shown: 6 };

interface Terminal {
  prompt: Prompt;
  screen: Screen;
  name: string;
}

function showAgain({ prompt, screen }: Terminal, cast: Cast, messages: Message[]): void {
  for (const message of messages) {
    const persona = cast.personas.find(({ id }) => id === message.persona);
    if (persona) screen.reply(persona, message.text);
    else prompt.print(`${colours.bold('›')} ${withoutControls(message.text)}\n`);
  }
}

/** The chat at a keyboard: the person can go on typing while the cast answers. */
async function chatInteractively({ core, inbox }: App, terminal: Terminal): Promise<void> {
  const { prompt, screen, name } = terminal;
  const channel = channelKey(terminalPlace());
  const { castName } = await loadChannel(core, terminalPlace());
  const cast = await core.casts.of(await loadSpace(core.store, LOCAL_SPACE), castName);
  const recalled = { orderBy: CHRONOLOGICAL, descending: true, limit: HISTORY.recalled };
  const past = (await core.store.messages.find({ channel, state: 'done' }, recalled)).reverse();
  past.push(...(await pendingMessages(core.store, channel)));

  prompt.print(colours.bold('Coterie'));
  screen.notice(
    `Here are ${listNames(cast.personas)}. Say a name, or just talk. \`/help\` lists the commands, and Ctrl-C leaves.`,
  );
  showAgain(terminal, cast, past.slice(-HISTORY.shown));

  const leaving = new AbortController();
  const report = (error: unknown): void => {
    if (!leaving.signal.aborted) screen.notice(messageOf(error));
  };
  const answer = (): Promise<void> =>
    takePendingTurns(core, channel, { waitForBursts: true, interrupt: leaving.signal }).catch(report);
  let saving = Promise.resolve();
  let answering = answer();

  const history = past.filter(({ persona }) => !persona).map(({ text }) => withoutControls(text));
  const completions = [
    ...inbox.commands.map((command) => `/${command.name} `),
    ...cast.personas.map((persona) => `${persona.name.split(' ')[0]}, `),
  ];
  const left = await prompt.listen({ history: history.reverse(), completions }, (line) => {
    const message = { text: line.trim(), author: name, at: Date.now() };
    saving = saving.then(() => submit(inbox, screen, message)).catch(report);
    answering = Promise.all([saving, answering]).then(answer);
  });

  await saving;
  if (left === 'interrupt') leaving.abort();
  await answering;
  const unanswered = (await pendingMessages(core.store, channel)).length > 0;
  screen.notice(
    unanswered ? 'Your last message is saved, and is answered when you come back.' : 'The conversation is saved.',
  );
}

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
    if (model.small) console.error(SMALL_MODEL_WARNING);
    // Piped input may never call on the model, so it is not downloaded until it does.
    if (prompt) await model.prepare();
    await signals.prepare(registry.all()[0]);
    app.work();
    await (prompt ? chatInteractively(app, { prompt, screen, name: options.name }) : answerLines(app, screen, options));
  } finally {
    await watching.stop();
    // An interactive chat exits without waiting for a summary. The job stays due, and the next run writes it.
    await (prompt ? within(2 * SECOND, app.close()).catch(() => {}) : app.close());
  }
}
