import { UsageError } from '../src/domain/errors.js';
import type { Reminder } from '../src/features/reminders/schemas.js';
import { dateAndTime } from '../src/text/dates.js';
import { clip, plain } from '../src/text/format.js';
import { inEnglish } from '../src/text/messages.js';
import { type Context, defineCommand } from './shared/command.js';
import { paragraphs, typed } from './shared/format.js';

const MOST_BUTTONS = 5;

async function ownReminders({ core, space, actor }: Context): Promise<Reminder[]> {
  const found = await core.store.reminders.find({ space: space.id, person: actor.id });
  return found.sort((a, b) => a.dueAt - b.dueAt || a.id.localeCompare(b.id));
}

function lineOf({ timeZone, language }: Context, { dueAt, personaName, text }: Reminder): string {
  return `${dateAndTime(dueAt, timeZone, language)}, ${plain(personaName)}: ${plain(clip(text, 200))}`;
}

export const reminders = defineCommand({
  name: 'reminders',
  description: inEnglish('command.reminders'),
  details: inEnglish('command.reminders.details'),
  access: 'anyone',
  works: 'always',
  options: [
    {
      name: 'action',
      description: inEnglish('command.reminders.action'),
      type: 'word',
      choices: ['list', 'cancel'],
      synonyms: { delete: 'cancel', remove: 'cancel' },
    },
    { name: 'which', description: inEnglish('command.reminders.which'), type: 'word' },
  ],
  examples: ['reminders', 'reminders cancel 2', 'reminders cancel all'],
  async run(context, { action, which }) {
    const { core, t } = context;
    const own = await ownReminders(context);
    if (own.length === 0) return { text: t('reminders.none') };
    const choice = which?.toLowerCase() ?? (own.length === 1 ? 'all' : undefined);
    if (action !== 'cancel' || !choice) {
      const lines = own.map((reminder, index) => `${index + 1}. ${lineOf(context, reminder)}`);
      // A button names the reminder by its id, since the numbers move up as reminders arrive.
      const buttons = own.slice(0, MOST_BUTTONS).map(({ id }, index) => ({
        label: t('reminders.cancelButton', { number: index + 1 }),
        line: `reminders cancel ${id}`,
      }));
      const how = t('reminders.howToCancel', { command: typed(context, 'reminders cancel 1') });
      return { text: paragraphs(lines.join('\n'), how), buttons };
    }
    const chosen = own.filter(({ id }, index) => choice === 'all' || id === which || String(index + 1) === choice);
    if (chosen.length === 0) throw new UsageError(t('reminders.noSuch'));
    await core.store.reminders.delete({ id: { in: chosen.map(({ id }) => id) } });
    return {
      text: paragraphs(
        t('reminders.cancelled', { count: chosen.length }),
        chosen.map((reminder) => `- ${lineOf(context, reminder)}`).join('\n'),
      ),
    };
  },
});
