import type { Core } from '../../core/core.js';
import { UsageError } from '../../domain/errors.js';
import type { PersonaDraft } from '../../domain/own-cast.js';
import type { CastKey } from '../../store/casts.js';

// An admin's text cannot grant what the operator has not offered.

function onOffer(names: readonly string[]): string {
  return `Whoever runs this Coterie offers ${names.length > 0 ? names.join(', ') : 'no other'}.`;
}

type Asked = { personas: (Partial<PersonaDraft> & Pick<PersonaDraft, 'id' | 'name'>)[] };

/** The draft without what is not on offer, and a note of each such thing. */
export function withinOffer<Draft extends Asked>(
  core: Core,
  key: CastKey,
  draft: Draft,
): { draft: Draft; notes: string[] } {
  const notes: string[] = [];
  const personas = draft.personas.map((persona) => {
    const { id, name, model } = persona;
    const models = core.casts.modelsFor(key.cast, id);
    if (!model || models.includes(model)) return persona;
    notes.push(`${name} cannot have the model "${model.slice(0, 80)}". ${onOffer(models)}`);
    return { ...persona, model: null };
  });
  return { draft: { ...draft, personas }, notes };
}

export function requireOffered(core: Core, key: CastKey, draft: Asked): void {
  const { notes } = withinOffer(core, key, draft);
  if (notes.length > 0) throw new UsageError(notes.join('\n'));
}
