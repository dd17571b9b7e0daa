import type { Core } from '../core/core.js';
import type { TextFile } from '../domain/command.js';
import type { Member } from '../domain/space.js';
import { rowsOf } from '../store/pages.js';
import { loadMember } from '../store/spaces.js';
import { isoTime } from '../text/dates.js';
import { jsonEntry, jsonLayout, packFiles } from './files.js';

type Whose = Pick<Member, 'space' | 'person'>;

async function* recordsOf({ store, features }: Core, whose: Whose): AsyncGenerator<object> {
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
  for (const feature of features) yield* feature.personalData?.(store, whose) ?? [];
}

/** What a space holds of one person: their messages, the replies to them, how they were read, notes, and their ratings. */
export async function exportPerson(core: Core, whose: Whose, maxFileBytes: number): Promise<TextFile[]> {
  const { store, clock } = core;
  const { optedOut, bond } = await loadMember(store, whose.space, whose.person);
  const entries: string[] = [];
  for await (const record of recordsOf(core, whose)) entries.push(jsonEntry(record));
  const about = { ...whose, optedOut, depth: bond.depth, vulnerability: bond.vulnerability };
  const head = { format: 'coterie-personal-data', version: 1, exportedAt: isoTime(clock.now()), ...about };
  return packFiles(jsonLayout('my-data', head, 'records'), entries, maxFileBytes);
}
