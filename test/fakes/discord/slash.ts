import { INTERACTION, type Interactions } from './interactions.js';
import type { Messages, Which } from './messages.js';
import { fail, type Json } from './rules.js';
import type { Who, World } from './world.js';

const USER_OPTION = 6;
const FILE_OPTION = 11;

interface From {
  user?: Who;
  channelId?: string;
  dm?: boolean;
}

/** What people do with commands, buttons and forms. Each returns the interaction, whose `responses` then fill. */
export function slashControls(world: World, messages: Messages, { raise }: Interactions, commands: Json[]) {
  function from({ user = 'alice', channelId = world.channelIds.general, dm }: From): [user: Json, channel: Json] {
    const person = world.userOf(user);
    return [person, dm ? world.dmWith(person) : world.channelOf(channelId)];
  }

  const pick = (list: Json[] | undefined, name: string) =>
    list?.find((entry) => entry.name === name) ?? fail(400, 0, `"${name}" is not a registered command or option`);

  return {
    /** Runs a registered command, such as `persona show`. `focused` makes it a request for completions. */
    command({ name, options = {}, focused, ...rest }: From & { name: string; options?: Json; focused?: string }) {
      const [root, ...path] = name.split(' ');
      const attachments: Json = {};
      function optionsOf(node: Json, [next, ...deeper]: string[]): Json[] {
        if (next) return [{ name: next, type: 1, options: optionsOf(pick(node.options, next), deeper) }];
        return Object.entries(options).map(([name, given]) => {
          const { type } = pick(node.options, name);
          const file = type === FILE_OPTION && messages.attach(given);
          if (file) attachments[file.id] = file;
          const value = type === USER_OPTION ? world.userOf(given).id : file ? file.id : given;
          return { name, type, value, focused: name === focused || undefined };
        });
      }
      const command = pick(commands, root!);
      const data = {
        id: command.id,
        name: root,
        type: 1,
        options: optionsOf(command, path),
        resolved: { attachments },
      };
      return raise(focused ? INTERACTION.AUTOCOMPLETE : INTERACTION.COMMAND, data, ...from(rest));
    },

    click({ message: which, customId, user }: { message: Which; customId: string; user?: Who }) {
      const message = messages.get(which);
      const buttons = message.components.flatMap((row) => row.components);
      if (!buttons.some((button) => button.custom_id === customId)) fail(400, 0, `No button "${customId}" there`);
      const data = { custom_id: customId, component_type: 2 };
      return raise(INTERACTION.BUTTON, data, ...from({ user, channelId: message.channel_id }), message);
    },

    submitModal({ customId, fields, ...rest }: From & { customId: string; fields: Record<string, string> }) {
      const components = Object.entries(fields).map(([custom_id, value]) => ({
        type: 1,
        components: [{ type: 4, custom_id, value }],
      }));
      return raise(INTERACTION.MODAL, { custom_id: customId, components }, ...from(rest));
    },
  };
}
