import { isDeepStrictEqual } from 'node:util';
import { readBundle, writeBundle } from '../../cast/bundle.js';
import { draftOf, picturesOf } from '../../cast/draft.js';
import { isRead, loadCastFiles } from '../../cast/load.js';
import { type Avatar, NO_FILES } from '../../cast/source.js';
import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import type { TextFile } from '../../domain/command.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import type { CastPatch } from '../../domain/own-cast.js';
import type { Space } from '../../domain/space.js';
import { avatarOf } from '../../store/casts.js';
import { clip } from '../../text/format.js';
import { applyPatch, build, cardsIn, toPicture, workOn } from './build.js';
import { withinOffer } from './offer.js';
import { createCast, type Editor, newCastId, type Saved } from './save.js';

// Copying a cast, within a space or to another.

type InSpace = Editor & { space: Space };

export async function copyCast(editor: InSpace, from: Cast, name: string, patch: CastPatch = {}): Promise<Saved> {
  const { core, space } = editor;
  const id = newCastId(core, space, name);
  return createCast(editor, id, `copied from ${from.id}`, applyPatch(await workOn(core, space, from, id), patch));
}

/** The cast as this space has it, with its pictures. */
export async function exportCast(core: Core, space: Space, cast: Cast): Promise<TextFile> {
  const files = await build(core, { space: space.id, cast: cast.id }, await workOn(core, space, cast));
  return { name: `${cast.id}.cast.json`, content: await writeBundle(cast.id, files, []) };
}

export async function importCast(editor: InSpace, bytes: Uint8Array, name?: string): Promise<Saved> {
  const { core, space } = editor;
  const bundle = readBundle(bytes);
  const key = { space: space.id, cast: newCastId(core, space, name || bundle.name) };
  const images = Object.entries(bundle.pictures);
  if (images.length > LIMITS.personas) throw new UsageError(`A cast has at most ${LIMITS.personas} pictures.`);
  const pictures = new Map<string, Avatar>();
  for (const [path, base64] of images) {
    pictures.set(path, avatarOf(key, await toPicture(Buffer.from(base64, 'base64'), path)));
  }
  const texts = new Map(Object.entries(bundle.files));
  const cast = await loadCastFiles(key.cast, { texts, pictures });

  const { draft, notes } = withinOffer(core, key, draftOf(cast));
  const unread = [...texts.keys()].filter((path) => !isRead(path) && !path.startsWith('cards/'));
  if (unread.length > 0)
    notes.push(`These files are no part of a cast, and were left out: ${clip(unread.join(', '), 300)}`);
  const usual = await loadCastFiles(key.cast, NO_FILES);
  if (!isDeepStrictEqual(cast.crisis, usual.crisis)) {
    notes.push(
      'Its crisis texts were left out, since those of whoever runs this Coterie apply to every cast of a space.',
    );
  }
  return createCast(editor, key.cast, 'imported', { draft, notes, pictures: picturesOf(cast), cards: cardsIn(texts) });
}
