import { bytesOf } from '../../cast/bundle.js';
import { avatarFrom } from '../../cast/cards/picture.js';
import { draftOf, loadDraft, picturePath, picturesOf, textsOf } from '../../cast/draft.js';
import { editsFor, freeId } from '../../cast/personas.js';
import type { Avatar, CastFiles } from '../../cast/source.js';
import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { type CastDraft, type CastPatch, patched } from '../../domain/own-cast.js';
import type { Space } from '../../domain/space.js';
import { avatarOf, type CastKey, ownVersion, type StoredAvatar } from '../../store/casts.js';
import { loadCards } from '../../store/spaces.js';
import { requireOffered, withinOffer } from './offer.js';

/** A cast while it is being changed. */
export interface Work {
  draft: CastDraft;
  /** By the paths that the draft names. */
  pictures: Map<string, Avatar>;
  /** The character cards that personas came from, as JSON, by the persona's id. */
  cards: Map<string, string>;
  /** What was left out, for the admin to read. */
  notes: string[];
}

/** A cast that has been checked, and its files. */
export interface Built extends CastFiles {
  cast: Cast;
  pictures: Map<string, StoredAvatar>;
}

export function cardsIn(files: Iterable<[path: string, text: string]>): Work['cards'] {
  const cards: Work['cards'] = new Map();
  for (const [path, text] of files) {
    const id = /^cards\/(.+)\.json$/.exec(path)?.[1];
    if (id) cards.set(id, text);
  }
  return cards;
}

/** The character cards that a cast's personas were imported from in this space, as JSON, by the persona's id. */
export async function originalCards({ store }: Core, space: Space, cast: Cast): Promise<Work['cards']> {
  const version = ownVersion(space, cast.id);
  if (version)
    return cardsIn((await store.castVersions.get(version))?.files.map(({ path, text }) => [path, text]) ?? []);
  const edits = editsFor(cast, space);
  const cards = await loadCards(store, edits);
  return new Map(
    edits.flatMap(({ id, card }) => cards.filter((row) => row.id === card).map((row) => [id, row.original])),
  );
}

/** Opens a cast for changing, as the cast `id`, without what the operator has not offered to that one. */
export async function workOn(core: Core, space: Space, cast: Cast, id = cast.id): Promise<Work> {
  const offered = withinOffer(core, { space: space.id, cast: id }, draftOf(cast));
  return { ...offered, pictures: picturesOf(cast), cards: await originalCards(core, space, cast) };
}

/** A persona who joins gets an id from their name, whatever the patch called them. */
export function applyPatch(work: Work, patch: CastPatch): Work {
  const { personas, ...settings } = patched(work.draft, patch);
  const taken = [...work.draft.personas];
  const named = personas.map((persona) => {
    if (work.draft.personas.some(({ id }) => id === persona.id)) return persona;
    const joined = { ...persona, id: freeId(persona.name, taken) || 'persona' };
    taken.push(joined);
    return joined;
  });
  return { ...work, draft: { ...settings, personas: named } };
}

const DATA_URL = /^data:[^,]*;base64,/;

/** Any usual image as the small square PNG that is stored. */
export async function toPicture(image: Buffer, whose: string): Promise<Buffer> {
  const png = await avatarFrom(image);
  if (png) return png;
  throw new UsageError(
    `The picture for ${whose} is not a PNG, JPEG, GIF or WebP, or is damaged or over 50 megapixels.`,
  );
}

async function pngOf(name: string, avatar: string, known: Avatar | undefined): Promise<Uint8Array | undefined> {
  if (DATA_URL.test(avatar)) return toPicture(Buffer.from(avatar.replace(DATA_URL, ''), 'base64'), name);
  if (!known || 'url' in known) return undefined;
  return 'png' in known ? known.png : toPicture(await bytesOf(known), name);
}

/** Checks the work as any cast's files are checked, and against what the operator offers. It saves nothing. */
export async function build(core: Core, key: CastKey, work: Work): Promise<Built> {
  const pictures: Built['pictures'] = new Map();
  const draft: CastDraft = { ...work.draft, personas: [] };
  for (const persona of work.draft.personas) {
    const png = await pngOf(persona.name, persona.avatar, work.pictures.get(persona.avatar));
    if (png) pictures.set(picturePath(persona.id), avatarOf(key, png));
    draft.personas.push(png ? { ...persona, avatar: picturePath(persona.id) } : persona);
  }
  const texts = textsOf(draft);
  for (const [id, json] of work.cards) {
    if (draft.personas.some((persona) => persona.id === id)) texts.set(`cards/${id}.json`, json);
  }
  const cast = await loadDraft(key.cast, draft, { texts, pictures });
  requireOffered(core, key, draftOf(cast));
  return { cast, texts, pictures };
}
