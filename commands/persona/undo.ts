import { findPersona } from '../../src/cast/names.js';
import { toId } from '../../src/domain/names.js';
import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { nameOf, PERSONA_OPTION, requirePersona } from '../kit/personas.js';
import { editOf, reviseEdit, uneditedCast } from './edits.js';

export const undoPersona = defineCommand({
  name: 'persona undo',
  description: "Drop this space's changes to a persona, or remove one that it added",
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona undo kofi'],
  async run(context, { persona }) {
    const { cast, core } = context;
    // An edit can outlive its persona's file, and must still be removable.
    const orphan = !findPersona(cast, persona) && editOf(context, toId(persona));
    const { id } = orphan || requirePersona(cast, persona);
    const name = plain(nameOf(cast, id));
    const edit = editOf(context, id);
    if (!edit) return { text: `This space has not changed ${name}.` };
    await reviseEdit(context, id, () => ({}));
    if (edit.card) await core.store.cards.delete({ id: edit.card });
    const original = uneditedCast(context).personas.find((candidate) => candidate.id === id);
    return {
      text: original ? `${plain(original.name)} is as in the cast's files again.` : `${name} has left the cast.`,
    };
  },
});
