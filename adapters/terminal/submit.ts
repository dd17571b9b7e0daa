import { randomUUID } from 'node:crypto';
import type { Person } from '../../src/domain/place.js';
import type { Inbox } from '../../src/ports/inbox.js';
import type { InputMessage } from './input.js';
import { terminalPlace } from './platform.js';
import { type Screen, unescaped } from './screen.js';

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

  // Whoever has the terminal has the database too.
  const actor = { ...person, managesSpace: true, roles: [] };
  const answer = await inbox.run({ id, place, actor, at, invocation: { line: text.slice(1) } });
  if (answer.text) screen.notice(unescaped(answer.text));
  for (const file of answer.files ?? []) await screen.file(file);
}
