import { z } from 'zod';
import { LARGEST_BUNDLE } from '../../cast/bundle.js';
import { draftOf } from '../../cast/draft.js';
import { KINDS } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { type CastDraft, CastPatch } from '../../domain/own-cast.js';
import { applyPatch, build, workOn } from '../../features/casts/build.js';
import { deleteCast as removeCast } from '../../features/casts/delete.js';
import { faceNote } from '../../features/casts/faces.js';
import { draftCast } from '../../features/casts/generate.js';
import { createCast, emptyWork, newCastId, patchCast, restoreVersion, type Saved } from '../../features/casts/save.js';
import { exportCast as castFile, copyCast, importCast as readCastFile } from '../../features/casts/transfer.js';
import { addFile, documentsOf, removeDocuments } from '../../features/documents/library.js';
import type { CastDocument } from '../../features/documents/schemas.js';
import { type CastKey, ownVersion, versionsOf } from '../../store/casts.js';
import { CastInput, castOf, endpoint, type Face, facesOf, type Session, upload } from '../endpoint.js';
import { TryOut, tryOut } from '../try-out.js';

/** Room for all of a cast's text, and a new picture for each persona. */
const PATCH_BYTES = 16 * 1024 * 1024;

export interface StudioView {
  draft: CastDraft;
  faces: Face[];
  /** Markdown. */
  faceNote: string;
  /** False for one of the operator's, which the first save makes the space's own. */
  own: boolean;
  tools: string[];
  /** By persona id, and under the empty one for a persona who has yet to join. */
  models: Record<string, string[]>;
  versions: { number: number; at: number; by: string | null; change: string }[];
  documents: Pick<CastDocument, 'id' | 'name' | 'pages' | 'characters'>[];
}

async function keyOf(session: Session, input: CastInput): Promise<CastKey> {
  return { space: session.space.id, cast: (await castOf(session, input)).id };
}

function resultOf({ cast, notes }: Saved): { cast: string; notes: string[] } {
  return { cast: cast.id, notes };
}

const studio = endpoint(CastInput, async (session, input): Promise<StudioView> => {
  const { core, space } = session;
  const cast = await castOf(session, input);
  const key = { space: space.id, cast: cast.id };
  const [versions, documents] = await Promise.all([versionsOf(core.store, key), documentsOf(core.store, key)]);
  return {
    draft: draftOf(cast),
    faces: facesOf(cast),
    faceNote: faceNote(core.findPlatform(space.id.split(':')[0] ?? ''), cast.personas),
    own: ownVersion(space, cast.id) !== undefined,
    tools: core.tools.namesIn(space.id),
    models: Object.fromEntries(
      ['', ...cast.personas.map(({ id }) => id)].map((id) => [id, core.casts.modelsFor(cast.id, id)]),
    ),
    versions: versions.map(({ number, storedAt: at, personName: by, change }) => ({ number, at, by, change })),
    documents: documents.map(({ id, name, pages, characters }) => ({ id, name, pages, characters })),
  };
});

const Patched = CastInput.extend({ patch: CastPatch });

const saveCast = endpoint(Patched, async (session, input) =>
  resultOf(await patchCast(session, await castOf(session, input), input.patch)),
);

const tryCast = endpoint(Patched.extend(TryOut.shape), async (session, input) => {
  const { core, space } = session;
  const saved = await castOf(session, input);
  const work = applyPatch(await workOn(core, space, saved), input.patch);
  return tryOut(session, (await build(core, { space: space.id, cast: saved.id }, work)).cast, input);
});

const NewCast = CastInput.extend({
  name: z.string(),
  from: z.enum(['sentence', 'copy', 'nothing']),
  about: z.string().trim(),
  kind: z.enum(KINDS),
});
export type NewCast = z.infer<typeof NewCast>;

const newCast = endpoint(NewCast, async (session, { name, from, about, kind, ...input }) => {
  const id = newCastId(session.core, session.space, name);
  if (from === 'copy') return resultOf(await copyCast(session, await castOf(session, input), id));
  if (from === 'nothing')
    return resultOf(await createCast(session, id, 'created', applyPatch(await emptyWork(), { kind })));
  if (!about) throw new UsageError('Say in a sentence what the cast should be.');
  return resultOf(await createCast(session, id, 'drafted by the model', await draftCast(session, id, about)));
});

const restoreCast = endpoint(CastInput.extend({ number: z.int() }), async (session, { number, ...input }) =>
  resultOf(await restoreVersion(session, (await keyOf(session, input)).cast, number)),
);

const deleteCast = endpoint(CastInput, async ({ core, space }, { cast }) => {
  if (!ownVersion(space, cast)) throw new UsageError("That cast is not this space's own.");
  await removeCast(core, space.id, cast);
  return {};
});

const exportCast = endpoint(CastInput, async (session, input) =>
  castFile(session.core, session.space, await castOf(session, input)),
);

const importCast = upload(LARGEST_BUNDLE, async (session, { file, name }) =>
  resultOf(await readCastFile(session, file, name)),
);

const addDocument = upload(LIMITS.fileBytes, async (session, { file, name, ...input }) => {
  const added = await addFile(session.core, await keyOf(session, input), file, { name });
  return { name: added.name };
});

const removeDocument = endpoint(CastInput.extend({ id: z.string() }), async (session, { id, ...input }) => {
  const { store } = session.core;
  await removeDocuments(store, await store.documents.distinct('id', { id, ...(await keyOf(session, input)) }));
  await store.database.scrub();
  return {};
});

export const READS = { studio, exportCast };
export const WRITES = {
  saveCast: { ...saveCast, bytes: PATCH_BYTES },
  tryCast: { ...tryCast, bytes: PATCH_BYTES },
  newCast,
  restoreCast,
  deleteCast,
  removeDocument,
};
export const UPLOADS = { importCast, addDocument };
