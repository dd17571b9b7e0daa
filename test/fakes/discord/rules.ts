/** What Discord refuses, with its status and error code. */

export type Json = Record<string, any>;

export interface Upload {
  name: string;
  text: string;
  size?: number;
  data?: Buffer;
}

export const MAX_FILE = 10 * 1024 * 1024;

export class ApiError extends Error {
  readonly body: Json;

  constructor(
    readonly status: number,
    code: number,
    message: string,
    errors?: Json,
  ) {
    super(message);
    this.body = { code, message, errors };
  }
}

export function fail(status: number, code: number, message: string, errors?: Json): never {
  throw new ApiError(status, code, message, errors);
}

export function invalid(field: string, message: string): never {
  fail(400, 50035, 'Invalid Form Body', { [field]: { _errors: [{ code: 'INVALID', message }] } });
}

export function checkLength(field: string, value: string | undefined, min: number, max: number) {
  const { length } = [...(value ?? '')];
  if (length < min || length > max) invalid(field, `Must be between ${min} and ${max} in length.`);
}

export function checkWebhookName(field: string, name: string) {
  checkLength(field, name?.trim(), 1, 80);
  if (/clyde|discord/i.test(name)) invalid(field, 'Cannot contain "clyde" or "discord".');
}

export function checkMessage(body: Json, files: Upload[], { editing = false } = {}) {
  checkLength('content', body.content, 0, 2000);
  if (body.components?.length > 5) invalid('components', 'At most 5 rows.');
  for (const { components } of body.components ?? []) {
    if (components.length < 1 || components.length > 5) invalid('components', 'Between 1 and 5 per row.');
    if (new Set(components.map((button) => button.custom_id)).size < components.length) {
      invalid('custom_id', 'Cannot be duplicated.');
    }
    for (const button of components) {
      checkLength('custom_id', button.custom_id, 1, 100);
      checkLength('label', button.label, 1, 80);
    }
  }
  const sizes = files.map((file) => file.size ?? 0);
  if (sizes.some((size) => size > MAX_FILE) || sizes.reduce((sum, size) => sum + size, 0) > 2.5 * MAX_FILE) {
    fail(413, 40005, 'Request entity too large');
  }
  const empty = !body.content?.trim() && !files.length && !body.components?.length;
  if (empty && !editing) fail(400, 50006, 'Cannot send an empty message');
}

export function checkModal(modal: Json) {
  checkLength('title', modal.title, 1, 45);
  checkLength('custom_id', modal.custom_id, 1, 100);
  if (!modal.components?.length || modal.components.length > 5) invalid('components', 'Between 1 and 5.');
  for (const input of modal.components.flatMap((row) => row.components)) {
    checkLength('label', input.label, 1, 45);
    if (input.value !== undefined) checkLength('value', input.value, 1, 4000);
  }
}

export function checkChoices(choices: Json[] = []) {
  if (choices.length > 25) invalid('choices', 'At most 25.');
  for (const choice of choices) {
    checkLength('name', choice.name, 1, 100);
    checkLength('value', String(choice.value), 0, 100);
  }
}

export function checkCommand({ name, description, options = [], choices, autocomplete }: Json) {
  if (!/^[-_'\p{L}\p{N}]{1,32}$/u.test(name) || name !== name.toLowerCase()) invalid('name', 'Name is invalid.');
  checkLength('description', description, 1, 100);
  checkChoices(choices);
  if (autocomplete && choices?.length) invalid('autocomplete', 'Cannot be combined with choices.');
  if (options.length > 25) invalid('options', 'At most 25.');
  if (options.some((option, index) => index > 0 && option.required && !options[index - 1].required)) {
    invalid('options', 'Required options must come first.');
  }
  options.forEach(checkCommand);
}
