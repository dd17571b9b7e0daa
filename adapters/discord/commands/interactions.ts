import { type APIInteraction, type APIUser, ApplicationCommandOptionType, InteractionType } from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Answer, CommandCall, Form, Invocation } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import type { Attachment } from '../../../src/domain/message.js';
import { HOUR, SECOND } from '../../../src/domain/time.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { ifWithin } from '../../../src/util/async.js';
import { actorOf } from '../actors.js';
import { type Context, reportProblem } from '../context.js';
import { Refusal } from '../errors.js';
import { timeOf } from '../history.js';
import type { Channels } from '../in/channels.js';
import { attachmentOf } from '../in/incoming.js';
import { type Places, unseenPlace } from '../places.js';
import { pressOf, submissionOf } from './components.js';
import { responderFor } from './responses.js';

/** Forms and completions cannot be deferred, and must reach Discord within three seconds. */
const UNDEFERRED_WAIT = 1.5 * SECOND;

interface Option {
  name: string;
  type: ApplicationCommandOptionType;
  value?: unknown;
  focused?: boolean;
  options?: Option[];
}

/** A slash command's full name, its options, and the one that is being typed. */
function parse({ name, options = [] }: { name: string; options?: Option[] }) {
  const subcommand = options.find(({ type }) => type === ApplicationCommandOptionType.Subcommand);
  const given = subcommand ? (subcommand.options ?? []) : options;
  const args = Object.fromEntries(given.map((option) => [option.name, String(option.value)]));
  const invocation = { name: subcommand ? `${name} ${subcommand.name}` : name, args };
  return { invocation, focused: given.find((option) => option.focused)?.name ?? '' };
}

function uploadOf({ type, data }: APIInteraction): Attachment | undefined {
  const resolved = type === InteractionType.ApplicationCommand && 'resolved' in data ? data.resolved : undefined;
  const [file] = Object.values((resolved && 'attachments' in resolved && resolved.attachments) || {});
  return file && attachmentOf(file);
}

export function createInteractions(
  { api, monitor }: Context,
  places: Places,
  inbox: Inbox,
  channels: Channels,
): (interaction: APIInteraction) => Promise<void> {
  // Forms that were ready too late to be shown at once. Only their owners can see the buttons that open them.
  const heldForms = new LRUCache<string, Form>({ max: 500, ttl: HOUR });

  async function callOf(interaction: APIInteraction, invocation: Invocation): Promise<CommandCall> {
    const { id, guild_id, channel, member } = interaction;
    const user = (member?.user ?? interaction.user) as APIUser;
    await channels.settled(guild_id);
    const place = await places.of({ channel_id: channel?.id ?? '', guild_id }, user).catch((error) => {
      if (error instanceof Refusal && guild_id && channel) return unseenPlace(guild_id, channel);
      throw error;
    });
    return { id, place, actor: actorOf(user, member), at: timeOf(id), invocation, upload: uploadOf(interaction) };
  }

  function opensForm(invocation: Invocation): boolean {
    const line = `${'line' in invocation ? invocation.line : invocation.name} `;
    return inbox.commands.some((spec) => spec.opensForm && line.startsWith(`${spec.name} `));
  }

  function apology(error: unknown): Answer {
    reportProblem(monitor, 'a command', error);
    return { text: `That did not work. ${messageOf(error)} Please try again.` };
  }

  async function run(interaction: APIInteraction, invocation: Invocation): Promise<void> {
    const respond = responderFor(api.interactions, interaction);
    const start = (): Promise<Answer> =>
      callOf(interaction, invocation)
        .then((call) => inbox.run(call))
        .catch(apology);

    // Discord does not let one form lead straight to another.
    const early = interaction.type !== InteractionType.ModalSubmit && opensForm(invocation) ? start() : undefined;
    const form = early && (await ifWithin(UNDEFERRED_WAIT, early))?.form;
    if (form) return respond.showForm(form);

    await respond.defer();
    const answer = await (early ?? start());
    if (answer.form) heldForms.set(interaction.id, answer.form);
    await respond.answer(answer).catch((error) => respond.answer(apology(error)));
  }

  async function openHeldForm(interaction: APIInteraction, key: string): Promise<void> {
    const respond = responderFor(api.interactions, interaction);
    const form = heldForms.get(key);
    if (form) return respond.showForm(form);
    await respond.defer();
    await respond.answer({ text: 'That form has expired. Run the command again.' });
  }

  async function complete(
    interaction: APIInteraction,
    { invocation, focused }: ReturnType<typeof parse>,
  ): Promise<void> {
    const typed = invocation.args[focused] ?? '';
    const suggestions = callOf(interaction, invocation).then((call) => inbox.suggest(call, focused, typed));
    await responderFor(api.interactions, interaction).suggest((await ifWithin(UNDEFERRED_WAIT, suggestions)) ?? []);
  }

  return async (interaction) => {
    switch (interaction.type) {
      case InteractionType.ApplicationCommand:
        return run(interaction, parse(interaction.data).invocation);
      case InteractionType.ApplicationCommandAutocomplete:
        return complete(interaction, parse(interaction.data));
      case InteractionType.ModalSubmit:
        return run(interaction, submissionOf(interaction.data));
      case InteractionType.MessageComponent: {
        const press = pressOf(interaction.data.custom_id);
        return 'line' in press ? run(interaction, press) : openHeldForm(interaction, press.heldForm);
      }
    }
  };
}
