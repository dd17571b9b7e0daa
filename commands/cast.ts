import type { Persona } from '../src/domain/cast.js';
import { plain } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { bullets, paragraphs, typed } from './kit/wording.js';

function introduce({ name, role, brings, aliases, muted }: Persona): string {
  const also = aliases.length > 0 ? ` (also ${aliases.map(plain).join(', ')})` : '';
  return `**${plain(name)}**${also}, ${plain(role)}${brings && `: ${plain(brings)}`}${muted ? ' (muted)' : ''}`;
}

export const cast = defineCommand({
  name: 'cast',
  description: 'Show who is here',
  access: 'anyone',
  options: [],
  examples: [],
  async run(context) {
    const { purpose, personas } = context.cast;
    const how = `They are AI. Say a name to talk to one, or use ${typed(context, 'ask')}.`;
    return { text: paragraphs(plain(purpose), bullets(personas.map(introduce)), how) };
  },
});
