import { ButtonStyle, ComponentType, TextInputStyle } from 'discord.js';
import { z } from 'zod';
import type { Answer, Form } from '../../../src/domain/command.js';
import { clip } from '../../../src/text/format.js';

// Buttons and forms carry all they need in their ids, so they outlive a restart and work on any shard.

const MAX_LABEL = 80;
const MAX_TITLE = 45;
const MAX_INPUT = 4000;
const BUTTONS_IN_A_ROW = 5;
const OPENS_FORM = 'form';

/** What pressing a button does. */
export type Press = { line: string } | { heldForm: string };

function button(label: string, id: string, style: ButtonStyle): object {
  return { type: ComponentType.Button, label: clip(label, MAX_LABEL), custom_id: id, style };
}

function row(components: object[]): object {
  return { type: ComponentType.ActionRow, components };
}

/** An answer's buttons and, if it has a form, one that opens the form held under `formKey`. */
export function buttonRows({ buttons = [], form }: Answer, formKey: string): object[] {
  // The number keeps two buttons with the same line apart, as Discord demands.
  const own = buttons
    .slice(0, BUTTONS_IN_A_ROW)
    .map(({ label, line, danger }, index) =>
      button(label, `${index}:${line}`, danger ? ButtonStyle.Danger : ButtonStyle.Secondary),
    );
  const opener = form ? [button(form.title, `${OPENS_FORM}:${formKey}`, ButtonStyle.Primary)] : [];
  return [opener, own].filter((buttons) => buttons.length > 0).map(row);
}

export function pressOf(customId: string): Press {
  const rest = customId.slice(customId.indexOf(':') + 1);
  return customId.startsWith(`${OPENS_FORM}:`) ? { heldForm: rest } : { line: rest };
}

export function modalOf({ title, command, args, fields }: Form): object {
  const inputs = fields.map(({ name, label, value, long, required }) => ({
    type: ComponentType.TextInput,
    custom_id: name,
    label: clip(label, MAX_TITLE),
    style: long ? TextInputStyle.Paragraph : TextInputStyle.Short,
    value: value || undefined,
    required: required ?? false,
    max_length: MAX_INPUT,
  }));
  return {
    title: clip(title, MAX_TITLE),
    custom_id: JSON.stringify([command, args]),
    components: inputs.map((input) => row([input])),
  };
}

const Input = z.object({ custom_id: z.string(), value: z.string() });
const Submission = z.object({
  custom_id: z
    .string()
    .transform((id) => JSON.parse(id))
    .pipe(z.tuple([z.string(), z.record(z.string(), z.string())])),
  components: z.array(z.object({ components: z.array(Input) })),
});

/** The command that a submitted form runs. */
export function submissionOf(data: unknown): { name: string; args: Record<string, string> } {
  const { custom_id: id, components: rows } = Submission.parse(data);
  const [name, args] = id;
  const fields = rows.flatMap(({ components }) => components.map((input) => [input.custom_id, input.value]));
  return { name, args: { ...args, ...Object.fromEntries(fields) } };
}
