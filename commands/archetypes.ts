import { UsageError } from '../src/domain/errors.js';
import { archetypeRows, describeArchetype } from '../src/features/learning/admin/describe.js';
import {
  mergeArchetype,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
} from '../src/features/learning/admin/knowledge.js';
import { plain } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { editingOf, listing, offering, whileLearningIsOff } from './kit/knowledge.js';
import { paragraphs } from './kit/wording.js';

const suggest = offering(archetypeRows);

export const archetypes = defineCommand({
  name: 'archetypes',
  description: 'List the ways of writing that the cast recognises, or rename, merge or retire one',
  details: 'It never says who was matched to which. `restore` undoes a merge or a retirement.',
  access: 'admin',
  options: [
    {
      name: 'action',
      description: 'What to do',
      type: 'word',
      choices: ['list', 'rename', 'merge', 'retire', 'restore'],
    },
    { name: 'id', description: 'The archetype', type: 'word', suggest },
    { name: 'to', description: 'Its new name, or the archetype to merge it into', type: 'text', suggest },
  ],
  examples: ['archetypes', 'archetypes rename impulsive-doer Fast Mover', 'archetypes retire impulsive-doer'],
  async run(context, { action = 'list', id, to }) {
    const scope = editingOf(context);
    if (action === 'list') {
      const rows = (await archetypeRows(scope)).map((row) => ({
        id: row.id,
        text: `${row.name}: ${describeArchetype(row)}`,
      }));
      const none = 'There are no archetypes yet. One is found once three conversations are written alike.';
      return { text: paragraphs(whileLearningIsOff(context), listing(rows) || none) };
    }
    if (!id) throw new UsageError(`Say which archetype to ${action}.`);
    if (action === 'retire') {
      return { text: `Nobody is matched to ${plain((await retireArchetype(scope, id)).name)} any more.` };
    }
    if (action === 'restore') return { text: `${plain((await restoreArchetype(scope, id)).name)} is active.` };
    if (!to) throw new UsageError(action === 'rename' ? 'Give the new name too.' : 'Say what to merge it into.');
    if (action === 'rename') return { text: `Renamed it to ${plain((await renameArchetype(scope, id, to)).name)}.` };
    const { key, mergedInto } = await mergeArchetype(scope, id, to);
    return { text: `The people and playbooks of \`${key}\` now go to \`${mergedInto}\`.` };
  },
});
