import { withoutCall } from '../cast/calls.js';
import { firstName } from '../cast/names.js';
import type { Persona, Tone } from '../domain/cast.js';
import type { ChatMessage } from '../ports/model.js';
import { sentencesOf } from '../text/segments.js';
import type { Cue } from './directions.js';
import { label, quote } from './transcript.js';

// A small model copies what it sees and ignores most of what it is told. So it is shown the persona's sample replies,
// a chat with as few names in it as can be, and one short direction.

const TONE: Partial<Record<Tone, string>> = {
  gentle: ' Be gentle, and show that you see how hard this is.',
  celebratory: ' Be glad for them.',
};

export function sampleTurns({ samples }: Persona): ChatMessage[] {
  return samples.flatMap(({ message, reply }): ChatMessage[] => [
    { role: 'user', content: message },
    { role: 'assistant', content: reply },
  ]);
}

/** Only the start of another persona's reply is quoted, and under their name only where it is being talked about. */
function hearsay({ said, speaker }: Cue, name: string, content: string): string {
  const first = label(firstName(name));
  const discussed = speaker.part === 'debate' || said.text.toLowerCase().includes(first.toLowerCase());
  return `(${discussed ? first : 'Another friend'} said: ${JSON.stringify(sentencesOf(content)[0]?.text.trim() ?? '')})`;
}

/** The person being answered goes unlabelled. Given "Kofi, should I move?", it would call them Kofi from then on. */
export function plainLine(cue: Cue, name: string, content: string, byPersona: boolean): string {
  if (byPersona) return hearsay(cue, name, content);
  const words = withoutCall(content, cue.cast);
  return name === cue.said.author.name ? words : quote(name, words);
}

function task({ said, speaker, decision, course }: Cue): string {
  if (said.request?.kind === 'roundtable') return speaker.part === 'lead' ? 'Take a side' : 'Disagree with that';
  if (speaker.part === 'chime') return 'Add something new';
  if (decision.signals.confusion) return 'Say it again more simply';
  return course.style === 'brainstorm' ? 'Give a new idea' : 'Answer';
}

export function shortDirections(cue: Cue): string {
  const { persona, decision } = cue;
  return `(${task(cue)} as ${firstName(persona.name)}, in your own manner, in two short sentences.${TONE[decision.tone] ?? ''})`;
}
