import type { Answer } from '../src/domain/command.js';
import { Bond } from '../src/domain/space.js';
import { exportPerson } from '../src/export/personal.js';
import { eraseMemory } from '../src/memory/erase.js';
import { eraseExperiences } from '../src/records/learning.js';
import { changeMember, loadMember } from '../src/records/spaces.js';
import { type Context, defineCommand } from './kit/command.js';
import { bullets, paragraphs, typed } from './kit/wording.js';

const OPTED_OUT =
  'Your messages and the replies to them are erased when a conversation ends, and the cast keeps no memories of you, and no sense of how well it knows you.';

async function explain(context: Context): Promise<Answer> {
  const { core, space, actor } = context;
  const { optedOut } = await loadMember(core.store, space.id, actor.id);
  const kept = space.retentionDays === null ? 'until you erase them' : `for ${space.retentionDays} days`;
  const [label, line, effect] = optedOut
    ? ['Opt in', 'privacy opt-in', 'lets the cast remember you again']
    : ['Opt out', 'privacy opt-out', 'keeps nothing of yours once a conversation ends'];
  return {
    text: paragraphs(
      '**What Coterie keeps in this space**',
      bullets([
        `Your messages to the cast, its replies, why it answered, and your ratings: ${kept}.`,
        `What the cast recalls of those, and its notes on you, which ${typed(context, 'memory')} shows: no longer than that.`,
        'The kind of writer that you seem to be, and what helped you, so that the cast can learn: no longer than that.',
        'Other talk in a channel where the cast listens: for a day, as context.',
        'How well the cast knows you, and how gently it should speak to you: until you erase it.',
      ]),
      'To write a reply, recent messages go to the AI model that was chosen by whoever runs this Coterie. They can read its database.',
      optedOut && `You have opted out. ${OPTED_OUT}`,
      bullets([
        `${typed(context, line)} ${effect}.`,
        `${typed(context, 'privacy download')} gives you a copy.`,
        `${typed(context, 'forget')} erases it all.`,
      ]),
    ),
    buttons: [
      { label, line },
      { label: 'Download my data', line: 'privacy download' },
      { label: 'Erase my data…', line: 'forget' },
    ],
  };
}

export const privacy = defineCommand({
  name: 'privacy',
  description: 'See what is kept about you, opt out, or download it',
  access: 'anyone',
  works: 'always',
  options: [{ name: 'action', description: 'What to do', type: 'word', choices: ['opt-out', 'opt-in', 'download'] }],
  examples: ['privacy', 'privacy opt-out', 'privacy download'],
  async run(context, { action }) {
    const { core, space, actor, platform } = context;
    switch (action) {
      case undefined:
        return explain(context);
      case 'opt-out':
        await changeMember(core.store, space.id, actor.id, { optedOut: true, bond: Bond.parse({}) });
        await eraseMemory(core.store, { space: space.id, person: actor.id });
        await eraseExperiences(core.store, { space: space.id, person: actor.id });
        return {
          text: `You have opted out in this space. ${OPTED_OUT} Conversations that have already ended are still stored, though never recalled: ${typed(context, 'forget')} erases those.`,
        };
      case 'opt-in':
        await changeMember(core.store, space.id, actor.id, { optedOut: false });
        return { text: 'You have opted in. The cast will remember your conversations in this space from now on.' };
      case 'download':
        return {
          text: 'Here is what is kept about you in this space.',
          files: await exportPerson(core, { space: space.id, person: actor.id }, platform.maxFileBytes),
        };
    }
  },
});
