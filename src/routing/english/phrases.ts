import { withoutNames } from '../../cast/names.js';
import type { Cast, Style } from '../../domain/cast.js';
import { namesOf } from '../../domain/names.js';

/** A longer message says more than a greeting or "never mind". */
const LONGEST_PHRASE = 64;

const WISH =
  "let['’]?s|(?:can|could|shall) (?:we|you)|help me|i (?:want|need)(?: to)?|i['’]?d like(?: to)?|give me|switch to|time for|please";

/** Matches a style after a wish, or as an order: "let's do a deep dive", "deep dive, please". */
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

/** A greeting, thanks or a goodbye, and nothing more. */
export function isPleasantry(text: string, cast: Cast): boolean {
  return text.length <= LONGEST_PHRASE && PLEASANTRIES.test(withoutNames(text, cast).trim());
}

export function requestedStyle(text: string): Style | undefined {
  return STYLE_REQUESTS.find(([, pattern]) => pattern.test(text))?.[0];
}

/** "Never mind", and nothing new after it. */
export function withdraws(text: string): boolean {
  const trimmed = text.trim();
  return trimmed.length <= LONGEST_PHRASE && WITHDRAWAL.test(trimmed) && SETTLED.test(trimmed.replace(WITHDRAWAL, ''));
}

/** Takes back or corrects what its writer has just said. */
export function revises(text: string): boolean {
  const trimmed = text.trim();
  return WITHDRAWAL.test(trimmed) || CORRECTION.test(trimmed);
}

// What follows is only ever a guess, for the router to confirm.

const DEBATE =
  /\b(?:debate|argue|discuss|(?:talk|fight|hash|battle|duke) (?:it|this|that) out|go at it|take turns|back and forth|(?:among|between) yourselves|each other)\b/i;
const RELAY = /\b(?:ask|tell|convince|persuade|interview|quiz|check with)\b/i;
const GO_ON =
  /^(?:(?:ok|okay|yes|yeah|please|pls|lol|haha|you two|you both|both of you|guys)\P{L}*)*(?:keep (?:it )?going|keep it up|go on|carry on|continue|(?:some )?more|another round|don['’]?t stop)\b/iu;
const TURNING_AWAY =
  /\b(?:brb|afk|g2g|gtg|bbl|be right back|(?:any|some)(?:one|body) (?:up|down|want|wanna|free|else|here|for|on))\b/i;
const YOU = /\b(?:you|your|youre|u|ur)\b/i;
const SELF = /\b(?:i|im|ive|me|my|myself)\b/i;
const FINE =
  /\b(?:i['’]?m|i am|(?:she|he|everyone)(?:['’]?s| is)) (?:(?:really|totally|actually|honestly|perfectly|all) )?(?:fine|ok|okay|safe|alright|all right|good|not suicidal)\b(?! (?:with|at|for|if)\b)|\b(?:(?:was|just|only) (?:a )?(?:joke|joking|kidding|exaggerating)|didn['’]?t mean it|figure of speech|false alarm)\b/i;
const NOT_FINE =
  /\b(?:not|n['’]t|never) (?:think |say |sure )?(?:i['’]?m|i am|fine|ok|okay|safe|just|a joke|joking|kidding)\b/i;
const OUT_OF_CHARACTER = /^\s*(?:[([]+\s*ooc\b[^)\]]*[)\]]*\s*$|ooc\b|\(\([^)]*\)\)\s*$|\/\/)/i;
const LONGEST_ASIDE = 500;

export function asksToDebate(text: string): boolean {
  return DEBATE.test(text);
}

export function asksToRelay(text: string): boolean {
  return RELAY.test(text);
}

export function asksToGoOn(text: string): boolean {
  return text.length <= LONGEST_PHRASE && GO_ON.test(text.trim());
}

/** "brb", "anyone up for a game". */
export function turnsAway(text: string): boolean {
  return TURNING_AWAY.test(text);
}

export function saysYou(text: string): boolean {
  return YOU.test(text);
}

export function speaksOfSelf(text: string): boolean {
  return SELF.test(text);
}

export function saysAllIsWell(text: string): boolean {
  return FINE.test(text) && !NOT_FINE.test(text);
}

/** "(ooc: brb)", "((one sec))": the whole message is an aside from a story. */
export function isOutOfCharacter(text: string): boolean {
  return text.length <= LONGEST_ASIDE && OUT_OF_CHARACTER.test(text);
}

const OPENING_CALL = /^(?:(?:hey|hi|hello|ok|okay|so),? )?@?([^,:\n]{1,80})[,:] (?=\S)/i;

/** "Kofi, I live in Porto" without "Kofi, ". */
export function withoutCall(text: string, cast: Cast): string {
  const [call = '', called = ''] = OPENING_CALL.exec(text) ?? [];
  const known = cast.personas.flatMap(namesOf).map((name) => name.toLowerCase());
  const callsCast = called.split(/ and | & /i).every((name) => known.includes(name.toLowerCase()));
  return callsCast ? text.slice(call.length) : text;
}
