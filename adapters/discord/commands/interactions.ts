import type { APIInteraction, APIUser, RawFile } from 'discord.js';
import {
  ApplicationCommandOptionType,
  RESTJSONErrorCodes as Code,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
  Routes,
} from 'discord.js';
import { LRUCache } from 'lru-cache';
import type { Answer, CommandCall, Form, Invocation, Suggestion, TextFile } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import type { Attachment } from '../../../src/domain/message.js';
import { HOUR, SECOND } from '../../../src/domain/time.js';
import type { Inbox } from '../../../src/ports/inbox.js';
import { clip } from '../../../src/text/format.js';
import { translator } from '../../../src/text/messages.js';
import { splitMessage } from '../../../src/text/split.js';
import { ifWithin } from '../../../src/util/async.js';
import type { Caller, Context } from '../api.js';
import { Refusal, refusedWith, reportProblem, retried } from '../api.js';
import { timeOf } from '../history.js';
import type { Channels } from '../in/channels.js';
import { attachmentOf } from '../in/incoming.js';
import { MAX_CONTENT, NO_PINGS } from '../out/posts.js';
import type { Places } from '../places.js';
import { actorOf, unseenPlace } from '../places.js';
import { buttonRows, modalOf, pressOf, submissionOf } from './components.js';

const MAX_CHOICES = 25;
const MAX_CHOICE = 100;

/** The ways to respond to one interaction. Only its author sees any of them. */
interface Responder {
  defer(): Promise<void>;
  /** After `defer`. A form becomes a button that carries the interaction's id. */
  answer(answer: Answer): Promise<void>;
  showForm(form: Form): Promise<void>;
  suggest(suggestions: Suggestion[]): Promise<void>;
}

interface Part {
  body: object;
  files?: RawFile[];
}

/** An edit keeps only the files that its `attachments` lists. */
function withFile(body: object, file: TextFile | undefined): Part {
  if (!file) return { body };
  return {
    body: { ...body, attachments: [{ id: 0, filename: file.name }] },
    files: [{ name: file.name, data: file.content }],
  };
}

/** Each file has a message to itself, because a request may be little larger than two of them. */
function partsOf(answer: Answer, formKey: string): Part[] {
  const texts = splitMessage(answer.text, MAX_CONTENT);
  const [file, ...otherFiles] = answer.files ?? [];
  const content = texts.pop() || (file ? '' : 'Done.');
  return [
    ...texts.map((content) => ({ body: { content } })),
    withFile({ content, components: buttonRows(answer, formKey) }, file),
    ...otherFiles.map((other) => withFile({}, other)),
  ];
}

function responderFor(caller: Caller, { id, token, application_id }: APIInteraction): Responder {
  async function acknowledge(type: InteractionResponseType, data: object): Promise<void> {
    let attempts = 0;
    try {
      await retried(() => {
        attempts++;
        return caller.post(Routes.interactionCallback(id, token), { body: { type, data } });
      });
    } catch (error) {
      const landedEarlier = attempts > 1 && refusedWith(error, Code.InteractionHasAlreadyBeenAcknowledged);
      if (!landedEarlier) throw error;
    }
  }

  return {
    defer: () =>
      acknowledge(InteractionResponseType.DeferredChannelMessageWithSource, { flags: MessageFlags.Ephemeral }),

    async answer(answer): Promise<void> {
      for (const [index, { body, files }] of partsOf(answer, id).entries()) {
        if (index === 0) {
          await caller.patch(Routes.webhookMessage(application_id, token), { body: { ...body, ...NO_PINGS }, files });
        } else {
          // Seen by one person, a part that arrives twice does less harm than one that is missing.
          const followUp = { body: { ...body, ...NO_PINGS, flags: MessageFlags.Ephemeral }, files };
          await retried(() => caller.post(Routes.webhook(application_id, token), followUp));
        }
      }
    },

    showForm: (form) => acknowledge(InteractionResponseType.Modal, modalOf(form)),

    suggest(suggestions): Promise<void> {
      const choices = suggestions
        .filter(({ value }) => value.length <= MAX_CHOICE)
        .slice(0, MAX_CHOICES)
        .map(({ label, value }) => ({ name: clip(label || value, MAX_CHOICE), value }));
      return acknowledge(InteractionResponseType.ApplicationCommandAutocompleteResult, { choices });
    },
  };
}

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

  function apology({ guild_locale }: APIInteraction, error: unknown): Answer {
    reportProblem(monitor, 'a command', error);
    return { text: translator(guild_locale ?? 'en')('failure.platform', { cause: messageOf(error) }) };
  }

  async function run(interaction: APIInteraction, invocation: Invocation): Promise<void> {
    const respond = responderFor(api.interactions, interaction);
    const start = (): Promise<Answer> =>
      callOf(interaction, invocation)
        .then((call) => inbox.run(call))
        .catch((error) => apology(interaction, error));

    // Discord does not let one form lead straight to another.
    const early = interaction.type !== InteractionType.ModalSubmit && opensForm(invocation) ? start() : undefined;
    const form = early && (await ifWithin(UNDEFERRED_WAIT, early))?.form;
    if (form) return respond.showForm(form);

    await respond.defer();
    const answer = await (early ?? start());
    if (answer.form) heldForms.set(interaction.id, answer.form);
    await respond.answer(answer).catch((error) => respond.answer(apology(interaction, error)));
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
