import type { Suggestion } from '../../src/domain/command.js';
import type { EditScope } from '../../src/features/learning/admin/input.js';
import { plain } from '../../src/text/format.js';
import type { Context, Option } from './command.js';
import { bullets, paragraphs } from './wording.js';

const MOST_LISTED = 30;
const LONGEST_LABEL = 100;

export function editingOf({ core, space, cast, actor }: Context): EditScope {
  return { core, space: space.id, cast, by: { id: actor.id, name: actor.name } };
}

/** Offers the ids of what a space knows. */
export function offering(rows: (scope: EditScope) => Promise<{ id: string; name: string }[]>): Option['suggest'] {
  return async (_, context): Promise<Suggestion[]> =>
    (await rows(editingOf(context))).map(({ id, name }) => ({
      label: `${id}: ${name}`.slice(0, LONGEST_LABEL),
      value: id,
    }));
}

/** A chat is no place for hundreds of lines. */
export function listing(rows: readonly { id: string; text: string }[]): string {
  const left = rows.length - MOST_LISTED;
  return paragraphs(
    bullets(rows.slice(0, MOST_LISTED).map(({ id, text }) => `\`${id}\` ${plain(text)}`)),
    left > 0 && `There are ${left} more in the dashboard.`,
  );
}

export function whileLearningIsOff({ core }: Context): string | false {
  return !core.policy.learning && 'Whoever runs this Coterie has switched learning off, so nothing new is learned.';
}
