import type { StoredCard } from '../domain/card.js';
import type { PersonaEdit } from '../domain/space.js';
import type { Store } from '../store/store.js';

/** The cards that these edits were imported from. */
export async function loadCards(store: Store, edits: readonly PersonaEdit[]): Promise<StoredCard[]> {
  const ids = edits.flatMap(({ card }) => card ?? []);
  return ids.length === 0 ? [] : store.cards.find({ id: { in: ids } });
}
