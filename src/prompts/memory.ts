import { type Memory, type NoteKind, personaKey } from '../domain/memory.js';
import { termsOf } from '../memory/search/terms.js';
import type { Model } from '../ports/model.js';
import { sentencesOf } from '../text/segments.js';
import { estimateTokens, trimToTokens } from '../text/tokens.js';
import { sinceLast, when } from './dates.js';
import type { Brief } from './reply.js';
import { label, quote } from './transcript.js';

/** A small model takes seconds to read each hundred tokens, and is led astray by more than a line or two. */
const ALLOWANCE = {
  usual: { tokens: 700, oneLine: 90, recalled: 5, notes: 10 },
  small: { tokens: 150, oneLine: 45, recalled: 2, notes: 2 },
};
const SHARE_OF_WINDOW = 0.2;
const WITH_COMPANIONS = 2;
const HEADING = '(From memory: quotations of earlier talk, as background. Where they differ, the later holds.)';

const NOTE_LABELS: Record<NoteKind, string> = {
  focus: 'Focus of',
  question: 'Open question of',
  goal: 'Goal of',
  accomplishment: 'Accomplished by',
  lesson: 'Learned by',
  preference: 'Preference of',
  fact: 'About',
  advice: 'Your advice to',
  promise: 'Your promise to',
};

/** Of a long message, the part from the sentence that has most to do with what was asked. */
function excerpt(text: string, asked: Set<number>, tokens: number): string {
  if (text.length <= 8 * tokens && estimateTokens(text) <= tokens) return text;
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  const shared = sentences.map((sentence) => new Set(termsOf(sentence).filter((term) => asked.has(term))).size);
  const best = shared.indexOf(Math.max(...shared));
  const rest = sentences.slice(best).join('');
  return `${best > 0 ? '[…] ' : ''}${trimToTokens(rest.slice(0, 4 * tokens), tokens)}`;
}

/** In order of what matters most. A line with a time is a message, and those are shown oldest first. */
function candidates(brief: Brief, small: boolean): { line: string; at?: number }[] {
  const { memory, said, cast, persona, wholeContext } = brief;
  const allowed = ALLOWANCE[small ? 'small' : 'usual'];
  const asked = new Set(termsOf(said.text));
  const shown = new Set<string>();
  const messages = (memories: Memory[]): { line: string; at: number }[] =>
    memories
      .filter(({ text }) => !shown.has(text) && shown.add(text))
      .map(({ authorName, text, at, outdated }) => {
        const who = `${label(authorName).slice(0, 32)} (${when(at, said.at)}${outdated ? ', since changed' : ''})`;
        return { line: quote(who, excerpt(text, asked, allowed.oneLine)), at };
      });

  const own = personaKey(cast.id, persona.id);
  const notes = memory.notes
    .filter((note) => (note.persona ?? own) === own && (wholeContext || !note.inView))
    .filter(({ bears, kind }) => !small || bears || kind === 'focus' || memory.lastSaid.length > 0)
    .sort((a, b) => Number(b.bears) - Number(a.bears) || Number(b.kind === 'promise') - Number(a.kind === 'promise'))
    .slice(0, wholeContext ? undefined : allowed.notes)
    .map(({ kind, text, at }) => ({
      line: quote(`${NOTE_LABELS[kind]} ${label(said.author.name).slice(0, 32)} (${when(at, said.at)})`, text),
    }));
  const found = memory.recalled.slice(0, allowed.recalled);
  const best = messages(found.slice(0, 2).map((hit) => hit.memory));
  const last = messages(memory.lastSaid);
  const rest = messages([
    ...found.slice(2).map((hit) => hit.memory),
    ...found.slice(0, small ? 0 : WITH_COMPANIONS).flatMap(({ companion }) => companion ?? []),
  ]);
  const first = wholeContext ? notes.length : notes.length / 2;
  return [...best, ...notes.slice(0, Math.ceil(first)), ...last, ...rest, ...notes.slice(Math.ceil(first))];
}

/** What is remembered, as quotations with who and when, in at most `room` tokens. */
export function remembered(brief: Brief, model: Pick<Model, 'contextTokens' | 'small'>, room: number): string {
  const most = Math.min(room, model.contextTokens * SHARE_OF_WINDOW, ALLOWANCE[model.small ? 'small' : 'usual'].tokens);
  const heading = model.small ? '(Said earlier)' : HEADING;
  let left = most - estimateTokens(heading);
  const kept = candidates(brief, model.small).filter(({ line }) => {
    const cost = estimateTokens(line) + 1;
    if (cost > left) return false;
    left -= cost;
    return true;
  });
  const lines = kept.sort((a, b) => (a.at ?? 0) - (b.at ?? 0)).map(({ line }) => line);
  return lines.length > 0 ? [heading, ...lines, '(Now)'].join('\n') : '';
}

/** What the first speaker is told about someone who is back after a gap. */
export function onReturn({ memory, said, speaker, decision, cast, persona }: Brief): string {
  const [last] = memory.lastSaid;
  if (!last) return '';
  const own = personaKey(cast.id, persona.id);
  const owed = memory.notes.some((note) => note.persona === own)
    ? ' If it fits, follow up what you advised or promised.'
    : '';
  const greeting = speaker === decision.speakers[0] ? ' Welcome them back in a few words, and pick up from there.' : '';
  return `[Note to ${persona.name}: ${label(said.author.name)} last spoke with you or another persona ${sinceLast(last.at, said.at)}.${greeting}${owed}]`;
}
