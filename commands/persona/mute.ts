import { plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { PERSONA_OPTION, requirePersona } from '../kit/personas.js';
import { changePersona } from './edits.js';

export const mutePersona = defineCommand({
  name: 'persona mute',
  description: 'Silence a persona in this space, even when addressed',
  details: 'Whoever speaks to them is told so, at most once an hour.',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona mute aris'],
  async run(context, { persona }) {
    const { id, name } = requirePersona(context.cast, persona);
    await changePersona(context, id, { muted: true });
    return { text: `${plain(name)} is muted in this space.` };
  },
});
