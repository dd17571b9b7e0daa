import { withoutNames } from '../cast/subjects.js';
import type { Cast, Style } from '../domain/cast.js';
import type { Move, Signals } from '../domain/decision.js';

const BRIEF_CHARACTERS = 32;
const DISCLOSURE_CHARACTERS = 120;

const WISH =
  "let['’]?s|(?:can|could|shall) (?:we|you)|help me|i (?:want|need)(?: to)?|i['’]?d like(?: to)?|give me|switch to|time for|please";

/** After a wish, or as an order that opens the message: "let's do a deep dive", "deep dive, please". */
function asksFor(style: string): RegExp {
  const wished = `\\b(?:${WISH}) (?:just |please )?(?:(?:do|take|have|try) )?(?:an? |some )?(?:${style})`;
  const ordered = `(?:^|[,.:] )(?:${style})(?: mode|,? please| with me| some| on| into| a few)\\b`;
  return new RegExp(`${wished}|${ordered}`, 'i');
}

const STYLE_REQUESTS: [Style, RegExp][] = [
  ['brainstorm', asksFor('brainstorm(?:ing)?|spitball|(?:throw|bounce) (?:some )?ideas')],
  ['brainstorm', /\bthrow (?:some |a few )?ideas at me\b/i],
  ['deep-dive', asksFor('deep[- ]dive|(?:go|dig|dive) deep(?:er)?|dig into (?:this|it|that)')],
  [
    'guided-discovery',
    /\b(guided[- ]discovery|socratic (method|mode|style)|(guide|lead) me (there |through (it|this) )?(with|by asking) questions|just ask me questions|ask me questions (instead|until|to help)|help me (figure|work) (it|this) out (for |by )?myself)/i,
  ],
];

const WITHDRAWAL =
  /^(oh,? |wait,? |actually,? )?(never ?mind|nvm|scratch that|(forget|ignore|disregard) (it|that|me))\b/i;
const SETTLED =
  /^[\s,.!]*((i )?(got|found|figured|fixed|solved|sorted|worked) it( out)?|sorry|thanks|all good)?[\s.!]*$/i;
const CORRECTION =
  /^(\*[^*\s][^*]*$|(no,? |oh,? |sorry,? )?(wait\b|i meant\b|correction\b)|actually,? (no|wait|make)\b)/i;

const PLEASANTRIES =
  /^(?:(?:hi+|hey+|hello|hiya|yo|(?:good )?(?:morning|evening|night)|gm|gn|thanks?(?: you)?|thx|ty|cheers|bye|goodbye|see (?:you|ya))(?: (?:all|everyone|again|a lot|so much|later|there))?\P{L}*){1,3}$/iu;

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

/** A greeting, thanks or a goodbye, and nothing more. */
export function isPleasantry(text: string, cast: Cast): boolean {
  return text.length <= 2 * BRIEF_CHARACTERS && PLEASANTRIES.test(withoutNames(text, cast).trim());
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
