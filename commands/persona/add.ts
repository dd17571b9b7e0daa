import { UsageError } from '../../src/domain/errors.js';
import { shortId } from '../../src/domain/names.js';
import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { typed } from '../kit/wording.js';
import { reviseEdit, uneditedCast } from './edits.js';
import { FIELD_OPTIONS, formFields, readFields } from './fields.js';

const EXAMPLE = 'persona add "Noor Haddad" role:editor voice:A patient editor who asks what can be cut.';

export const addPersona = defineCommand({
  name: 'persona add',
  description: 'Add a persona to this space',
  details: 'A persona needs a name and a voice. Without them, this opens a form where the platform has forms.',
  access: 'admin',
  opensForm: true,
  options: [{ name: 'name', description: 'What they are called', type: 'word' }, ...FIELD_OPTIONS],
  examples: ['persona add', EXAMPLE],
  async run(context, args) {
    const fields = readFields(args);
    const { name, voice } = fields;
    if (!name || !voice) {
      return {
        text: `A new persona needs a name and a voice: ${typed(context, EXAMPLE)}`,
        form: { title: 'Add a persona', command: 'persona add', args: {}, fields: formFields(fields) },
      };
    }
    const id = shortId(name);
    await reviseEdit(context, id, (before) => {
      if (before.name || uneditedCast(context).personas.some((persona) => persona.id === id)) {
        throw new UsageError(`There is already a persona "${id}". Edit that one, or choose another name.`);
      }
      return fields;
    });
    return { text: `${plain(name)} has joined the cast in this space.` };
  },
});
