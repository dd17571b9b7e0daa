import {
  type APIInteraction,
  RESTJSONErrorCodes as Code,
  InteractionResponseType,
  MessageFlags,
  type RawFile,
  Routes,
} from 'discord.js';
import type { Answer, Form, Suggestion, TextFile } from '../../../src/domain/command.js';
import { clip } from '../../../src/text/format.js';
import { splitMessage } from '../../../src/text/split.js';
import { type Caller, retried } from '../api.js';
import { refusedWith } from '../errors.js';
import { MAX_CONTENT, NO_PINGS } from '../out/content.js';
import { buttonRows, modalOf } from './components.js';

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

export function responderFor(caller: Caller, { id, token, application_id }: APIInteraction): Responder {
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
