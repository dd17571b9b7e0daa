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
import { addText, type NamedText, requireRoom, textsOf } from '../documents/library.js';
import { applyPatch, build, cardsIn, toPicture, type Work, workOn } from './build.js';
import { withinOffer } from './offer.js';
import { createCast, type Editor, newCastId, type Saved } from './save.js';

// Copying a cast, within a space or to another.

type InSpace = Editor & { space: Space };

/** Nothing is saved if the documents would not fit. */
async function createWithDocuments(
  editor: InSpace,
  id: string,
  change: string,
  work: Work,
  documents: NamedText[],
): Promise<Saved> {
  const { core, space } = editor;
  await requireRoom(core.store, space.id, documents);
  const saved = await createCast(editor, id, change, work);
  for (const document of documents.filter(({ text }) => text.trim()))
    await addText(core, { space: space.id, cast: id }, document);
  return saved;
}

export async function copyCast(editor: InSpace, from: Cast, name: string, patch: CastPatch = {}): Promise<Saved> {
  const { core, space } = editor;
  const id = newCastId(core, space, name);
  const work = applyPatch(await workOn(core, space, from, id), patch);
  const documents = await textsOf(core.store, { space: space.id, cast: from.id });
  return createWithDocuments(editor, id, `copied from ${from.id}`, work, documents);
}

/** The cast as this space has it, with its pictures and documents. */
export async function exportCast(core: Core, space: Space, cast: Cast): Promise<TextFile> {
  const key = { space: space.id, cast: cast.id };
  const files = await build(core, key, await workOn(core, space, cast));
  return { name: `${cast.id}.cast.json`, content: await writeBundle(cast.id, files, await textsOf(core.store, key)) };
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
  const work = { draft, notes, pictures: picturesOf(cast), cards: cardsIn(texts) };
  return createWithDocuments(editor, key.cast, 'imported', work, bundle.documents);
}
