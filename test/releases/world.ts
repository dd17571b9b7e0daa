import type { App } from '../../src/app/app.js';
import type { Answer } from '../../src/domain/command.js';
import type { Attachment } from '../../src/domain/message.js';
import type { Actor, Place } from '../../src/domain/place.js';

// What the script that writes a release's fixtures shares with the tests that open them.

export const BEGAN_AT = Date.parse('2026-03-02T09:00:00Z');
export const LOUNGE: Place = { platform: 'test', space: 'test:harbour', id: 'lounge', kind: 'public' };
export const DIRECT: Place = { ...LOUNGE, id: 'dm-ilse', kind: 'dm' };
export const ILSE: Actor = { id: 'ilse', name: 'Ilse', managesSpace: true, roles: ['crew'] };

/** The files that are made from the store alone, each with the command that gives it. */
export const DOWNLOADS = {
  'conversation.json': 'export json',
  'my-data.json': 'privacy download',
};

export function asIlse({ inbox, core }: App, line: string, place = LOUNGE, upload?: Attachment): Promise<Answer> {
  return inbox.run({ id: line, place, actor: ILSE, at: core.clock.now(), invocation: { line }, upload });
}
