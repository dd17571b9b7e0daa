import { UsageError } from '../src/domain/errors.js';
import { defineCommand } from './kit/command.js';
import { putToCast } from './kit/question.js';

export const roundtable = defineCommand({
  name: 'roundtable',
  description: 'Have the cast debate a topic',
  details: 'The personas who fit the topic best take turns, for a few replies. Any message interrupts them.',
  access: 'anyone',
  works: 'listening',
  options: [{ name: 'topic', description: 'What they should debate', type: 'text', required: true }],
  examples: ['roundtable rent or buy?'],
  async run(context, { topic }) {
    if (context.cast.personas.filter(({ muted }) => !muted).length < 2) {
      throw new UsageError('A roundtable needs at least two personas who are not muted.');
    }
    const problem = await putToCast(context, 'called a roundtable', topic, { kind: 'roundtable' });
    return { text: `The roundtable is starting. Say anything to interrupt it.${problem}` };
  },
});
