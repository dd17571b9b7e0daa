import colours from 'picocolors';
import { submit, terminalPlace } from '../../../adapters/terminal/platform.js';
import type { Prompt } from '../../../adapters/terminal/prompt.js';
import type { Screen } from '../../../adapters/terminal/screens.js';
import { withoutControls } from '../../../adapters/terminal/screens.js';
import type { App } from '../../app/app.js';
import type { Cast } from '../../domain/cast.js';
import { messageOf } from '../../domain/errors.js';
import type { Message } from '../../domain/message.js';
import { channelKey, LOCAL_SPACE } from '../../domain/place.js';
import { listNames } from '../../routing/input.js';
import { loadChannel } from '../../store/channels.js';
import { CHRONOLOGICAL, pendingMessages } from '../../store/messages.js';
import { loadSpace } from '../../store/spaces.js';
import { takePendingTurns } from '../../turn/worker.js';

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
export async function converse({ core, inbox }: App, terminal: Terminal): Promise<void> {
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
