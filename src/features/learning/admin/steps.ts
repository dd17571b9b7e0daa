import type { PlaybookStep } from '../../../domain/cast.js';
import { TONES } from '../../../domain/cast.js';
import { toId } from '../../../domain/names.js';

/** `coach + pragmatist (gentle)` */
export function describeStep({ roles, tone }: PlaybookStep): string {
  return `${roles.join(' + ')} (${tone})`;
}

/** Each stretch of equal items, with the places of its first and last, counted from 1. */
export function runsOf(items: readonly string[]): { item: string; first: number; last: number }[] {
  const starts = [...items.entries()].filter(([index, item]) => item !== items[index - 1]);
  return starts.map(([index, item], run) => ({ item, first: index + 1, last: starts[run + 1]?.[0] ?? items.length }));
}

/** `coach ×3`, `guru` */
export function inShort(items: readonly string[]): string[] {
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
