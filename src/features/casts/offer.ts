import type { Core } from '../../core/core.js';
import type { Stage } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import type { PersonaDraft } from '../../domain/own-cast.js';
import type { CastKey } from '../../store/casts.js';

// An admin's text cannot grant what the operator has not offered.

function onOffer(names: readonly string[]): string {
  return `Whoever runs this Coterie offers ${names.length > 0 ? names.join(', ') : 'no other'}.`;
}

interface Asked {
  personas: (Partial<PersonaDraft> & Pick<PersonaDraft, 'id' | 'name'>)[];
  stages?: Pick<Stage, 'id' | 'tools'>[];
}

/** The draft without what is not on offer, and a note of each such thing. */
export function withinOffer<Draft extends Asked>(
  core: Core,
  key: CastKey,
  draft: Draft,
): { draft: Draft; notes: string[] } {
  const notes: string[] = [];
  const offered = core.tools.namesIn(key.space);
  function withTools<Holder extends { tools?: string[] }>(holder: Holder, name: string): Holder {
    const missing = holder.tools?.filter((tool) => !offered.includes(tool)) ?? [];
    if (missing.length === 0) return holder;
    notes.push(`There is no tool "${missing.join('", "').slice(0, 80)}" for ${name}. ${onOffer(offered)}`);
    return { ...holder, tools: holder.tools?.filter((tool) => offered.includes(tool)) };
  }
  const personas = draft.personas.map((given) => {
    const persona = withTools(given, given.name);
    const { id, name, model } = persona;
    const models = core.casts.modelsFor(key.cast, id);
    if (!model || models.includes(model)) return persona;
    notes.push(`${name} cannot have the model "${model.slice(0, 80)}". ${onOffer(models)}`);
    return { ...persona, model: null };
  });
  const stages = draft.stages?.map((stage) => withTools(stage, `the stage ${stage.id}`));
  return { draft: { ...draft, personas, stages }, notes };
}

export function requireOffered(core: Core, key: CastKey, draft: Asked): void {
  const { notes } = withinOffer(core, key, draft);
  if (notes.length > 0) throw new UsageError(notes.join('\n'));
}
