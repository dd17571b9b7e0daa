import { randomUUID } from 'node:crypto';
import { PlatformError } from '../../src/domain/errors.js';
import type { Person, Place } from '../../src/domain/place.js';
import { LOCAL_SPACE } from '../../src/domain/place.js';
import type { Inbox } from '../../src/ports/inbox.js';
import type { Platform } from '../../src/ports/platform.js';
import type { InputMessage } from './input.js';
import type { Screen } from './screens.js';
import { unescaped } from './screens.js';

const NAME = 'terminal';

export function terminalPlace(channel = 'main'): Place {
  return { platform: NAME, space: LOCAL_SPACE, id: channel, kind: 'private' };
}

export function terminalPlatform(screen: Screen): Platform {
  return {
    name: NAME,
    commandPrefix: '/',
    maxPostLength: Number.MAX_SAFE_INTEGER,
    maxFileBytes: Number.MAX_SAFE_INTEGER,
    privateNotices: true,
    inProcess: true,
    readsLocalFiles: true,

    async post(_place, { kind, persona, text }) {
      screen[kind](persona, text);
      return randomUUID();
    },
    // An earlier run's output cannot be searched, so an unfinished reply is printed again.
    findPosts: async () => [],
    removePost: async () => false,
    attachAudio: async (_place, _postId, persona, speech) => void (await screen.audio(persona, speech)),
    showTyping: (_place, persona) => screen.typing(persona),
    showDraft: (_place, persona, text) => screen.draft(persona, text),
    react: async (_place, _messageId, emoji) => screen.reaction(emoji),
    notify: async (_place, _person, text) => screen.notice(unescaped(text)),
    announce: async (_place, text) => void screen.notice(unescaped(text)),
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', 'The terminal has no attachments. Paste the text instead.');
    },
  };
}

export function terminalPerson(name: string): Person {
  return { id: name.toLowerCase(), name };
}

/** Hands one line to the core: a command if it begins with a slash, else a message. */
export async function submit(
  inbox: Inbox,
  screen: Screen,
  { text, channel, author, at, id = randomUUID() }: InputMessage & { author: string; at: number },
): Promise<void> {
  const place = terminalPlace(channel);
  const person = terminalPerson(author);
  if (!text.startsWith('/')) return inbox.receive({ place, id, author: person, text, at });

  // Whoever runs the terminal can open the database anyway, so they are an admin.
  const actor = { ...person, managesSpace: true, roles: [] };
  const answer = await inbox.run({ id, place, actor, at, invocation: { line: text.slice(1) } });
  if (answer.text) screen.notice(unescaped(answer.text));
  for (const file of answer.files ?? []) await screen.file(file);
}
