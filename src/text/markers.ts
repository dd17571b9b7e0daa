// What chat templates put around a model's words, and some servers fail to take away.

const any = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

const THOUGHT_OPENS = any(
  /<(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[THINK\]|◁think▷|<unused94>/,
  /<\|(?:think|START_THINKING|begin_of_thought|inner_prefix)\|>/,
  /<\|channel>thought|<\|channel\|>(?:analysis|commentary to=)/,
);
const THOUGHT_CLOSES = any(
  /<\/(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[\/THINK\]|◁\/think▷|<unused95>/,
  /<\|(?:END_THINKING|end_of_thought|inner_suffix|content)\|>|\[BEGIN FINAL RESPONSE\]/,
  /<channel\|>|<\|channel\|>final|(?<!\s)assistantfinal/,
);
/** The end of a turn, or the header of the next. */
const TURN = any(
  /(?:<\|(?:im_start|start|begin|start_header_id|header_start|start_of_role|im_assistant|im_user)\|>|<start_of_turn>|<\|turn>)(?:assistant(?!final)|model|user|system)?/,
  /<\|(?:im_end|end|eot|eot_id|eom_id|endoftext|end_of_text|end_of_turn|END_OF_TURN_TOKEN|return|user|assistant|system|observation)\|>/,
  /<｜(?:end▁of▁sentence|User|Assistant)｜>|<end_of_turn>|<turn\|>|<(?:seed:)?eos>|\[INST\]|\[END FINAL RESPONSE\]|\[e~\[/,
);
const OTHER_TOKEN = any(/<\|channel\|>commentary|<\|[a-z]\w{2,40}\|>|<｜[\w▁]{3,40}｜>|<(?:seed:)?bos>|\[\/INST\]/);
const CODE = /(?<fence>`{3,}|~{3,})[\s\S]*?(?:\k<fence>|$)|(?<ticks>`{1,2})[^\n]{1,500}?\k<ticks>|(?<=\n\n) {4}.*/
  .source;

const NEXT = new RegExp(
  `(?<code>${CODE})|(?<opens>${THOUGHT_OPENS})|(?<closes>${THOUGHT_CLOSES})|(?<turn>${TURN})|${OTHER_TOKEN}`,
  'gi',
);
const END_OF_THOUGHT = new RegExp(`(?<!\\s\`)(?:${THOUGHT_CLOSES}|<\\|end\\|>)`, 'gi');

/** Tags that are ordinary HTML or XML anywhere but around the whole answer. */
const WRAPPER = /^\s*<(answer|response)>([\s\S]*?)(?:<\/\1>\s*)?$/;
const END_OF_SEQUENCE = /(?<!<s>[^<]{0,500})<\/s>\s*$/;

/** A marker in the middle of a sentence, in quotation marks or after "like this:" is being talked about. */
function isMentioned(before: string, after: string, opens: boolean): boolean {
  if (opens) return /(?:[\p{L}\p{N},] ?|:\n+|[`"'“‘「(])$/u.test(before);
  return /(?:\s[`"'“‘(]|「)$/.test(before) || (/[\p{L}\p{N},] $/u.test(before) && /^[^\n<]/.test(after));
}

export interface Unmarked {
  text: string;
  reasoned: boolean;
  /** The thought had no opening marker, because the template wrote that. Until it closes, it looks like an answer. */
  beganInThought: boolean;
}

/** A completion without its reasoning and its template's tokens. Code is left alone. A thought that never closes is no answer. */
export function withoutMarkers(raw: string): Unmarked {
  const found = { text: '', reasoned: false, beganInThought: false };
  let talksOfThoughts = false;
  let at = 0;
  while (at < raw.length) {
    NEXT.lastIndex = at;
    const match = NEXT.exec(raw);
    found.text += raw.slice(at, match?.index);
    if (!match) break;
    at = NEXT.lastIndex;
    const { code, opens, closes, turn } = match.groups ?? {};
    const before = raw.slice(Math.max(0, match.index - 4), match.index);
    const begun = /\S/.test(found.text);
    if (code || (closes && talksOfThoughts) || (begun && isMentioned(before, raw.slice(at, at + 1), Boolean(opens)))) {
      found.text += match[0];
      talksOfThoughts ||= Boolean(opens);
    } else if (opens) {
      found.reasoned = true;
      END_OF_THOUGHT.lastIndex = at;
      at = END_OF_THOUGHT.test(raw) ? END_OF_THOUGHT.lastIndex : raw.length;
    } else if (closes && begun && !found.reasoned) {
      Object.assign(found, { text: '', reasoned: true, beganInThought: true });
    } else if (turn && begun) break;
  }
  return { ...found, text: found.text.replace(END_OF_SEQUENCE, '').replace(WRAPPER, '$2') };
}
