import { isDeepStrictEqual } from 'node:util';
import { type Fault, faultsOf, knownTo } from '../../../cast/playbooks.js';
import type { Cast } from '../../../domain/cast.js';
import { Script } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { LIMITS } from '../../../domain/limits.js';
import { oneLine } from '../../../domain/names.js';

/** A script goes into prompts, and has to fit a form. */
export const MOST = { key: 64, name: 80, steps: 50, avoid: 12, avoidCharacters: 300, cues: 200 } as const;

/** Every turn is matched against all that a space has, so what admins may add is bounded. */
const MOST_WRITTEN = 200;

/** A `UsageError` if there is no room for those of `keys` that are new. */
export function checkRoom(kind: string, rows: readonly { key: string; origin: string }[], keys: string[]): void {
  const existing = new Set(rows.map(({ key }) => key));
  const added = keys.filter((key) => !existing.has(key)).length;
  const total = rows.filter(({ origin }) => origin === 'admin').length + added;
  if (added === 0 || total <= MOST_WRITTEN) return;
  throw new UsageError(
    `Admins may write at most ${MOST_WRITTEN} ${kind} in a space, and this would make ${total}. Add fewer, or rewrite those that are there.`,
  );
}

export function sameScript(a: Script, b: Script): boolean {
  return isDeepStrictEqual(Script.parse(a), Script.parse(b));
}

/** Paths are those of the YAML file. */
export function* excesses({ name, steps, avoid }: Script): Generator<Fault> {
  if (name === '' || name.length > MOST.name) {
    yield { path: ['name'], text: `a name must have 1 to ${MOST.name} characters.` };
  }
  if (steps.length > MOST.steps) yield { path: ['steps'], text: `a playbook may have at most ${MOST.steps} steps.` };
  const crowded = steps.findIndex(({ roles }) => roles.length > LIMITS.speakers);
  if (crowded >= 0) yield { path: ['steps', crowded], text: `a step may have at most ${LIMITS.speakers} roles.` };
  if (avoid.length > MOST.avoid || avoid.some((line) => line.length > MOST.avoidCharacters)) {
    const text = `"avoid" may list at most ${MOST.avoid} things, of up to ${MOST.avoidCharacters} characters each.`;
    yield { path: ['avoid'], text };
  }
}

/** The script as it will be saved, or a `UsageError` if it names what the cast or the space does not have. */
export function checkScript(given: Script, cast: Cast, archetypes: string[]): Script {
  const script = { ...given, name: oneLine(given.name), avoid: given.avoid.map(oneLine).filter(Boolean) };
  const [excess] = excesses(script);
  const [fault] = excess
    ? [excess]
    : faultsOf({ ...script, 'avoid-roles': script.avoidRoles }, knownTo(cast, archetypes));
  if (!fault) return Script.parse(script);
  const [field, index] = fault.path;
  const where = field === 'steps' && typeof index === 'number' ? `In step ${index + 1}` : 'Not saved';
  throw new UsageError(`${where}: ${fault.text}`);
}
