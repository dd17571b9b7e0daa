// Adding, listing and removing a cast's documents.

import { randomUUID } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { passagesOf } from '../../cast/passages.js';
import type { Eraser } from '../../core/feature.js';
import { UsageError } from '../../domain/errors.js';
import type { Labelled } from '../../domain/files.js';
import { foldName, oneLine } from '../../domain/names.js';
import type { CastKey } from '../../store/casts.js';
import type { Store } from '../../store/store.js';
import { readDocument } from '../../text/documents.js';
import { FileError } from '../../text/file-error.js';
import { clip } from '../../text/format.js';
import type { CastDocument } from './schemas.js';

/** For each space. 30 million characters are about 10,000 pages. */
export const DOCUMENT_LIMITS = { documents: 500, characters: 30_000_000, nameCharacters: 120 } as const;
const ROWS_AT_A_TIME = 200;
const PART_CHARACTERS = 200_000;

export interface NamedText {
  name: string;
  text: string;
}

export async function documentsOf({ documents }: Store, { space, cast }: CastKey): Promise<CastDocument[]> {
  return (await documents.find({ space, cast })).sort((a, b) => a.name.localeCompare(b.name));
}

/** The document's own row goes first, so that being cut off leaves nothing that is searched. */
export async function removeDocuments(store: Store, ids: string[]): Promise<void> {
  await store.documents.delete({ id: { in: ids } });
  for (const document of ids) {
    await store.documentParts.delete({ document });
    await store.passages.delete({ document });
    await letOthersRun();
  }
}

/** Refuses texts that would take a space past its limits, once those in `replaced` are gone. */
export async function requireRoom(
  store: Store,
  space: string,
  added: NamedText[],
  replaced: string[] = [],
): Promise<void> {
  const kept = (await store.documents.find({ space })).filter(({ id }) => !replaced.includes(id));
  const sizes = [...kept.map(({ characters }) => characters), ...added.map(({ text }) => text.length)];
  const { documents, characters } = DOCUMENT_LIMITS;
  if (sizes.length > documents || sizes.reduce((sum, size) => sum + size, 0) > characters) {
    throw new UsageError(
      `A space holds at most ${documents} documents, with ${characters.toLocaleString('en')} characters in all. Remove some first.`,
    );
  }
}

/** Parts end between characters, since a store may not keep half of a surrogate pair. */
function partsOf(text: string): string[] {
  return text.match(new RegExp(`[^]{1,${PART_CHARACTERS}}[\\udc00-\\udfff]?`, 'g')) ?? [];
}

/** Takes the place of a document of the same name. */
export async function addText(
  { store, clock }: Eraser,
  key: CastKey,
  { name: given, text }: NamedText,
): Promise<CastDocument> {
  const name = clip(oneLine(given), DOCUMENT_LIMITS.nameCharacters) || 'document';
  const namesakes = async (): Promise<CastDocument[]> =>
    (await documentsOf(store, key)).filter((other) => foldName(other.name) === foldName(name));
  await requireRoom(
    store,
    key.space,
    [{ name, text }],
    (await namesakes()).map(({ id }) => id),
  );
  const passages = passagesOf(name, text);
  if (passages.length === 0) throw new UsageError(`${name} has no text in it.`);

  const [id, storedAt] = [randomUUID(), clock.now()];
  const row = (order: number) => ({ id: `${id}/${order}`, space: key.space, document: id, order });
  const rows = passages.map((passage, order) => ({ ...passage, ...row(order), embedder: '', vector: null, storedAt }));
  for (let at = 0; at < rows.length; at += ROWS_AT_A_TIME) {
    await store.passages.put(...rows.slice(at, at + ROWS_AT_A_TIME));
    await letOthersRun();
  }
  for (const [order, part] of partsOf(text).entries()) await store.documentParts.put({ ...row(order), text: part });
  const pages = passages.at(-1)?.page ? text.split('\f').length : 0;
  const document = {
    id,
    space: key.space,
    cast: key.cast,
    name,
    pages,
    characters: text.length,
    embedder: '',
    storedAt,
  };
  await store.documents.put(document);
  const [, ...older] = (await namesakes()).sort(
    (a, b) => b.storedAt - a.storedAt || Number(b.id === id) - Number(a.id === id),
  );
  await removeDocuments(
    store,
    older.map((other) => other.id),
  );
  return document;
}

export async function addFile(
  core: Eraser,
  key: CastKey,
  bytes: Uint8Array,
  file: Labelled & { name: string },
): Promise<CastDocument> {
  const { text } = await readDocument(bytes, file).catch((error: unknown) => {
    throw error instanceof FileError ? new UsageError(`${file.name} was not added. ${error.message}`) : error;
  });
  return addText(core, key, { name: file.name, text });
}

export async function textsOf(store: Store, key: CastKey): Promise<NamedText[]> {
  const texts: NamedText[] = [];
  for (const { id, name } of await documentsOf(store, key)) {
    const parts = await store.documentParts.find({ document: id }, { orderBy: ['order'] });
    texts.push({ name, text: parts.map(({ text }) => text).join('') });
  }
  return texts;
}
