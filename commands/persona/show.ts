import type { Persona } from '../../src/domain/cast.js';
import { plain } from '../../src/text/format.js';
import { type Context, defineCommand } from '../kit/command.js';
import { PERSONA_OPTION, requirePersona } from '../kit/personas.js';
import { bullets, paragraphs } from '../kit/wording.js';
import { editOf, uneditedCast } from './edits.js';

const LONGEST_VOICE_SHOWN = 4000;
const FILES = { 'built-in': 'the built-in file', folder: "the operator's cast folder", space: 'this space' };

function inForce(context: Context, { id, source }: Persona): string {
  if (source !== 'space') return FILES[source];
  const original = uneditedCast(context).personas.find((persona) => persona.id === id);
  if (!original) return `this space's own persona${editOf(context, id)?.card ? ', from a character card' : ''}`;
  const fields = Object.keys(editOf(context, id) ?? {}).filter((key) => key !== 'id' && key !== 'cast');
  return `this space's edit (${fields.join(', ').replace('Url', '')}), over ${FILES[original.source]}`;
}

export const showPersona = defineCommand({
  name: 'persona show',
  description: 'Show a persona, and which version is in force',
  access: 'admin',
  options: [PERSONA_OPTION],
  examples: ['persona show kofi'],
  async run(context, args) {
    const persona = requirePersona(context.cast, args.persona);
    const { id, name, role, brings, aliases, topics, talkativeness, safe, muted, voice } = persona;
    const toggle = muted ? 'unmute' : 'mute';
    const buttons = [
      { label: 'Edit', line: `persona edit ${id}` },
      { label: muted ? 'Unmute' : 'Mute', line: `persona ${toggle} ${id}` },
    ];
    return {
      text: paragraphs(
        `**${plain(name)}** (\`${id}\`)${muted ? ', muted' : ''}`,
        bullets([
          `In force: ${inForce(context, persona)}`,
          `Role: ${plain(role)}`,
          `Brings: ${plain(brings) || 'not set'}`,
          `Aliases: ${plain(aliases.join(', ')) || 'none'}`,
          `Topics: ${plain(topics.join(', ')) || 'none'}`,
          `Talkativeness: ${talkativeness}`,
          `Safe for someone in distress: ${safe ? 'yes' : 'no'}`,
        ]),
        `> ${plain(voice.slice(0, LONGEST_VOICE_SHOWN))}${voice.length > LONGEST_VOICE_SHOWN ? '…' : ''}`,
      ),
      buttons: buttons.filter(({ line }) => line.length <= 90),
    };
  },
});
