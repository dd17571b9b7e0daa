import type { Style } from '../domain/cast.js';
import type { Move, Signals } from '../domain/signals.js';

const BRIEF_CHARACTERS = 32;
const DISCLOSURE_CHARACTERS = 120;

const WISH =
  "let['’]?s|(?:can|could|shall) (?:we|you)|help me|i want(?: to)?|i['’]?d like(?: to)?|give me|switch to|time for|please";

/** After a wish, or as an order that opens the message: "let's do a deep dive", "deep dive, please". */
function asksFor(style: string): RegExp {
  const wished = `\\b(?:${WISH}) (?:just |please )?(?:(?:do|take|have|try) )?(?:an? |some )?(?:${style})`;
  const ordered = `(?:^|[,.:] )(?:${style})(?: mode|,? please| with me)\\b`;
  return new RegExp(`${wished}|${ordered}`, 'i');
}

const STYLE_REQUESTS: [Style, RegExp][] = [
  ['brainstorm', asksFor('brainstorm(?:ing)?')],
  ['deep-dive', asksFor('deep[- ]dive|(?:go|dig|dive) deep(?:er)?')],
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
