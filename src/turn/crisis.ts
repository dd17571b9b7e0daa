// What Coterie itself says to someone who may be in danger, in the language of their message.

import type { PlannedTurn } from '../core/turn.js';
import type { Translate } from '../text/messages.js';
import { supportedLanguage, translated, translator } from '../text/messages.js';

const READ_CHARACTERS = 1000;

export interface CrisisTexts {
  /** Follows a reply that the model wrote. */
  resources: string;
  /** Stands in for one. */
  prepared: string;
  quietLine: string;
}

/** The detector is loaded only here, where the router has not said and the message is not plainly English. */
async function languageOfMessage({ said, turn: { decision } }: PlannedTurn): Promise<string | undefined> {
  if (decision.language) return decision.language;
  if (!decision.signals.unreadable) return 'en';
  const { eld } = await import('eld/extrasmall');
  const found = eld.detect(said.text.slice(0, READ_CHARACTERS));
  return found.isReliable() ? found.language : undefined;
}

/** A language without a file gets the space's. What an admin or a cast's author wrote stays as it is. */
export async function crisisTexts(context: PlannedTurn): Promise<CrisisTexts> {
  const { cast, space } = context;
  const language = supportedLanguage(await languageOfMessage(context));
  const t: Translate = language ? translator(language) : context.t;
  const resources = space.resources ?? translated(t, cast.crisis.resources);
  return {
    resources,
    prepared: `${translated(t, cast.crisis.reply)}\n\n${resources}\n\n_${t('crisis.prepared')}_`,
    quietLine: `_${t('crisis.quietLine')}_`,
  };
}
