// Compares and merges playbooks' scripts. It reads no store.

import type { PlaybookStep, Script } from '../../domain/cast.js';

export const SCRIPT_FIELDS = ['name', 'archetype', 'category', 'stage', 'steps', 'avoidRoles', 'avoid'] as const;
export type ScriptField = (typeof SCRIPT_FIELDS)[number];

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function sameScript(a: Script, b: Script): boolean {
  return SCRIPT_FIELDS.every((field) => same(a[field], b[field]));
}

/** Whether two scripts do the same for the same people, whatever they are called. */
export function actsAlike(a: Script, b: Script): boolean {
  return sameScript(a, { ...b, name: a.name });
}

/** Replaces the steps from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  steps: PlaybookStep[];
}

/** The fewer of two accounts: steps changed in place with any added or dropped at the end, or one run replaced. */
function editsOf(base: readonly PlaybookStep[], edited: readonly PlaybookStep[]): Edit[] {
  const shared = Math.min(base.length, edited.length);
  const inPlace = edited
    .slice(0, shared)
    .flatMap((step, at): Edit[] => (same(step, base[at]) ? [] : [{ start: at, end: at + 1, steps: [step] }]));
  if (base.length === edited.length) return inPlace;

  const start = inPlace[0]?.start ?? shared;
  let kept = 0;
  while (start + kept < shared && same(base.at(-1 - kept), edited.at(-1 - kept))) kept++;
  if (shared - start - kept < inPlace.length)
    return [{ start, end: base.length - kept, steps: edited.slice(start, edited.length - kept) }];
  return [...inPlace, { start: shared, end: base.length, steps: edited.slice(shared) }];
}

function collide(a: Edit, b: Edit): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
}

/** Where both changed the same steps, `mine` is kept. */
function mergeSteps(base: Script, mine: Script, theirs: Script): { steps: PlaybookStep[]; clashes: boolean } {
  const own = editsOf(base.steps, mine.steps);
  const others = editsOf(base.steps, theirs.steps).filter((edit) => !own.some((one) => same(one, edit)));
  const apart = others.filter((edit) => !own.some((one) => collide(one, edit)));
  const steps = [...own, ...apart]
    .sort((a, b) => b.start - a.start || b.end - a.end)
    .reduce((all, edit) => all.toSpliced(edit.start, edit.end - edit.start, ...edit.steps), base.steps);
  return steps.length > 0 ? { steps, clashes: apart.length < others.length } : { steps: mine.steps, clashes: true };
}

export interface Merged {
  /** Both sides' edits, with `mine` where they clash. */
  script: Script;
  clashes: ScriptField[];
}

/** Merges two edits of `base`, field by field and step by step. */
export function mergeScripts(base: Script, mine: Script, theirs: Script): Merged {
  const isEdited = (script: Script, field: ScriptField): boolean => !same(script[field], base[field]);
  const fields = SCRIPT_FIELDS.map((field) => [field, (isEdited(mine, field) ? mine : theirs)[field]]);
  const { steps, clashes: stepsClash } = mergeSteps(base, mine, theirs);
  const clashes = SCRIPT_FIELDS.filter((field) =>
    field === 'steps'
      ? stepsClash
      : isEdited(mine, field) && isEdited(theirs, field) && !same(mine[field], theirs[field]),
  );
  return { script: { ...(Object.fromEntries(fields) as Script), steps }, clashes };
}
