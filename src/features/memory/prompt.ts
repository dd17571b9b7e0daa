import type { PromptParts, Shown } from '../../core/feature.js';
import type { History, ReplyContext, TurnContext } from '../../core/turn.js';
import { IDLE_LIMIT } from '../../domain/conversation.js';
import { DAY, SECOND } from '../../domain/time.js';
import type { Audience } from '../../privacy/audience.js';
import { isHome, recallable } from '../../privacy/audience.js';
import { audienceOfTurn } from '../../privacy/places.js';
import { readCurrent } from '../../privacy/reconcile.js';
import { isPleasantry } from '../../routing/english/phrases.js';
import { sinceLast, when } from '../../text/dates.js';
import { label, quote } from '../../text/format.js';
import { sentencesOf } from '../../text/segments.js';
import { termsOf } from '../../text/terms.js';
import { estimateTokens, trimToTokens } from '../../text/tokens.js';
import { inBackground } from '../../util/async.js';
import { noteAsStored, notesOn } from './notes/notes.js';
import type { Recollection } from './recall.js';
import { recall } from './recall.js';
import type { Memory, Note, NoteKind } from './schemas.js';
import { personaKey } from './schemas.js';
import { scopesFor } from './scopes.js';

const RECALLED = 8;
/** What `search_history` returns. */
const SEARCHED = { hits: 12, oneLine: 200 };
const LAST_MEMORIES = 3;
const PATIENCE = 2 * SECOND;
/** The latest history, up to about a quarter of the window, is sure to be in the prompt and need not be recalled. */
const CHARACTERS_PER_WINDOW_TOKEN = 1;
const ASKS_WHAT_YOU_SAID =
  /\b(?:did you|you (?:said|told|suggested|recommended|promised|mentioned)|your (?:advice|idea|suggestion))\b/i;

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

/** What memory has for one turn. */
interface Recalled {
  /** On the person who is being answered. `inView` if the message that states it is in the prompt anyway. */
  notes: (Note & { relevant: boolean; inView: boolean })[];
  hits: Recollection[];
  /** The last things that they said, latest first, if they are back after a gap. */
  lastSaid: Memory[];
}

function idsInView({ core, burst }: TurnContext, { messages }: History): Set<string> {
  let room = core.model.contextTokens * CHARACTERS_PER_WINDOW_TOKEN;
  const latest = messages.toReversed().filter(({ text }) => {
    room -= text.length;
    return room >= 0;
  });
  return new Set([...[...burst, ...latest].map(({ id }) => id), ...(burst[0].retried?.replies ?? [])]);
}

/** The gap is measured within what may be recalled too, or it would reveal a private visit. */
async function lastSaidBy({ core: { store }, said, course, cast }: TurnContext, audience: Audience): Promise<Memory[]> {
  const person = said.author.id;
  if (course.trails.some((trail) => trail.person === person)) return [];
  const query = { orderBy: ['order'], descending: true, limit: 3 * LAST_MEMORIES } as const;
  const found = await Promise.all(
    scopesFor(audience).map((scope) => store.memories.find({ scope, person, persona: null }, query)),
  );
  const latest = (await recallable(store, audience, found.flat())).sort((a, b) => b.at - a.at || b.order - a.order);
  if (!latest[0] || said.at - latest[0].at <= IDLE_LIMIT) return [];
  // "Thanks, bye" gives a persona nothing to pick up from.
  const telling = latest.filter(({ text }) => !isPleasantry(text, cast));
  return (telling.length > 0 ? telling : latest).slice(0, LAST_MEMORIES);
}

/** A note that is relevant to the message counts as used, and so does not fade. */
async function notesFor(
  { core, said }: TurnContext,
  audience: Audience,
  inView: Promise<Set<string>>,
): Promise<Recalled['notes']> {
  const [found, shown] = await Promise.all([notesOn(core, audience, said.author.id), inView]);
  const terms = new Set(found.length > 0 ? termsOf(said.text) : []);
  const notes = found.map((note) => ({
    ...note,
    relevant: termsOf(`${note.topic} ${note.text}`).some((term) => terms.has(term)),
    inView: shown.has(note.source ?? ''),
  }));
  const usedAt = core.clock.now();
  const renewed = notes.filter((note) => note.relevant && note.usedAt < usedAt - DAY).map(({ id }) => id);
  if (renewed.length > 0) await core.store.notes.update({ id: { in: renewed } }, { usedAt });
  return notes;
}

