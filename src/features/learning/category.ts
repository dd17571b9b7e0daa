import type { Cast } from '../../domain/cast.js';
import type { ConversationState } from '../../domain/conversation.js';

/** A conversation that has shown no subject counts under the cast's last category, which is its general one. */
export function categoryOf({ categories }: Cast, { category }: ConversationState): string {
  return category ?? (categories.at(-1) ?? categories[0]).id;
}
