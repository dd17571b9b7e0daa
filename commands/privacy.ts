import type { Answer } from '../src/domain/command.js';
import { exportPerson } from '../src/export/export.js';
import { activeArchetype, listArchetypes } from '../src/features/learning/records.js';
import { forgetPerson, optOut } from '../src/privacy/eraser.js';
import { participantIn } from '../src/routing/input.js';
import { changeMember, loadMember, retentionOf } from '../src/store/spaces.js';
import { counted, plain } from '../src/text/format.js';
import { type Context, defineCommand } from './shared/command.js';
import { openConversation } from './shared/conversation.js';
import { bullets, paragraphs, typed } from './shared/format.js';

const OPTED_OUT =
  'Your messages and the replies to them are erased when a conversation ends, and the cast keeps no memories of you, and no sense of how well it knows you.';

/** Describes their latest archetype: from the open conversation here, or else from one that has been analysed. */
async function archetypeOf(context: Context): Promise<string> {
  const { core, space, actor } = context;
  const open = await openConversation(context);
  const matched = open && participantIn(open.course, actor.id).portrait?.matched;
  const latest = { orderBy: ['storedAt'], descending: true, limit: 20 } as const;
  const earlier = await core.store.experiences.find({ space: space.id, person: actor.id }, latest);
  const found = matched ? { cast: context.cast.id, archetype: matched } : earlier.find(({ archetype }) => archetype);
  const archetypes = found ? await listArchetypes(core.store, space.id, await core.casts.of(space, found.cast)) : [];
  const archetype = activeArchetype(archetypes, found?.archetype ?? null);
  if (!archetype) return 'You have not been matched to an archetype.';
  const signs = archetype.signs.length > 0 ? ` (${plain(archetype.signs.join('; '))})` : '';
  return `Your archetype, going by how you write: **${plain(archetype.name)}**${signs}. It affects who answers you, and in what tone.`;
}

async function explain(context: Context): Promise<Answer> {
  const { core, space, actor } = context;
  const { optedOut } = await loadMember(core.store, space.id, actor.id);
  const days = retentionOf(core.policy, space);
  const kept = days === null ? 'until you erase them' : `for ${days} days`;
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
      await archetypeOf(context),
      'To write a reply, recent messages go to the AI model that was chosen by whoever runs this Coterie. They can read its database.',
      core.policy.privacyUrl && `Their privacy policy: ${core.policy.privacyUrl}`,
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
        await optOut(core, { space: space.id, person: actor.id });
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

const REACH =
  "It covers this space only: other servers and workspaces, and your Discord DMs, are separate. It does not delete the platform's own copy of the chat, or what other people have said about you.";

export const forget = defineCommand({
  name: 'forget',
  description: 'Erase everything that is kept about you in this space',
  details: `It asks before it erases. ${REACH}`,
  access: 'anyone',
  works: 'always',
  options: [{ name: 'confirm', description: 'Erase without being asked again', type: 'word', choices: ['confirm'] }],
  examples: ['forget', 'forget confirm'],
  async run(context, { confirm }) {
    const { core, space, actor } = context;
    if (!confirm) {
      return {
        text: paragraphs(
          'This erases your messages, the replies to them, your ratings and all that the cast knows of you. It cannot be undone.',
          REACH,
          `To go ahead: ${typed(context, 'forget confirm')}. To take a copy first: ${typed(context, 'privacy download')}.`,
        ),
        buttons: [{ label: 'Erase my data', line: 'forget confirm', danger: true }],
      };
    }
    const erased = await forgetPerson(core, { space: space.id, person: actor.id }, context.at);
    return {
      text: paragraphs(
        `Erased: ${counted(erased, 'message')} from and to you, and all that the cast knew of you.`,
        REACH,
      ),
    };
  },
});
