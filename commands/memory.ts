import type { Answer } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import { addNote, notesIn, removeNote } from '../src/features/memory/notes/by-hand.js';
import { CONTEXT_KINDS, type Note, type NoteKind, personaKey } from '../src/features/memory/schemas.js';
import { plain } from '../src/text/format.js';
import { type Context, defineCommand } from './shared/command.js';
import { isFirstDelivery } from './shared/conversation.js';
import { paragraphs, typed } from './shared/format.js';

const HEADINGS: Record<NoteKind, string> = {
  focus: 'Focus',
  question: 'Open questions',
  goal: 'Goals',
  accomplishment: 'Accomplishments',
  lesson: 'Lessons',
  preference: 'Preferences',
  fact: 'Facts',
  advice: 'Advice you were given',
  promise: 'Promises to you',
};

function listNotes({ cast }: Context, notes: Note[]): string[] {
  const lines = notes.map(({ kind, persona, text }, index) => {
    const by = cast.personas.find(({ id }) => personaKey(cast.id, id) === persona);
    return { kind, line: `${index + 1}. ${by ? `${plain(by.name)}: ` : ''}${plain(text)}` };
  });
  return [...new Set(notes.map(({ kind }) => kind))].map((kind) =>
    [`**${HEADINGS[kind]}**`, '', ...lines.filter((entry) => entry.kind === kind).map(({ line }) => line)].join('\n'),
  );
}

async function show(context: Context, done?: string): Promise<Answer> {
  const notes = await notesIn(context.core, context.place, context.actor.id);
  return {
    text: paragraphs(
      done,
      ...(notes.length > 0 ? listNotes(context, notes) : ['The cast has no notes on you that it can use here.']),
      'A note is shown, and used, only where everyone could read the channel that it came from.',
      `To add or correct one: ${typed(context, 'memory fact I live in Porto')}. To remove one: ${typed(context, 'memory remove 1')}.`,
    ),
  };
}

async function remove(context: Context, number: string): Promise<Answer> {
  const { core, place, actor } = context;
  const note = (await notesIn(core, place, actor.id))[Number(number.replace(/^#/, '')) - 1];
  if (!note) throw new UsageError('Give the number of a note, as the memory command lists it here.');
  // The numbers shift, so a call that is delivered twice would take the next note too.
  if (await isFirstDelivery(context, 'remove')) await removeNote(core, place, note);
  return show(context, 'Removed.');
}

export const memory = defineCommand({
  name: 'memory',
  description: 'See or correct what the cast knows of you',
  details:
    'It shows only what may be recalled in this channel. A note that you add may be used in other channels whose readers can all read this one.',
  access: 'anyone',
  options: [
    {
      name: 'action',
      description: 'The kind of note to add, or remove',
      type: 'word',
      choices: [...CONTEXT_KINDS, 'remove'],
    },
    { name: 'text', description: 'The note, or the number of the one to remove', type: 'text' },
  ],
  examples: ['memory', 'memory focus Finding a studio', 'memory remove 2'],
  async run(context, { action, text = '' }) {
    const { core, place, actor, at, settings } = context;
    if (!action) return show(context);
    if (action === 'remove') return remove(context, text);
    if (settings.mode === 'off')
      throw new UsageError('The cast is switched off in this channel, so nothing is noted here.');
    await addNote(core, { place, person: actor.id, at }, { kind: action, text });
    return show(context, 'Noted.');
  },
});
