import { basename } from 'node:path';
import { UsageError } from '../src/domain/errors.js';
import { suggest } from '../src/domain/fields.js';
import { LIMITS } from '../src/domain/limits.js';
import { foldName } from '../src/domain/names.js';
import { addFile, documentsOf, removeDocuments } from '../src/features/documents/library.js';
import type { CastDocument } from '../src/features/documents/schemas.js';
import type { CastKey } from '../src/store/casts.js';
import { counted, megabytes, plain } from '../src/text/format.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs, typed } from './shared/format.js';
import { fileGiven, howToSend } from './shared/options.js';

const HOW_TO_SEND = `It is Markdown, text or a PDF, and takes the place of one of the same name. ${howToSend('documents add')}`;
const WHO_READS =
  'Whoever can talk to this cast in this space can be told what is in its documents, except in a channel with guests or another organisation in it.';

function keyOf({ space, cast }: Context): CastKey {
  return { space: space.id, cast: cast.id };
}

function describe({ name, pages, characters }: CastDocument): string {
  return `**${plain(name)}** (${pages > 0 ? counted(pages, 'page') : counted(characters, 'character')})`;
}

function checkSize({ size }: { size: number }): void {
  if (size > LIMITS.fileBytes) throw new UsageError(`A document may be ${megabytes(LIMITS.fileBytes)} at most.`);
}

export const addDocument = defineCommand({
  name: 'documents add',
  description: "Add a document for this channel's cast to draw on",
  details: `${HOW_TO_SEND} ${WHO_READS}`,
  access: 'admin',
  options: [{ name: 'file', description: 'Markdown, text or a PDF', type: 'file' }],
  examples: ['documents add'],
  async run(context, { file: path }) {
    const bytes = await fileGiven(context, path, checkSize);
    if (!bytes) return { text: `No file came with that. ${HOW_TO_SEND}` };
    const added = await addFile(context.core, keyOf(context), bytes, context.upload ?? { name: basename(path ?? '') });
    return { text: paragraphs(`Added ${describe(added)} to ${plain(context.cast.id)}.`, WHO_READS) };
  },
});

export const listDocuments = defineCommand({
  name: 'documents list',
  description: "List the documents of this channel's cast",
  access: 'admin',
  options: [],
  examples: [],
  async run(context) {
    const { core, cast } = context;
    const notes = cast.texts.reference.map(({ name }) => `**${plain(name)}** (a reference note, part of the cast)`);
    const lines = [...(await documentsOf(core.store, keyOf(context))).map(describe), ...notes];
    return { text: bullets(lines) || `${plain(cast.id)} has none. ${typed(context, 'documents add')} adds one.` };
  },
});

export const removeDocument = defineCommand({
  name: 'documents remove',
  description: "Remove a document from this channel's cast",
  access: 'admin',
  options: [
    {
      name: 'name',
      description: "The file's name",
      type: 'text',
      required: true,
      suggest: async (_cast, context) =>
        (await documentsOf(context.core.store, keyOf(context))).map(({ name }) => ({ label: name, value: name })),
    },
  ],
  examples: ['documents remove handbook.pdf'],
  async run(context, { name }) {
    const { store } = context.core;
    const all = await documentsOf(store, keyOf(context));
    const found = all.find((document) => foldName(document.name) === foldName(name));
    if (!found) {
      const others =
        all.length > 0
          ? suggest(
              name,
              all.map((document) => document.name),
            )
          : 'It has none.';
      throw new UsageError(`This cast has no such document. ${others}`);
    }
    await removeDocuments(store, [found.id]);
    await store.database.scrub();
    return { text: `Removed ${plain(found.name)}. Replies that drew on it stay as they are.` };
  },
});
