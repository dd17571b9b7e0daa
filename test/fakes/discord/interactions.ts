import { randomBytes } from 'node:crypto';
import type { Gateway } from './gateway.js';
import { EPHEMERAL, type Messages } from './messages.js';
import type { Request, Routes } from './rest.js';
import { checkChoices, checkMessage, checkModal, fail, invalid, type Json, MAX_FILE } from './rules.js';
import type { World } from './world.js';

export const INTERACTION = { COMMAND: 2, BUTTON: 3, AUTOCOMPLETE: 4, MODAL: 5 };
const CALLBACKS: Json = { 4: 'reply', 5: 'defer', 8: 'autocomplete', 9: 'modal' };

/** An interaction's life: raised, acknowledged in time, then answered while its token lasts. */
export function createInteractions(
  world: World,
  gateway: Gateway,
  messages: Messages,
  { ackWindowMs, tokenLifeMs }: { ackWindowMs: number; tokenLifeMs: number },
) {
  const interactions = new Map<string, Json>();
  const responses: Json[] = [];

  function raise(type: number, data: Json, user: Json, channel: Json, message?: Json) {
    const id = world.newId();
    const token = randomBytes(24).toString('hex');
    const interaction = { id, token, type, channel, time: Date.now(), acked: false, responses: [] as Json[] };
    interactions.set(token, interaction);
    const member = { ...world.member(user), permissions: String(world.permissionsOf(user, channel)) };
    gateway.dispatch('INTERACTION_CREATE', {
      id,
      token,
      application_id: world.appId,
      version: 1,
      type,
      data,
      message,
      channel,
      channel_id: channel.id,
      ...(channel.guild_id ? { guild_id: channel.guild_id, member } : { user }),
      app_permissions: String(world.permissionsOf(world.users.bot, channel)),
      locale: 'en-US',
      entitlements: [],
      context: channel.guild_id ? 0 : 1,
      authorizing_integration_owners: { 0: channel.guild_id ?? '0' },
      attachment_size_limit: MAX_FILE,
    });
    return interaction;
  }

  function record(interaction: Json, kind: string, { body, files }: Omit<Request, 'query'>, message?: Json) {
    const flags = message?.flags ?? 0;
    const ids = { interactionId: interaction.id, messageId: message?.id };
    const entry = { ...body, ...ids, kind, flags, ephemeral: Boolean(flags & EPHEMERAL), files, time: Date.now() };
    interaction.responses.push(entry);
    responses.push(entry);
    interaction.loading = kind === 'defer';
    return message;
  }

  const createMessage = (interaction: Json, { body, files }: Omit<Request, 'query'>) =>
    messages.create(interaction.channel, world.users.bot, body, files, {
      type: interaction.type === INTERACTION.COMMAND ? 20 : 19,
      webhook_id: world.appId,
      application_id: world.appId,
    });

  function acknowledge({ body: { type, data = {} }, files }: Request, id: string, token: string) {
    const interaction = interactions.get(token);
    const kind = CALLBACKS[type] ?? invalid('type', 'Unknown callback type.');
    if (interaction?.acked) fail(400, 40060, 'Interaction has already been acknowledged.');
    if (interaction?.id !== id || Date.now() - interaction.time > ackWindowMs) fail(404, 10062, 'Unknown interaction');
    const modalOnModal = kind === 'modal' && interaction.type === INTERACTION.MODAL;
    if (modalOnModal || (kind === 'autocomplete') !== (interaction.type === INTERACTION.AUTOCOMPLETE)) {
      invalid('type', 'Not valid for this interaction.');
    }
    checkChoices(data.choices);
    if (kind === 'modal') checkModal(data);
    if (kind === 'reply') checkMessage(data, files);
    if (kind === 'reply' || kind === 'defer') interaction.original = createMessage(interaction, { body: data, files });
    interaction.acked = true;
    record(interaction, kind, { body: data, files }, interaction.original);
  }

  function live(token: string) {
    const interaction = interactions.get(token);
    if (!interaction?.acked) fail(404, 10015, 'Unknown Webhook');
    return Date.now() - interaction.time > tokenLifeMs ? fail(401, 50027, 'Invalid Webhook Token') : interaction;
  }

  function followUp(request: Request, token: string) {
    const interaction = live(token);
    checkMessage(request.body, request.files);
    // The first follow-up after a deferral edits the placeholder, and keeps its visibility.
    const message = interaction.loading
      ? messages.edit(interaction.original, request.body, request.files)
      : createMessage(interaction, request);
    return record(interaction, 'followup', request, message);
  }

  const routes: Routes = {
    'POST /interactions/:id/:token/callback': acknowledge,
    'PATCH /webhooks/:id/:token/messages/:m': (request, _id, token, m) => {
      const interaction = live(token);
      const message = messages.get(m === '@original' ? interaction.original : m);
      checkMessage(request.body, request.files);
      return record(interaction, 'edit', request, messages.edit(message, request.body, request.files));
    },
  };

  return { routes, raise, followUp, responses };
}

export type Interactions = ReturnType<typeof createInteractions>;
