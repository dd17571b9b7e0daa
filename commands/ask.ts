import { UsageError } from '../src/domain/errors.js';
import { plain } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { PERSONA_OPTION, personaAndText } from './kit/personas.js';
import { putToCast } from './kit/question.js';

export const ask = defineCommand({
  name: 'ask',
  description: 'Ask one persona',
  details: 'The channel sees your question and the answer.',
  access: 'anyone',
  works: 'listening',
  options: [PERSONA_OPTION, { name: 'message', description: 'What you want to ask', type: 'text', required: true }],
  examples: ['ask kofi should I move?'],
  async run(context, args) {
    const { persona, text } = personaAndText(context.cast, args.persona, args.message);
    if (persona.muted) throw new UsageError(`An admin has muted ${persona.name}. Ask someone else.`);
    if (!text) throw new UsageError(`Add what you want to ask ${persona.name}.`);
    const problem = await putToCast(context, `asked ${plain(persona.name)}`, text, {
      kind: 'ask',
      personas: [persona.id],
    });
    return { text: `Asked ${plain(persona.name)}.${problem}` };
  },
});
