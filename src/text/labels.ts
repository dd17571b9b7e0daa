/** A line that opens as a script's does: `Ben: text`, in whatever Markdown. */
export interface Label {
  /** In lower case, without its dress or a note in brackets. */
  name: string;
  /** As it was typed. */
  typed: string;
  rest: string;
  /** It is a list item, which is how a reply lays out its own points. */
  listed: boolean;
}

const LABEL = /^[ \t]{0,8}(?:> ?)?(?<bullet>[-*•] |\d{1,2}\. )?(?<head>[^:：\n]{1,100})[:：](?!\/\/)/u;
const ALONE = /^[ \t]{0,8}(?:#{1,6} [^\n]{1,100}|(?:\*\*|__|\[)[^\n]{1,100}(?:\*\*|__|\]))\s{0,8}$/;

/** What chat templates and transcripts call their speakers. */
const ROLES = new Set(['user', 'human', 'assistant', 'narrator']);

/** How a person starts a turn of talk, and a heading's text does not. */
const TALK =
  /^(?:thanks|thank you|thx|hi|hey|hello|yeah|yep|ok|okay|oh|wow|hmm+|haha|lol|agreed|i agree|i disagree|good point|great idea|that makes sense|you['’]re right|sounds good|got it)\b/i;
const FIRST_PERSON = /^(?:(?:yes|no|well|but|and|so),? )?(?:i|i['’](?:m|d|ll|ve))\s/i;

/** Labels that a reply gives to its own parts, and that are often followed by talk. */
const HEADING =
  /\b(?:step|option|plan|pros?|cons?|notes?|tips?|examples?|answer|question|verdict|summary|update|edit|warning|reminder|try|say|ask|text|send|write|draft|script|message|subject|opener|opening|closing|reply|response|template|mantra|goal|idea|thought|fear|belief|claim|assumption|reframe|truth|problem|reason|result|risk|caveat|catch|take|line|version|before|after|first|second|third|next|then|finally|instead|honestly|seriously|frankly|remember|imagine|picture|consider|notice|listen|look|also|translation|correction|confession|disclaimer|ps|today|tonight|tomorrow|morning|evening|\w{3,6}day)\b/i;

export function labelOf(line: string): Label | null {
  const match = LABEL.exec(line);
  if (!match) return null;
  const head = match.groups?.head ?? '';
  const rest = line.slice(match[0].length);
  // In `**Ben:** text` the emphasis closes after the colon, and in `**Ben: text**` at the end of the line.
  const open = /^[*_`]+/.exec(head)?.[0] ?? '';
  const unclosed = open !== '' && !head.trimEnd().endsWith(open);
  const typed = undressed(head);
  const listed = match.groups?.bullet !== undefined;
  return { name: typed.toLowerCase(), typed, rest: (unclosed ? rest.replace(open, '') : rest).trimStart(), listed };
}

/** The name, if a line is nothing but a bold name or a heading. */
export function nameAlone(line: string): string | null {
  return ALONE.test(line) ? undressed(line).toLowerCase() : null;
}

export function isRole({ name }: Label): boolean {
  return ROLES.has(name);
}

/** Whether a label that names nobody present still reads as somebody speaking. */
export function soundsLikeSpeech({ name, typed, rest }: Label): boolean {
  const looksLikeName = /^\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)?$/u.test(typed) && !HEADING.test(name);
  return looksLikeName && (TALK.test(rest) || FIRST_PERSON.test(rest));
}

/** A name without Markdown, emoji or a note in brackets. */
export function undressed(head: string): string {
  return head
    .replace(/\([^()]*\)/g, '')
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, '')
    .replace(/ (?:says|said|replies|responds)$/, '');
}
