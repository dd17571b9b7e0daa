import { z } from 'zod';
import { defineTool } from '../core/tool.js';
import { passageLine } from '../features/documents/prompt.js';
import { searchDocuments, shelvesFor } from '../features/documents/search.js';

const MOST_PASSAGES = 6;

/** Every persona of a cast that has documents is granted it. */
export const searchDocumentsTool = defineTool({
  name: 'search_documents',
  description:
    "Searches the group's own documents. Use it when what was quoted to you does not answer the question, and name the document that you draw on.",
  input: z.object({ question: z.string().trim().min(1).max(500).describe("In the documents' language") }),
  activity: (_input, { t }) => t('tools.searchingDocuments'),
  async execute({ question }, context) {
    const shelves = await shelvesFor(context);
    const found = shelves.length > 0 ? await searchDocuments(context, shelves, question, false) : [];
    const lines = found.slice(0, MOST_PASSAGES).map(passageLine);
    return { result: lines.length > 0 ? lines.join('\n') : 'Nothing was found.' };
  },
});
