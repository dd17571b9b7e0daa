import { createHash } from 'node:crypto';
import type { Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { type CastVersion, OWN_CAST_LIMITS as LIMITS, type Picture } from '../domain/own-cast.js';
import type { Space } from '../domain/space.js';
import type { Store } from './store.js';

/** Which of a space's casts. */
export type CastKey = Pick<CastVersion, 'space' | 'cast'>;

export type StoredAvatar = Extract<Persona['avatar'], { png: Uint8Array }>;

/** The id of the version in force, if the cast is the space's own. */
export function ownVersion({ casts }: Space, cast: string): string | undefined {
  return casts.find(({ id }) => id === cast)?.version;
}

export function avatarOf({ space, cast }: CastKey, png: Uint8Array): StoredAvatar {
  return { picture: createHash('sha256').update(`${space}/${cast}/`).update(png).digest('hex').slice(0, 32), png };
}

export async function loadPictures(store: Store, ids: string[]): Promise<Map<string, StoredAvatar>> {
  const rows = ids.length === 0 ? [] : await store.pictures.find({ id: { in: ids } });
  return new Map(rows.map(({ id, png }) => [id, { picture: id, png: Buffer.from(png, 'base64') }]));
}

/** By their paths. */
export async function filesOfVersion(
  store: Store,
  { files, pictures }: CastVersion,
): Promise<{ texts: Map<string, string>; pictures: Map<string, StoredAvatar> }> {
  const found = await loadPictures(
    store,
    pictures.map(({ id }) => id),
  );
  const byPath = new Map<string, StoredAvatar>();
  for (const { path, id } of pictures) {
    const picture = found.get(id);
    if (picture) byPath.set(path, picture);
  }
  return { texts: new Map(files.map(({ path, text }) => [path, text])), pictures: byPath };
}

export async function savePictures(store: Store, key: CastKey, avatars: StoredAvatar[]): Promise<void> {
  const known = await store.pictures.distinct('id', { space: key.space });
  const added = avatars.filter(({ picture }) => !known.includes(picture));
  if (added.length === 0) return;
  if (known.length + added.length > LIMITS.pictures) {
    throw new UsageError(
      `A space keeps at most ${LIMITS.pictures} pictures, with those of earlier versions. Delete a cast that you no longer use.`,
    );
  }
  await store.pictures.put(
    ...added.map(({ picture, png }): Picture => ({ id: picture, ...key, png: Buffer.from(png).toString('base64') })),
  );
}

/** A picture that a space uploaded, or that of a card, in base64. */
export async function servedPicture(store: Store, id: string): Promise<string | null | undefined> {
  return (await store.pictures.get(id))?.png ?? (await store.cards.get(id))?.picture;
}

/** The latest first. */
export function versionsOf(store: Store, key: CastKey): Promise<CastVersion[]> {
  return store.castVersions.find(key, { orderBy: ['number'], descending: true });
}

export function sizeOf({ files }: Pick<CastVersion, 'files'>): number {
  return files.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
}

/** Deletes a cast's versions past the limits, and the pictures that nothing shows any more. */
export async function pruneCast(store: Store, space: Space, cast: string): Promise<void> {
  const key = { space: space.id, cast };
  // Read first, so that a picture which is saved meanwhile is not among them.
  const unused = new Set(await store.pictures.distinct('id', key));
  let bytes = 0;
  for (const [index, version] of (await versionsOf(store, key)).entries()) {
    bytes += sizeOf(version);
    const kept = version.id === ownVersion(space, cast) || (index < LIMITS.versions && bytes <= LIMITS.versionsBytes);
    if (kept) for (const { id } of version.pictures) unused.delete(id);
    else await store.castVersions.delete({ id: version.id });
  }
  for (const { picture } of space.personas) unused.delete(picture ?? '');
  if (unused.size > 0) await store.pictures.delete({ id: { in: [...unused] } });
}
