import type { Persona } from '../../domain/cast.js';
import type { Platform } from '../../ports/platform.js';
import { listed, plain } from '../../text/format.js';

/** Tells an admin which personas members will see with a generated face, and why, in Markdown. Empty if there are none. */
export function faceNote(platform: Platform | undefined, personas: readonly Persona[]): string {
  if (!platform || platform.inProcess) return '';
  const note = (some: Persona[], why: string): string[] =>
    some.length > 0 ? [`Members see a generated face for ${listed(some.map(({ name }) => plain(name)))}: ${why}.`] : [];
  const without = personas.filter(({ avatar }) => !avatar);
  const unshown = personas.filter(({ avatar }) => avatar && !('url' in avatar) && !platform.showsCardPictures);
  return [
    ...note(without, 'they have no picture yet'),
    ...note(
      unshown,
      'here a picture needs a public address. Give a web address as their avatar, or have whoever runs this Coterie set `COTERIE_PUBLIC_URL`',
    ),
  ].join(' ');
}
