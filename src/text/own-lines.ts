import { blocksOf } from './fences.js';
import { isRole, type Label, labelOf, nameAlone, soundsLikeSpeech, undressed } from './labels.js';
import { firstName } from './names.js';
import { sentencesOf } from './segments.js';

/** The prompt's closing directions, echoed whole or until the text ran out. */
const NOTE =
  /\[Note to (?:[^[\]]|\[[^[\]]{0,80}\]){0,4000}(?:\]|$)[ \t]*|\(Note to [^\n():]{1,80}:[^()]{0,1000}\)[ \t]*/gi;

/** `[Maya] ` or `<Maya> `, as chat logs have it. */
const NAME_TAG = /^[[<]([^[\]<>]{1,80})[\]>] +(?!:)/;

/** Labels that a model puts before its reply instead of its name. */
const OPENING_LABELS = new Set(['assistant', 'reply', 'response', 'your reply', 'my reply']);

/** A completion up to the first line written for someone else, without the speaker's labels or echoes of the prompt. */
export function ownLines(
  completion: string,
  ownNames: string[],
  otherNames: string[],
): { text: string; interrupted: boolean } {
  const own = new Set(ownNames.map(asLabel));
  const theirs = new Set(otherNames.flatMap((name) => [name, firstName(name)]).map(asLabel));
  theirs.delete('');
  const lines: string[] = [];
  const wordsSoFar = new Set<string>();
  let hasHeadings = false;
  // Until the reply has begun, others' lines are the transcript echoed back, and the speaker's may yet follow.
  let state: 'waiting' | 'echoing' | 'begun' = 'waiting';

  const isOthers = (label: Label): boolean => {
    if (label.listed) return false;
    if (theirs.has(label.name) || isRole(label)) return true;
    // "Lisbon: I'd go for the sun" is a heading where the reply has been comparing cities.
    return state === 'begun' && !hasHeadings && !wordsSoFar.has(label.name) && soundsLikeSpeech(label);
  };

  for (const block of blocksOf(completion)) {
    if (block.fence && state !== 'echoing') {
      lines.push(block.text);
      state = 'begun';
    }
    for (const line of block.fence ? [] : block.text.replace(NOTE, '').split('\n')) {
      const text = withoutOwnLabel(line, own, state === 'begun');
      // After the speaker's own label, "Dana: try this" speaks to Dana rather than for her.
      const label = text === line ? labelOf(line) : null;
      if ((label && isOthers(label)) || theirs.has(nameAlone(text) ?? '')) {
        if (state === 'begun') return { text: lines.join('\n'), interrupted: true };
        state = 'echoing';
      }
      if (state === 'echoing' && text === line) continue;

      const end = otherSpeakerAt(text, theirs);
      lines.push(text.slice(0, end));
      if (end < text.length) return { text: lines.join('\n'), interrupted: true };
      if (text.trim()) state = 'begun';
      else if (state === 'echoing') state = 'waiting';
      hasHeadings ||= label !== null && /^\p{Lu}\p{Ll}+$/u.test(label.typed);
      for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? []) wordsSoFar.add(word);
    }
  }
  return { text: lines.join('\n'), interrupted: false };
}

function asLabel(name: string): string {
  return undressed(name).toLowerCase();
}

function withoutOwnLabel(line: string, own: ReadonlySet<string>, begun: boolean, times = 3): string {
  if (own.has(nameAlone(line) ?? '')) return '';
  const [tag = '', tagged = ''] = NAME_TAG.exec(line) ?? [];
  if (tag && own.has(asLabel(tagged))) return line.slice(tag.length);
  const label = labelOf(line);
  if (!label || times === 0 || (begun && label.listed)) return line;
  const isOwn = own.has(label.name) || (!begun && OPENING_LABELS.has(label.name));
  return isOwn ? withoutOwnLabel(label.rest, own, begun, times - 1) : line;
}

/** Where a line runs on into "Ben: ...", or else its length. */
function otherSpeakerAt(line: string, theirs: ReadonlySet<string>): number {
  if (!/[:：]/.test(line)) return line.length;
  let index = 0;
  for (const { text, own } of sentencesOf(line)) {
    if (index > 0 && theirs.has(labelOf(own)?.name ?? '')) break;
    index += text.length;
  }
  return index;
}
