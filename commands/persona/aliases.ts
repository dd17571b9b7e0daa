import { listed, plain } from '../../src/text/format.js';
import { defineCommand } from '../kit/command.js';
import { PERSONA_OPTION, personaAndText } from '../kit/personas.js';
import { changePersona } from './edits.js';
import { readFields } from './fields.js';

export const aliasPersona = defineCommand({
  name: 'persona aliases',
  description: 'See or replace the other names that a persona answers to',
  access: 'admin',
  options: [
    PERSONA_OPTION,
    { name: 'names', description: 'All of them, separated by commas, or "none"', type: 'text' },
  ],
  examples: ['persona aliases aris Doc, Professor', 'persona aliases aris none'],
  async run(context, args) {
    const { persona, text } = personaAndText(context.cast, args.persona, args.names ?? '');
    const changes = text ? readFields({ aliases: text.toLowerCase() === 'none' ? '' : text }) : undefined;
    if (changes) await changePersona(context, persona.id, changes);
    const aliases = (changes?.aliases ?? persona.aliases).map(plain);
    const answersTo = aliases.length > 0 ? `also answers to ${listed(aliases)}` : 'has no aliases';
    return { text: `${plain(persona.name)} ${answersTo} in this space.` };
  },
});
