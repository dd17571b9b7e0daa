import { type Fault, faultsOf, knownTo } from '../../../cast/playbooks.js';
import type { Core } from '../../../core/core.js';
import { type Cast, type PlaybookStep, Script, TONES } from '../../../domain/cast.js';
import { UsageError } from '../../../domain/errors.js';
import { suggest } from '../../../domain/fields.js';
import { LIMITS } from '../../../domain/limits.js';
import { oneLine, toId } from '../../../domain/names.js';
import type { Person } from '../../../domain/place.js';

// Reads and checks what admins type, for the chat commands, the command line and the dashboard alike.

/** The space and cast whose playbooks, archetypes and insights are read. */
export interface KnowledgeScope {
  core: Pick<Core, 'store' | 'clock'>;
  space: string;
  cast: Cast;
}

/** The caller has checked that `by` is an admin of the space. */
export interface EditScope extends KnowledgeScope {
  by: Person;
}

const MOST_OFFERED = 25;
const LONGEST_QUOTED = 64;

/** The row with this key or, if only one has it, this name. */
export function requireByKey<Row extends { key: string; name?: string }>(
  kind: string,
  rows: Row[],
  typed: string,
): Row {
  const sought = toId(typed);
  const named = rows.filter(({ name }) => name !== undefined && toId(name) === sought);
  const found = rows.find(({ key }) => toId(key) === sought) ?? (named.length === 1 ? named[0] : undefined);
  if (found) return found;
  const keys = (named.length > 1 ? named : rows).slice(0, MOST_OFFERED).map(({ key }) => key);
  const quoted = oneLine(typed).slice(0, LONGEST_QUOTED);
  const cause = named.length > 1 ? `More than one ${kind} is called` : `There is no ${kind}`;
  throw new UsageError(
    `${cause} "${quoted}". ${keys.length > 0 ? suggest(toId(quoted), keys) : 'There are none yet.'}`,
  );
}

/** One line of at most `longest` characters. */
export function requireLine(what: string, typed: string, longest: number): string {
  const line = oneLine(typed);
  if (line === '' || line.length > longest) throw new UsageError(`${what} must have 1 to ${longest} characters.`);
  return line;
}

/** A script, which is a playbook's name, audience and steps, goes into prompts and has to fit a platform's form. */
export const SCRIPT_LIMITS = { key: 64, name: 80, steps: 50, avoid: 12, avoidCharacters: 300, cues: 200 } as const;

/** Every turn is matched against all that a space has, so what admins may add is bounded. */
const MOST_WRITTEN = 200;

/** A `UsageError` if there is no room for those of `keys` that are new. */
export function checkCapacity(kind: string, rows: readonly { key: string; origin: string }[], keys: string[]): void {
  const existing = new Set(rows.map(({ key }) => key));
  const added = keys.filter((key) => !existing.has(key)).length;
  const total = rows.filter(({ origin }) => origin === 'admin').length + added;
  if (added === 0 || total <= MOST_WRITTEN) return;
  throw new UsageError(
    `Admins may write at most ${MOST_WRITTEN} ${kind} in a space, and this would make ${total}. Add fewer, or rewrite those that are there.`,
  );
}

/** Paths are those of the YAML file. */
export function* limitsExceeded({ name, steps, avoid }: Script): Generator<Fault> {
  if (name === '' || name.length > SCRIPT_LIMITS.name) {
    yield { path: ['name'], text: `a name must have 1 to ${SCRIPT_LIMITS.name} characters.` };
  }
  if (steps.length > SCRIPT_LIMITS.steps)
    yield { path: ['steps'], text: `a playbook may have at most ${SCRIPT_LIMITS.steps} steps.` };
  const crowded = steps.findIndex(({ roles }) => roles.length > LIMITS.speakers);
  if (crowded >= 0) yield { path: ['steps', crowded], text: `a step may have at most ${LIMITS.speakers} roles.` };
  if (avoid.length > SCRIPT_LIMITS.avoid || avoid.some((line) => line.length > SCRIPT_LIMITS.avoidCharacters)) {
    const text = `"avoid" may list at most ${SCRIPT_LIMITS.avoid} things, of up to ${SCRIPT_LIMITS.avoidCharacters} characters each.`;
    yield { path: ['avoid'], text };
  }
}

/** The script as it will be saved, or a `UsageError` if it names what the cast or the space does not have. */
export function checkScript(given: Script, cast: Cast, archetypes: string[]): Script {
  const script = { ...given, name: oneLine(given.name), avoid: given.avoid.map(oneLine).filter(Boolean) };
  const [excess] = limitsExceeded(script);
  const [fault] = excess
    ? [excess]
    : faultsOf({ ...script, 'avoid-roles': script.avoidRoles }, knownTo(cast, archetypes));
  if (!fault) return Script.parse(script);
  const [field, index] = fault.path;
  const where = field === 'steps' && typeof index === 'number' ? `In step ${index + 1}` : 'Not saved';
  throw new UsageError(`${where}: ${fault.text}`);
}

/** `coach + pragmatist (gentle)` */
export function describeStep({ roles, tone }: PlaybookStep): string {
  return `${roles.join(' + ')} (${tone})`;
}

/** Each run of equal items, with the positions of its first and last, counted from 1. */
export function runsOf(items: readonly string[]): { item: string; first: number; last: number }[] {
  const starts = [...items.entries()].filter(([index, item]) => item !== items[index - 1]);
  return starts.map(([index, item], run) => ({ item, first: index + 1, last: starts[run + 1]?.[0] ?? items.length }));
}

/** `coach ×3`, `guru` */
export function collapseRepeats(items: readonly string[]): string[] {
  return runsOf(items).map(({ item, first, last }) => (last > first ? `${item} ×${last - first + 1}` : item));
}

/** Reads what `describeStep` writes, with a comma, an arrow or a new line between steps. The tone may be left out. */
export function readSteps(typed: string): PlaybookStep[] {
  return typed
    .split(/[\n,;>→]|\bthen\b/i)
    .map((step) => step.replace(/^\s*\d+[.)]/, ''))
    .filter((step) => toId(step) !== '')
    .map((step) => {
      const roles = step.split(/[+&]|\band\b/i).map(toId);
      const last = roles.pop() ?? '';
      const tone = TONES.find((candidate) => last.endsWith(`-${candidate}`));
      return { roles: [...roles, tone ? last.slice(0, -tone.length - 1) : last], tone: tone ?? 'balanced' };
    });
}
