import type { Style } from '../domain/cast.js';
import type { Move, Signals } from '../domain/signals.js';

const BRIEF_CHARACTERS = 32;
const DISCLOSURE_CHARACTERS = 120;

const STYLE_REQUESTS: [Style, RegExp][] = [
  ['brainstorm', /\b(let['’]?s|can we|could we|help me|i want to|i['’]?d like to) (do a |just )?brainstorm/i],
  [
    'deep-dive',
    /\b(let['’]?s|can we|could we|i want( to)?|i['’]?d like( to)?) ((do |take )?a )?(deep[- ]dive|(go|dig|dive) deep)/i,
  ],
  [
    'guided-discovery',
    /\b(guided[- ]discovery|(guide|lead) me (there )?(with|by asking) questions|ask me questions (instead|until|to help))/i,
  ],
];

const WITHDRAWAL =
  /^(oh,? |wait,? |actually,? )?(never ?mind|nvm|scratch that|(forget|ignore|disregard) (it|that|me))\b/i;
const SETTLED =
  /^[\s,.!]*((i )?(got|found|figured|fixed|solved|sorted|worked) it( out)?|sorry|thanks|all good)?[\s.!]*$/i;
const CORRECTION =
  /^(\*[^*\s][^*]*$|(no,? |oh,? |sorry,? )?(wait\b|i meant\b|correction\b)|actually,? (no|wait|make)\b)/i;

export function moveOf(signals: Signals): Move {
  if (signals.confusion) return 'confusion';
  if (signals.commitment) return 'commitment';
  if (signals.pushback) return 'pushback';
  return signals.question || signals.seeksAdvice ? 'question' : 'story';
}

/** Too short to open a subject of its own: "why?", "go on". */
export function isBrief(text: string): boolean {
  return text.trim().length <= BRIEF_CHARACTERS;
}

export function isDisclosure(text: string, signals: Signals): boolean {
  return signals.distress || (moveOf(signals) === 'story' && text.length >= DISCLOSURE_CHARACTERS);
}

export function requestedStyle(text: string): Style | undefined {
  return STYLE_REQUESTS.find(([, pattern]) => pattern.test(text))?.[0];
}

/** "Never mind", and nothing new after it. */
export function withdraws(text: string): boolean {
  const trimmed = text.trim();
  return (
    trimmed.length <= 2 * BRIEF_CHARACTERS && WITHDRAWAL.test(trimmed) && SETTLED.test(trimmed.replace(WITHDRAWAL, ''))
  );
}

/** Takes back or corrects what its writer has just said. */
export function revises(text: string): boolean {
  const trimmed = text.trim();
  return WITHDRAWAL.test(trimmed) || CORRECTION.test(trimmed);
}
