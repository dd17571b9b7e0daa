import type { KnownBlock, ModalView, PlainTextElement } from '@slack/web-api';
import { z } from 'zod';
import type { Form } from '../../../src/domain/command.js';
import { clip } from '../../../src/text/format.js';
import type { Submission } from '../payloads.js';

export const MAX_INPUT_LENGTH = 3000;

/** What a button carries: a line to run, or the id of a form to open. Slack does not say which thread it is in. */
const ButtonValue = z.object({ line: z.string().optional(), form: z.string().optional(), root: z.string().optional() });
type ButtonValue = z.infer<typeof ButtonValue>;

/** What a modal carries, since its submission says nothing of where it was opened. */
const FormState = z.object({
  command: z.string(),
  args: z.record(z.string(), z.string()),
  channel: z.string(),
  root: z.string().optional(),
  responseUrl: z.string().optional(),
});
type FormState = z.infer<typeof FormState>;

export interface ButtonSpec extends ButtonValue {
  label: string;
  danger?: boolean;
}

function label(text: string, max: number): PlainTextElement {
  return { type: 'plain_text', text: clip(text, max) };
}

export function buttonRow(buttons: ButtonSpec[]): KnownBlock {
  return {
    type: 'actions',
    elements: buttons.map(({ label: text, danger, ...value }, index) => ({
      type: 'button',
      action_id: `coterie-${index}`,
      text: label(text, 75),
      value: JSON.stringify(value),
      style: danger ? 'danger' : undefined,
    })),
  };
}

export function readButton(value: string): ButtonValue {
  return ButtonValue.parse(JSON.parse(value));
}

export function toModal(form: Form, { channel, root, responseUrl }: Omit<FormState, 'command' | 'args'>): ModalView {
  const state: FormState = { command: form.command, args: form.args, channel, root, responseUrl };
  return {
    type: 'modal',
    title: label(form.title, 24),
    submit: label('Save', 24),
    private_metadata: JSON.stringify(state),
    blocks: form.fields.map((field) => ({
      type: 'input',
      block_id: field.name,
      label: label(field.label, 2000),
      optional: !field.required,
      element: {
        type: 'plain_text_input',
        action_id: 'input',
        multiline: field.long,
        initial_value: field.value || undefined,
      },
    })),
  };
}

/** The modal's state, with what was entered among its `args`. */
export function readModal({ private_metadata, state }: Submission['view']): FormState {
  const carried = FormState.parse(JSON.parse(private_metadata));
  const entered = Object.entries(state.values).map(([name, { input }]) => [name, input?.value ?? '']);
  return { ...carried, args: { ...carried.args, ...Object.fromEntries(entered) } };
}