/** Threads run side by side, so talk that may still be going on elsewhere stays out of one, unless it is the parent's. */
function isConcurrent({ channel: { place }, said }: TurnContext, origin: Pick<Memory, 'channel' | 'at'>): boolean {
  return place.thread !== undefined && !isHome(place, origin.channel) && said.at - origin.at <= IDLE_LIMIT;
}

function memoriesIn({ hits, lastSaid }: Omit<Recalled, 'notes'>): Memory[] {
  return [...hits.flatMap(({ memory, companion }) => (companion ? [memory, companion] : memory)), ...lastSaid];
}

async function recallFor(context: TurnContext, history: Promise<History>): Promise<Recalled> {
  const { core, cast, said, settings, addressee, gap } = context;
  const { addressed, mentioned } = addressee.address;
  const { text, at } = said;
  const personas = [...mentioned, ...(ASKS_WHAT_YOU_SAID.test(text) ? addressed : [])].map((id) =>
    personaKey(cast.id, id),
  );
  const skip = inBackground(history.then((read) => idsInView(context, read)));
  const audience = await audienceOfTurn(context);
  const search = {
    audience,
    cast,
    text,
    at,
    timeZone: context.timeZone,
    person: said.author.id,
    personas,
    skip,
    limit: RECALLED,
    relatedOnly: true,
  };
  async function read(): Promise<Recalled> {
    const [hits, notes, lastSaid] = await Promise.all([
      recall(core, { ...search, patience: settings.flags.meaning ? PATIENCE : 0 }),
      notesFor(context, audience, skip),
      lastSaidBy(context, audience),
    ]);
    return { hits, notes, lastSaid };
  }
  const { value, isCurrent } = await readCurrent(core, gap, read, (found) => [
    ...memoriesIn(found),
    ...found.notes.map(noteAsStored),
  ]);
  return {
    notes: value.notes.filter((note) => !isConcurrent(context, note) && isCurrent(noteAsStored(note))),
    hits: value.hits
      .filter(({ memory }) => !isConcurrent(context, memory) && isCurrent(memory))
      .map(({ memory, companion }) => ({
        memory,
        companion: companion && isCurrent(companion) ? companion : undefined,
      })),
    lastSaid: value.lastSaid.filter(isCurrent),
  };
}

/** A persona is shown only its own advice and promises. */
function isFor({ cast, persona }: ReplyContext, note: Note): boolean {
  return note.persona === null || note.persona === personaKey(cast.id, persona.id);
}

function noteLine({ said, timeZone }: ReplyContext, { kind, text, at }: Note): string {
  return quote(`${NOTE_LABELS[kind]} ${label(said.author.name).slice(0, 32)} (${when(at, said.at, timeZone)})`, text);
}

/** Every note on the person that the speaker may see, and not only those that fit the message. */
export async function allNoteLines(context: ReplyContext): Promise<string[]> {
  const { notes } = await recallFor(context, Promise.resolve(context.history));
  return notes.filter((note) => isFor(context, note)).map((note) => noteLine(context, note));
}

/** Of a long message, the part from the sentence that has most to do with what was asked. */
function excerpt(text: string, asked: Set<number>, tokens: number): string {
  if (text.length <= 8 * tokens && estimateTokens(text) <= tokens) return text;
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  const shared = sentences.map((sentence) => new Set(termsOf(sentence).filter((term) => asked.has(term))).size);
  const best = shared.indexOf(Math.max(...shared));
  const rest = sentences.slice(best).join('');
  return `${best > 0 ? '[…] ' : ''}${trimToTokens(rest.slice(0, 4 * tokens), tokens)}`;
}

function memoryLine({ said, timeZone }: ReplyContext, memory: Memory, asked: Set<number>, tokens: number): string {
  const { authorName, text, at, outdated } = memory;
  const who = `${label(authorName).slice(0, 32)} (${when(at, said.at, timeZone)}${outdated ? ', since changed' : ''})`;
  return quote(who, excerpt(text, asked, tokens));
}

