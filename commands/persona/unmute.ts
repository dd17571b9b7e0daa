import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { PERSONA_OPTION, requirePersona } from '../kit/personas.js';
import { changePersona } from './edits.js';

export const unmutePersona = defineCommand({
  name: 'persona unmute',
  description: 'Let a muted persona speak again',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona unmute aris'],
  async run(context, { persona }) {
    const { id, name } = requirePersona(context.cast, persona);
    await changePersona(context, id, { muted: false });
    return { text: `${plain(name)} can speak again.` };
  },
});
