import type { Answer } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import { addNote, notesIn, removeNote } from '../src/features/memory/notes/by-hand.js';
import { CONTEXT_KINDS, type Note, personaKey } from '../src/features/memory/schemas.js';
import { plain } from '../src/text/format.js';
import { inEnglish } from '../src/text/messages.js';
import {
  describePreference,
  isPreferenceAction,
  PREFERENCE_ACTIONS,
  preferencesOf,
  setPreference,
  withdrawPreference,
} from './preferences.js';
import { type Context, defineCommand } from './shared/command.js';
import { isFirstDelivery } from './shared/conversation.js';
import { paragraphs, typed } from './shared/format.js';

function listNotes({ cast, t }: Context, notes: Note[]): string[] {
  const lines = notes.map(({ kind, persona, text }, index) => {
    const by = cast.personas.find(({ id }) => personaKey(cast.id, id) === persona);
    return { kind, line: `${index + 1}. ${by ? `${plain(by.name)}: ` : ''}${plain(text)}` };
  });
  return [...new Set(notes.map(({ kind }) => kind))].map((kind) =>
    [
      `**${t(`memory.heading.${kind}`)}**`,
      '',
      ...lines.filter((entry) => entry.kind === kind).map(({ line }) => line),
    ].join('\n'),
  );
}

async function show(context: Context, done?: string): Promise<Answer> {
  const { core, place, actor, t } = context;
  const [notes, preferences] = await Promise.all([notesIn(core, place, actor.id), preferencesOf(context)]);
  const liked = preferences.map((one, index) => `${notes.length + index + 1}. ${describePreference(context, one)}`);
  return {
    text: paragraphs(
      done,
      ...(notes.length > 0 ? listNotes(context, notes) : [t('memory.none')]),
      liked.length > 0 && [`**${t('preference.heading')}**`, '', ...liked].join('\n'),
      t('memory.where'),
      t('memory.how', {
        add: typed(context, `memory fact ${t('memory.example')}`),
        remove: typed(context, 'memory remove 1'),
      }),
      t('preference.how', { example: typed(context, 'memory length short') }),
    ),
  };
}

async function remove(context: Context, number: string): Promise<Answer> {
  const { core, place, actor, t } = context;
  const [notes, preferences] = await Promise.all([notesIn(core, place, actor.id), preferencesOf(context)]);
  const index = Number(number.replace(/^#/, '')) - 1;
  const [note, preference] = [notes[index], preferences[index - notes.length]];
  if (!note && !preference) throw new UsageError(t('memory.noSuch'));
  // The numbers shift, so a call that is delivered twice would take the next note too.
  if (await isFirstDelivery(context, 'remove')) {
    if (note) await removeNote(core, place, note);
    if (preference) await withdrawPreference(context, preference);
  }
  return show(context, t('memory.removed'));
}

export const memory = defineCommand({
  name: 'memory',
  description: inEnglish('command.memory'),
  details: inEnglish('command.memory.details'),
  access: 'anyone',
  options: [
    {
      name: 'action',
      description: inEnglish('command.memory.action'),
      type: 'word',
      choices: [...CONTEXT_KINDS, ...PREFERENCE_ACTIONS, 'remove'],
    },
    { name: 'text', description: inEnglish('command.memory.text'), type: 'text' },
  ],
  examples: ['memory', 'memory focus Finding a studio', 'memory favourite Kofi', 'memory tone none', 'memory remove 2'],
  async run(context, { action, text = '' }) {
    const { core, place, actor, at, settings, t } = context;
    if (!action) return show(context);
    if (action === 'remove') return remove(context, text);
    if (settings.mode === 'off') throw new UsageError(t('memory.off'));
    if (isPreferenceAction(action)) await setPreference(context, action, text);
    else await addNote(core, { place, person: actor.id, at }, { kind: action, text });
    return show(context, t('memory.noted'));
  },
});