/** A persona's own search, oldest first. Its audience is the turn's, whatever it asks for. */
export async function searchMemory(context: ReplyContext, text: string): Promise<{ lines: string[]; shown: Shown[] }> {
  const { core, cast, said, settings, timeZone, gap, burst } = context;
  const search = {
    audience: await audienceOfTurn(context),
    cast,
    text,
    at: said.at,
    timeZone,
    person: said.author.id,
    skip: Promise.resolve(new Set(burst.map(({ id }) => id))),
    limit: SEARCHED.hits,
    relatedOnly: true,
    patience: settings.flags.meaning ? PATIENCE : 0,
  };
  const read = async (): Promise<Memory[]> => memoriesIn({ hits: await recall(core, search), lastSaid: [] });
  const { value, isCurrent } = await readCurrent(core, gap, read, (found) => found);
  const found = [...new Map(value.filter(isCurrent).map((memory) => [memory.id, memory])).values()];
  const asked = new Set(termsOf(text));
  return {
    lines: found.sort((a, b) => a.at - b.at).map((memory) => memoryLine(context, memory, asked, SEARCHED.oneLine)),
    shown: found.map((row) => ({ ...row, table: core.store.memories, source: row.id })),
  };
}

/** In order of what matters most. A line with a time is a message, and those are shown oldest first. */
function candidates(context: ReplyContext, memory: Recalled): { line: string; at?: number }[] {
  const { said } = context;
  const { small } = context.core.model;
  const allowed = ALLOWANCE[small ? 'small' : 'usual'];
  const asked = new Set(termsOf(said.text));
  const shown = new Set<string>();
  const messages = (memories: Memory[]): { line: string; at: number }[] =>
    memories
      .filter(({ text }) => !shown.has(text) && shown.add(text))
      .map((row) => ({ line: memoryLine(context, row, asked, allowed.oneLine), at: row.at }));

  const notes = memory.notes
    .filter((note) => isFor(context, note) && !note.inView)
    .filter(({ relevant, kind }) => !small || relevant || kind === 'focus' || memory.lastSaid.length > 0)
    .sort(
      (a, b) => Number(b.relevant) - Number(a.relevant) || Number(b.kind === 'promise') - Number(a.kind === 'promise'),
    )
    .slice(0, allowed.notes)
    .map((note) => ({ line: noteLine(context, note) }));
  const found = memory.hits.slice(0, allowed.recalled);
  const best = messages(found.slice(0, 2).map((hit) => hit.memory));
  const last = messages(memory.lastSaid);
  const rest = messages([
    ...found.slice(2).map((hit) => hit.memory),
    ...found.slice(0, small ? 0 : WITH_COMPANIONS).flatMap(({ companion }) => companion ?? []),
  ]);
  const half = Math.ceil(notes.length / 2);
  return [...best, ...notes.slice(0, half), ...last, ...rest, ...notes.slice(half)];
}

/** What is remembered, as quotations with who and when, in at most `room` tokens. */
function remembered(context: ReplyContext, memory: Recalled, room: number): string {
  const { model } = context.core;
  const most = Math.min(room, model.contextTokens * SHARE_OF_WINDOW, ALLOWANCE[model.small ? 'small' : 'usual'].tokens);
  const heading = model.small ? '(Said earlier)' : HEADING;
  let left = most - estimateTokens(heading);
  const kept = candidates(context, memory).filter(({ line }) => {
    const cost = estimateTokens(line) + 1;
    if (cost > left) return false;
    left -= cost;
    return true;
  });
  const lines = kept.sort((a, b) => (a.at ?? 0) - (b.at ?? 0)).map(({ line }) => line);
  return lines.length > 0 ? [heading, ...lines, '(Now)'].join('\n') : '';
}

/** What the first speaker is told about someone who is back after a gap. */
function onReturn({ core, said, speaker, decision, cast, persona, timeZone }: ReplyContext, memory: Recalled): string {
  const [last] = memory.lastSaid;
  if (!last || core.model.small) return '';
  const own = personaKey(cast.id, persona.id);
  const owed = memory.notes.some((note) => note.persona === own)
    ? ' If it fits, follow up what you advised or promised.'
    : '';
  const greeting = speaker === decision.speakers[0] ? ' Welcome them back in a few words, and pick up from there.' : '';
  return `[Note to ${persona.name}: ${label(said.author.name)} last spoke with you or another persona ${sinceLast(last.at, said.at, timeZone)}.${greeting}${owed}]`;
}

/** What memory adds to a turn's prompts. `history` is what they hold anyway. */
export async function memoryPrompt(context: TurnContext, history: Promise<History>): Promise<PromptParts> {
  const { memories, notes } = context.core.store;
  const memory = await recallFor(context, history);
  return {
    background: (reply, maxTokens) => [remembered(reply, memory, maxTokens), onReturn(reply, memory)],
    shown: [
      ...memoriesIn(memory).map((row) => ({ ...row, table: memories, source: row.id })),
      ...memory.notes.map((note) => ({ ...note, table: notes, source: note.source ?? note.id })),
    ],
  };
}
