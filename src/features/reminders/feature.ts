import type { Feature } from '../../core/feature.js';
import type { ReplyContext } from '../../core/turn.js';
import { isoTime } from '../../text/dates.js';
import { reminderJobs } from './deliver.js';
import { TABLES } from './schemas.js';

const CHECK_IN =
  'If they have just committed to a step with a time to it, you may offer to check in afterwards. Set that with remind only once they have said yes.';

function offerToCheckIn({ core, persona, decision, speaker }: ReplyContext): string[] {
  const able = core.model.takesTools && persona.tools.includes('remind');
  return able && decision.signals.commitment && speaker === decision.speakers[0] ? [CHECK_IN] : [];
}

/** The `remind` tool sets reminders, and this posts them. It is the only time that the cast speaks first. */
export const reminders: Feature = {
  tables: TABLES,
  prompt: () => ({ directions: offerToCheckIn }),
  jobs: (core) => core.platforms.map(({ name }) => reminderJobs(core, name)),
  // A reminder is a promise, which outlasts its conversation. `remind` keeps it within the operator's limit on retention.
  async erase({ store }, { cause, where: { space, channel, person } }) {
    if (cause === 'forget') return store.reminders.delete({ space, person });
    if (cause === 'deletion' && channel) return store.reminders.delete({ space, channel });
    return cause === 'space' ? store.reminders.delete({ space }) : 0;
  },
  eraseMessage: async ({ store }, { id, space, person }) =>
    void (await store.reminders.delete({ space, person, source: id })),
  async *personalData(store, whose) {
    for (const { storedAt, channel, persona, text, dueAt } of await store.reminders.find(whose))
      yield { kind: 'reminder', at: isoTime(storedAt), channel, persona, text, due: isoTime(dueAt) };
  },
};
