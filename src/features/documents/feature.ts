import type { Core } from '../../core/core.js';
import type { Feature, JobKind } from '../../core/feature.js';
import { HOUR } from '../../domain/time.js';
import type { Embedder } from '../../ports/model.js';
import { vectorJobs } from '../memory/embedding.js';
import { packVector } from '../memory/search/vectors.js';
import { BATCH, wordingOf } from './indexes.js';
import { removeDocuments } from './library.js';
import { documentsPrompt } from './prompt.js';
import { type StoredPassage, TABLES } from './schemas.js';

function passageJobs(core: Core, embedder: Embedder): JobKind {
  const { passages, documents } = core.store;
  const { id: current } = embedder;
  async function fill(rows: StoredPassage[]): Promise<void> {
    const vectors = (await embedder.embed(rows.map(wordingOf))).map(packVector);
    for (const [index, { id }] of rows.entries())
      await passages.patch({ id }, { embedder: current, vector: vectors[index] });
    for (const document of new Set(rows.map((row) => row.document))) {
      const left = await Promise.all(
        [{ lt: current }, { gt: current }].map((other) => passages.count({ document, embedder: other }, 1)),
      );
      if (!left.some(Boolean)) await documents.patch({ id: document }, { embedder: current });
    }
  }
  return vectorJobs(core, embedder, { queue: 'document-vectors', table: passages, batch: BATCH, fill });
}

/** Clears what is left of a document whose adding or removal was cut off. */
async function dropOrphans({ store, clock }: Core): Promise<number> {
  const held = await store.passages.distinct('document', { document: { gt: '' } });
  const known = new Set(await store.documents.distinct('id', { id: { in: held } }));
  const orphans: string[] = [];
  for (const document of held.filter((id) => !known.has(id))) {
    const [passage] = await store.passages.find({ document }, { limit: 1 });
    if (passage && passage.storedAt < clock.now() - HOUR) orphans.push(document);
  }
  await removeDocuments(store, orphans);
  return orphans.length;
}

/** Personas draw on a cast's reference notes, and on the files that admins add to it. */
export const documents: Feature = {
  tables: TABLES,
  prompt: documentsPrompt,
  async erase({ store }, { cause, space }) {
    if (cause !== 'space') return 0;
    const count = await store.documents.delete({ space });
    return count + (await store.passages.delete({ space })) + (await store.documentParts.delete({ space }));
  },
  eraseCast: async ({ store }, which) => removeDocuments(store, await store.documents.distinct('id', which)),
  jobs: (core) => (core.embedder ? [passageJobs(core, core.embedder)] : []),
  hourly: dropOrphans,
};
