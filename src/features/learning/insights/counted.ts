import { best, groupBy, sum } from '../numbers.js';
import type { Abstract } from './abstract.js';
import type { Lesson } from './lesson.js';

/** One conversation proves nothing: from here, it takes four more that agree for an insight to be used. */
const CONFIDENCE = 0.55;
const WORTH = { good: 1, neutral: 0, bad: -1 };

type Finding = Pick<Lesson, 'type' | 'subject' | 'personal'> & Partial<Lesson> & { when: string };

/** The role whose turns did most to make it go as it did. */
function decisiveRole({ turns, wentWell }: Abstract): Finding[] {
  const led = [...groupBy(turns, ({ roles }) => roles[0])];
  const sign = wentWell ? 1 : -1;
  const [role] = best(led, ([, own]) => sum(own.map(({ verdict }) => 1 + sign * WORTH[verdict]))) ?? [];
  return role ? [{ type: 'persona', subject: `role:${role}`, role, personal: true, when: `the ${role} leads` }] : [];
}

function opening({ turns }: Abstract): Finding[] {
  const [first, next] = new Set(turns.map(({ roles }) => roles[0]));
  const when = next ? `the ${first} opens and the ${next} follows` : `the ${first} leads every turn`;
  return first ? [{ type: 'pattern', subject: `opening:${first}:${next}`, personal: false, when }] : [];
}

function usualTone({ turns, archetype }: Abstract): Finding[] {
  const [tone] = best([...groupBy(turns, (turn) => turn.tone)], ([, own]) => own.length) ?? [];
  const type = archetype ? 'archetype' : 'pattern';
  return tone ? [{ type, subject: `tone:${tone}`, personal: true, when: `the tone is mostly ${tone}` }] : [];
}

function lastMove({ turns }: Abstract): Finding[] {
  const to = turns.at(-1)?.stage;
  const from = turns.findLast(({ stage }) => stage !== to)?.stage;
  const when = from ? `they move from ${from} to ${to}` : `they stay in ${to}`;
  return to ? [{ type: 'transition', subject: `stage:${from}:${to}`, stage: from ?? to, personal: false, when }] : [];
}

/** What can be said without a model: how it went, and what was done. Later conversations bear each out, or do not. */
export function countedLessons(abstract: Abstract): Lesson[] {
  const { wentWell, archetype } = abstract;
  return [decisiveRole, opening, usualTone, lastMove]
    .flatMap((find) => find(abstract))
    .map(({ when, type, role = null, stage = null, subject, personal }) => {
      const whose = personal && archetype ? ' with this kind of person' : '';
      const text = `Conversations${whose} tend to go ${wentWell ? 'well' : 'badly'} when ${when}.`;
      const claim = { type: wentWell ? type : 'mistake', text, role, stage, subject, personal };
      return { ...claim, source: 'statistics', confidence: CONFIDENCE };
    });
}
