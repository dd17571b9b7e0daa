import { z } from 'zod';
import type { Table } from '../../ports/database.js';

/** A file that an admin added to a cast. Its row is written last, so only whole documents are searched. */
export const CastDocument = z.object({
  id: z.string(),
  space: z.string(),
  cast: z.string(),
  name: z.string(),
  /** 0 unless it is a PDF. */
  pages: z.number(),
  characters: z.number(),
  /** Of the embedder that has made all of its vectors, or empty. Indexes read it again when this changes. */
  embedder: z.string(),
  storedAt: z.number(),
});
export type CastDocument = z.infer<typeof CastDocument>;

export const StoredPassage = z.object({
  id: z.string(),
  space: z.string(),
  document: z.string(),
  order: z.number(),
  source: z.string(),
  page: z.number(),
  title: z.string(),
  text: z.string(),
  /** As in a memory. */
  embedder: z.string(),
  vector: z.string().nullable(),
  storedAt: z.number(),
});
export type StoredPassage = z.infer<typeof StoredPassage>;

/** A document's text as it was read, in parts that fit a row. It is kept so that a cast exports whole. */
const DocumentPart = z.object({
  id: z.string(),
  space: z.string(),
  document: z.string(),
  order: z.number(),
  text: z.string(),
});

export const TABLES = { documents: CastDocument, passages: StoredPassage, documentParts: DocumentPart };

declare module '../../store/store.js' {
  interface Tables {
    documents: Table<CastDocument>;
    passages: Table<StoredPassage>;
    documentParts: Table<z.infer<typeof DocumentPart>>;
  }
}
