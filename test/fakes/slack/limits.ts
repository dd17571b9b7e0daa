import { fail, type Json } from './workspace.js';

const within = (text: string | undefined, max: number): boolean => Boolean(text) && text!.length <= max;

function isValid(block: Json): boolean {
  if (block.type === 'section') return within(block.text?.text, 3000);
  if (block.type === 'rich_text')
    return block.elements.every((part: Json) => part.elements.every(({ text }: Json) => text));
  if (block.type === 'input') {
    const value = block.element.initial_value;
    return within(block.label.text, 2000) && (value === undefined || within(value, 3000));
  }
  const buttons: Json[] = block.elements;
  const distinct = new Set(buttons.map((button) => button.action_id)).size === buttons.length;
  return (
    distinct && buttons.length > 0 && buttons.every(({ text, value }) => within(text.text, 75) && within(value, 2000))
  );
}

export function checkMessage({ text, blocks = [] }: Json): void {
  if (!text && blocks.length === 0) fail('no_text');
  if (blocks.length > 50 || !blocks.every(isValid)) fail('invalid_blocks');
}

export function checkView({ title, blocks, private_metadata = '' }: Json): void {
  if (!within(title.text, 24) || private_metadata.length > 3000 || !blocks.every(isValid)) fail('invalid_arguments');
}
