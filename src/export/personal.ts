import type { Core } from '../core.js';
import type { TextFile } from '../domain/command.js';
import type { Member } from '../domain/space.js';
import { loadMember } from '../records/spaces.js';
import { rowsOf } from '../store/pages.js';
import type { Store } from '../store/store.js';
import { isoTime, jsonEntry, jsonLayout, packFiles } from './files.js';

type Whose = Pick<Member, 'space' | 'person'>;

async function* recordsOf(store: Store, whose: Whose): AsyncGenerator<object> {
  for await (const message of rowsOf(store.messages, whose, ['storedAt', 'arrival'])) {
    const { channel, authorName: author, persona, text, prepared } = message;
    // Links to files are left out: they may carry a platform's credentials.
    const attachments = message.attachments.map(({ name, text }) => ({ name, text }));
    yield { kind: 'message', at: isoTime(message.at), channel, author, persona, text, attachments, prepared };
  }
  for await (const { at, channel, decision } of rowsOf(store.turns, whose, ['storedAt'])) {
    const { reason, tone, stage, signals } = decision;
    const speakers = decision.speakers.map(({ persona }) => persona);
    yield { kind: 'decision', at: isoTime(at), channel, speakers, reason, tone, stage, signals };
  }
  for await (const { at, channel, authorName: author, text, conversation } of rowsOf(store.memories, whose, [
    'storedAt',
  ])) {
    // The others are copies of the messages above.
    if (!conversation) yield { kind: 'memory', at: isoTime(at), channel, author, text };
  }
  for await (const { at, channel, kind, persona, text } of rowsOf(store.notes, whose, ['storedAt'])) {
    yield { kind: 'note', at: isoTime(at), channel, type: kind, persona, text };
  }
  for await (const { storedAt, rating, message } of rowsOf(store.feedback, whose, ['storedAt'])) {
    yield { kind: 'rating', at: isoTime(storedAt), rating, of: message ? 'reply' : 'conversation' };
  }
  for await (const { at, archetype, playbook, arm, quality } of rowsOf(store.experiences, whose, ['storedAt'])) {
    yield { kind: 'experience', at: isoTime(at), archetype, playbook, arm, quality };
  }
}

/** What a space holds of one person: their messages, the replies to them, how they were read, notes, and their ratings. */
export async function exportPerson({ store, clock }: Core, whose: Whose, maxFileBytes: number): Promise<TextFile[]> {
  const { optedOut, bond } = await loadMember(store, whose.space, whose.person);
  const entries: string[] = [];
  for await (const record of recordsOf(store, whose)) entries.push(jsonEntry(record));
  const about = { ...whose, optedOut, depth: bond.depth, vulnerability: bond.vulnerability };
  const head = { format: 'coterie-personal-data', version: 1, exportedAt: isoTime(clock.now()), ...about };
  return packFiles(jsonLayout('my-data', head, 'records'), entries, maxFileBytes);
}
