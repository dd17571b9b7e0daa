import { UsageError } from '../src/domain/errors.js';
import { messageKey } from '../src/domain/place.js';
import { inEnglish } from '../src/text/messages.js';
import { isOpen, recordAnswer } from '../src/turn/confirmations.js';
import { receive } from '../src/turn/intake.js';
import { requireAllowance } from './ask.js';
import { defineCommand } from './shared/command.js';

export const confirm = defineCommand({
  name: 'confirm',
  description: inEnglish('command.confirm'),
  details: inEnglish('command.confirm.details'),
  access: 'anyone',
  works: 'listening',
  options: [
    {
      name: 'answer',
      description: inEnglish('command.confirm.answer'),
      type: 'word',
      choices: ['yes', 'no'],
      required: true,
    },
    { name: 'question', description: inEnglish('command.confirm.question'), type: 'word' },
  ],
  examples: ['confirm yes'],
  async run(context, { answer, question }) {
    const { core, id, place, channel, actor, at, t } = context;
    const here = { space: place.space, channel: channel.id };
    const which = question ? { id: question } : { person: actor.id };
    const asked = (await core.store.confirmations.find({ ...here, ...which })).find((row) =>
      isOpen(row, core.clock.now()),
    );
    if (asked && asked.person !== actor.id) throw new UsageError(t('confirm.notYours'));
    if (asked) await requireAllowance(context, answer);
    const request = asked && (await recordAnswer(core.store, asked, messageKey(channel.id, id), answer === 'yes'));
    if (!request) throw new UsageError(t('confirm.closed'));
    await receive(core, {
      id,
      onPlatform: false,
      place,
      author: { id: actor.id, name: actor.name },
      text: answer,
      at,
      request,
    });
    return { text: t(answer === 'yes' ? 'confirm.approved' : 'confirm.declined') };
  },
});
