import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { draftOf, picturesOf } from '../../cast/draft.js';
import { loadCastFiles } from '../../cast/load.js';
import { parsePlaybooks, startersFrom } from '../../cast/playbooks.js';
import { NO_FILES } from '../../cast/source.js';
import type { Core } from '../../core/core.js';
import type { Cast } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { toId } from '../../domain/names.js';
import { type CastPatch, type CastVersion, OWN_CAST_LIMITS as LIMITS } from '../../domain/own-cast.js';
import type { Person } from '../../domain/place.js';
import type { Space } from '../../domain/space.js';
import { filesOfVersion, ownVersion, pruneCast, savePictures, sizeOf, versionsOf } from '../../store/casts.js';
import { loadSpace, reviseSpace } from '../../store/spaces.js';
import { clip, megabytes } from '../../text/format.js';
import { applyPatch, type Built, build, cardsIn, type Work, workOn } from './build.js';
import { withinOffer } from './offer.js';

/** Who is changing which space's casts. */
export interface Editor {
  core: Core;
  space: Pick<Space, 'id'>;
  actor: Person;
}

export interface Saved {
  cast: Cast;
  /** What was left out, or is not in use, for the admin to read. */
  notes: string[];
}

/** What `channel cast` takes for the operator's default. */
export const DEFAULT = 'default';
const LONGEST_CHANGE = 200;

function unusedStarters(cast: Cast): string[] {
  if (!cast.texts.playbooks) return [];
  const { faults } = startersFrom(parsePlaybooks('playbooks.yaml', cast.texts.playbooks), cast, true);
  return faults.slice(0, 1).map((fault) => `A starter playbook no longer fits the cast, and is not used: ${fault}`);
}

function contentOf({ texts, pictures }: Built): Pick<CastVersion, 'files' | 'pictures'> {
  const files = [...texts].map(([path, text]) => ({ path, text }));
  if (sizeOf({ files }) > LIMITS.bytes) {
    throw new UsageError(`A cast's text may be ${megabytes(LIMITS.bytes)} in all. Shorten a voice, lore or the notes.`);
  }
  return { files, pictures: [...pictures].map(([path, { picture }]) => ({ path, id: picture })) };
}

/** Puts a new version in force. `prepare` is called again if another admin saves first. */
async function save(
  { core, space: { id: space }, actor }: Editor,
  id: string,
  change: string,
  prepare: (space: Space) => Promise<Work>,
): Promise<Saved> {
  const { store, clock } = core;
  const key = { space, cast: id };
  const version = randomUUID();
  let saved!: Saved;
  const revised = await reviseSpace(store, space, async (latest) => {
    // Left by a try that lost to another admin's.
    await store.castVersions.delete({ id: version });
    const others = latest.casts.filter((cast) => cast.id !== id);
    if (others.length >= LIMITS.casts) {
      throw new UsageError(`A space has at most ${LIMITS.casts} casts of its own. Delete one first.`);
    }
    const work = await prepare(latest);
    const built = await build(core, key, work);
    const content = contentOf(built);
    saved = { cast: built.cast, notes: [...work.notes, ...unusedStarters(built.cast)] };
    const last = await store.castVersions.get(ownVersion(latest, id) ?? '');
    if (last && isDeepStrictEqual({ files: last.files, pictures: last.pictures }, content)) return {};

    await savePictures(store, key, [...built.pictures.values()]);
    const about = { change: clip(change, LONGEST_CHANGE), person: actor.id, personName: actor.name };
    const number = (last?.number ?? 0) + 1;
    await store.castVersions.put({ id: version, ...key, number, ...content, ...about, storedAt: clock.now() });
    return { casts: [...others, { id, version }].sort((a, b) => a.id.localeCompare(b.id)) };
  });
  await pruneCast(store, revised, id);
  return saved;
}

/** The id that a new cast of that name would have. Throws if it cannot have it. */
export function newCastId({ casts }: Core, space: Space, name: string): string {
  const id = toId(name);
  if (!id || id === DEFAULT) throw new UsageError(`A cast needs a name of letters or digits, other than "${DEFAULT}".`);
  if (id.length > LIMITS.idCharacters) {
    throw new UsageError(`A cast's name has at most ${LIMITS.idCharacters} characters. Shorten it.`);
  }
  if (casts.idsIn(space).includes(id)) throw new UsageError(`There is already a cast "${id}". Choose another name.`);
  if (space.casts.length >= LIMITS.casts) {
    throw new UsageError(`A space has at most ${LIMITS.casts} casts of its own. Delete one first.`);
  }
  return id;
}

export async function emptyWork(): Promise<Work> {
  const cast = await loadCastFiles('empty', NO_FILES);
  return { draft: draftOf(cast), pictures: new Map(), cards: new Map(), notes: [] };
}

export function createCast(editor: Editor, id: string, change: string, work: Work): Promise<Saved> {
  return save(editor, id, change, async (space) => {
    newCastId(editor.core, space, id);
    return work;
  });
}

async function openCast(core: Core, space: Space, id: string): Promise<Work> {
  const cast = await core.casts.of(space, id);
  if (cast.id !== id) throw new UsageError(`The cast "${id}" has just been deleted.`);
  return workOn(core, space, cast);
}

/** Changing one of the operator's casts makes it the space's own, under the same name. */
export async function reviseCast(
  editor: Editor,
  id: string,
  change: string,
  revise: (work: Work) => Work,
): Promise<Saved> {
  const { core } = editor;
  const space = await loadSpace(core.store, editor.space.id);
  if (!ownVersion(space, id)) {
    // A change that is refused must not leave the cast taken over. One that is saved can be undone.
    await build(core, { space: space.id, cast: id }, revise(await openCast(core, space, id)));
    const { notes } = await save(editor, id, 'as it stood', (latest) => openCast(core, latest, id));
    const saved = await reviseCast(editor, id, change, revise);
    return { ...saved, notes: [...new Set([...notes, ...saved.notes])] };
  }
  return save(editor, id, change, async (latest) => revise(await openCast(core, latest, id)));
}

function describePatch({ personas = {}, ...settings }: CastPatch, before: Cast): string {
  const changes = Object.entries(personas).map(([id, fields]) => {
    const name = before.personas.find((persona) => persona.id === id)?.name;
    if (!name) return fields && `added ${fields.name}`;
    return fields ? `changed ${name} (${Object.keys(fields).join(', ')})` : `removed ${name}`;
  });
  const own = Object.keys(settings);
  return [own.length > 0 && `changed ${own.join(', ')}`, ...changes].filter(Boolean).join('; ');
}

export function patchCast(editor: Editor, cast: Cast, patch: CastPatch): Promise<Saved> {
  return reviseCast(editor, cast.id, describePatch(patch, cast), (work) => applyPatch(work, patch));
}

/** Going back adds a version, so that it can be undone too. */
export async function restoreVersion(editor: Editor, id: string, number: number): Promise<Saved> {
  const { core } = editor;
  const key = { space: editor.space.id, cast: id };
  const version = (await versionsOf(core.store, key)).find((each) => each.number === number);
  if (!version) throw new UsageError(`The cast "${id}" has no version ${number}, or it is no longer kept.`);
  const files = await filesOfVersion(core.store, version);
  const cast = await loadCastFiles(id, files);
  const work = { ...withinOffer(core, key, draftOf(cast)), pictures: picturesOf(cast), cards: cardsIn(files.texts) };
  return save(editor, id, `went back to version ${number}`, async () => work);
}
