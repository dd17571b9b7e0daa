import type { Form } from '../../src/domain/command.js';
import { fitsEverywhere } from '../../src/domain/command.js';
import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { PERSONA_OPTION, requirePersona } from '../kit/personas.js';
import { typed } from '../kit/wording.js';
import { changePersona } from './edits.js';
import { FIELD_OPTIONS, formFields, readFields } from './fields.js';

export const editPersona = defineCommand({
  name: 'persona edit',
  description: 'Change a persona for this space',
  details: 'With only a persona, this opens a form where the platform has forms.',
  access: 'admin',
  opensForm: true,
  options: [PERSONA_OPTION, { name: 'name', description: 'A new name', type: 'word', byName: true }, ...FIELD_OPTIONS],
  examples: ['persona edit kofi', 'persona edit kofi talkativeness:0.3 topics:sleep, grief'],
  async run(context, { persona: who, ...given }) {
    const persona = requirePersona(context.cast, who);
    const changes = readFields(given);
    if (Object.keys(changes).length === 0) {
      const args = { persona: persona.id };
      const form: Form = { title: 'Edit a persona', command: 'persona edit', args, fields: formFields(persona) };
      const names = ['name', ...FIELD_OPTIONS.map(({ name }) => name)].join(', ');
      return {
        text: `To change ${plain(persona.name)}, name a field: ${typed(context, `persona edit ${persona.id} brings:a calm second look`)}. The fields are ${names}.`,
        form: fitsEverywhere(form) ? form : undefined,
      };
    }
    await changePersona(context, persona.id, changes);
    return { text: `Saved ${plain(changes.name ?? persona.name)} for this space.` };
  },
});
