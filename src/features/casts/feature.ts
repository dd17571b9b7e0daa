import type { Core } from '../../core/core.js';
import type { Eraser, Erasure, Feature } from '../../core/feature.js';
import { messageOf } from '../../domain/errors.js';
import type { Member } from '../../domain/space.js';
import type { Store } from '../../store/store.js';
import { isoTime } from '../../text/dates.js';

async function erase({ store }: Eraser, { cause, space, where }: Erasure): Promise<number> {
  if (cause === 'space') return (await store.castVersions.delete({ space })) + (await store.pictures.delete({ space }));
  // An admin's changes to the space's casts stay, without their name.
  if (cause === 'forget')
    await store.castVersions.update({ space, person: where.person }, { person: null, personName: null });
  return 0;
}

async function* personalData(store: Store, whose: Pick<Member, 'space' | 'person'>): AsyncGenerator<object> {
  const edits: { at: string; cast: string; change: string }[] = [];
  // One at a time, since each holds a whole cast.
  for (const id of await store.castVersions.distinct('id', whose)) {
    const version = await store.castVersions.get(id);
    if (version) edits.push({ at: isoTime(version.storedAt), cast: version.cast, change: version.change });
  }
  for (const edit of edits.sort((a, b) => a.at.localeCompare(b.at))) yield { kind: 'cast edit', ...edit };
}

async function dropHostedPictures({ store, platforms, monitor }: Core): Promise<number> {
  const stored = async (): Promise<string[]> => [
    ...(await store.pictures.distinct('id', {})),
    ...(await store.cards.distinct('id', {})),
  ];
  for (const { name: platform, keepPictures } of platforms)
    await keepPictures?.(stored).catch((error) =>
      monitor.event('platformProblem', { platform, cause: messageOf(error) }),
    );
  return 0;
}

/** Admins make casts that belong to their space. */
export const ownCasts: Feature = { erase, personalData, hourly: dropHostedPictures };
