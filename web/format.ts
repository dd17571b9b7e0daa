import type { Estimate } from '../src/features/learning/admin/stats.js';

const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const MOMENT = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
const TIME = new Intl.DateTimeFormat('en', { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export function number(value: number): string {
  return NUMBER.format(value);
}

export function counted(count: number, thing: string, things = `${thing}s`): string {
  return `${number(count)} ${count === 1 ? thing : things}`;
}

export function percent(share: number | null): string {
  return share === null ? '–' : `${Math.round(100 * share)}%`;
}

export function moment(at: number): string {
  return MOMENT.format(at);
}

export function time(at: number): string {
  return TIME.format(at);
}

/** `2026-03-02` is "Mar 2". */
export function shortDay(day: string): string {
  return DAY.format(new Date(day));
}

export function sentence(phrase: string): string {
  return phrase.replace(/^./, (first) => first.toUpperCase());
}

/** `deep-dive` is "Deep dive". */
export function titled(id: string): string {
  return sentence(id.replaceAll('-', ' '));
}

export function signed(value: number): string {
  return `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(1)}`;
}

/** `7.2 (6.8 to 7.6)` */
export function estimated(estimate: Estimate | null | undefined, show = (value: number) => value.toFixed(1)): string {
  return estimate ? `${show(estimate.mean)} (${show(estimate.low)} to ${show(estimate.high)})` : '–';
}
