import { forgetPerson } from '../src/privacy/eraser.js';
import { counted } from '../src/text/format.js';
import { defineCommand } from './kit/command.js';
import { paragraphs, typed } from './kit/wording.js';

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
