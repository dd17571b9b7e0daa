import type { PromptParts } from '../core/feature.js';
import type { Effect } from '../core/tool.js';
import { stateSetBy } from '../core/tool.js';
import type { History, OpenedFile, PlannedTurn, ReplyContext, TurnContext } from '../core/turn.js';
import type { Persona } from '../domain/cast.js';
import type { Speaker } from '../domain/decision.js';
import { ModelError } from '../domain/errors.js';
import type { Message } from '../domain/message.js';
import { namesOf } from '../domain/names.js';
import { SECOND } from '../domain/time.js';
import { replyKey, replyKeys } from '../domain/turn.js';
import type { Payer } from '../model/gate.js';
import type { Completion, ModelRequest } from '../ports/model.js';
import type { CleanOptions } from '../text/clean.js';
import { cleanReply, cleanSoFar } from '../text/clean.js';
import { inBackground } from '../util/async.js';
import { openAttachments } from './attachments.js';
import { crisisTexts } from './crisis.js';
import type { Cut } from './files-prompt.js';
import type { Prompt } from './prompt.js';
import { replyPrompt } from './prompt.js';
import { type Ask, noToolUse, type ToolUse, writeWithTools } from './tool-calls.js';

/** Short enough for the prepared text to arrive as soon as any first reply should: within 5 s. */
const CRISIS_DEADLINE = 4 * SECOND;

/** What every speaker of a turn is shown, whoever they turn out to be. */
interface Material {
  history: History;
  parts: PromptParts[];
}

/** One try at a reply. It has a `failure` in place of its text if the model gave none. */
export interface Draft extends Pick<Message, 'text' | 'prepared'>, ToolUse {
  failure?: ModelError;
  /** Some of the history did not fit in the prompt. */
  overflowed: boolean;
  /** Nor did all of these files. */
  cuts?: Cut[];
  contents?: Prompt['contents'];
}

/** A draft while the model writes it. Only `deliver` shows any of it. */
interface Progress {
  firstTokenAt?: number;
  /** The sentences that are finished, and that the whole reply will keep. */
  read(): string;
}

/** One speaker's place in a turn. With neither `saved` nor `draft`, they read the earlier replies before they write. */
export interface Reply {
  id: string;
  index: number;
  speaker: Speaker;
  persona: Persona;
  /** By an earlier attempt at this turn. */
  saved?: Message;
  /** An earlier attempt went on to later speakers without them. */
  passedOver: boolean;
  draft?: Promise<Draft>;
  progress: Progress;
}

/** While the model is writing. The burst now holds the text of its files. */
export interface GeneratedTurn extends PlannedTurn, Material {
  files: OpenedFile[];
  replies: Reply[];
}

export async function gather(context: TurnContext, reading: Promise<History>): Promise<Material> {
  const [history, ...parts] = await Promise.all([
    reading,
    ...context.core.features.map(({ prompt }) => prompt?.(context, reading) ?? {}),
  ]);
  return { history, parts };
}

/** Sets the model to work on every reply that can be written at once. */
export async function generate(
  planned: PlannedTurn,
  gathered: () => Promise<Material>,
): Promise<PlannedTurn | GeneratedTurn> {
  const { core, cast, turn, resumed } = planned;
  if (!turn.answered) return planned;
  const [material, saved] = await Promise.all([
    gathered(),
    resumed ? core.store.messages.find({ id: { in: replyKeys(turn) } }) : [],
  ]);
  const opened = await openAttachments(planned, material.history);
  const generated: GeneratedTurn = { ...planned, ...material, ...opened, replies: [] };

  const savedIds = new Set(saved.map(({ id }) => id));
  const lastSaved = replyKeys(turn).findLastIndex((id) => savedIds.has(id));
  for (const [index, speaker] of turn.decision.speakers.entries()) {
    const persona = cast.personas.find(({ id }) => id === speaker.persona);
    // They may have left the cast since the plan was saved.
    if (!persona) continue;
    const id = replyKey(turn, index);
    const reply: Reply = {
      id,
      index,
      speaker,
      persona,
      saved: saved.find((message) => message.id === id),
      passedOver: index < lastSaved,
      progress: { read: () => '' },
    };
    const readsFirst = speaker.part === 'chime' || speaker.part === 'debate';
    if (index > lastSaved && !readsFirst) reply.draft = inBackground(writeDraft(generated, reply));
    generated.replies.push(reply);
  }
  return generated;
}

/** `earlier` and `effects` are what this turn's replies have said and done so far, if the speaker has seen that. */
export function writeDraft(
  generated: GeneratedTurn,
  { speaker, persona, progress }: Reply,
  earlier: Message[] = [],
  effects: Effect[] = [],
): Promise<Draft> {
  const { turn, parts } = generated;
  const course = stateSetBy(effects) ?? turn.after?.course ?? generated.course;
  const context: ReplyContext = { ...generated, decision: turn.decision, course, speaker, persona, earlier };
  if (turn.decision.source === 'crisis') return writeForCrisis(context);
  return writeReply({ ...context, onText: track(progress, context) }, parts);
}

/** Tokens come far more often than anyone reads, so the text is cleaned only when it is read. */
function track(progress: Progress, context: ReplyContext): (textSoFar: string) => void {
  Object.assign(progress, { firstTokenAt: undefined, read: () => '' });
  return (textSoFar) => {
    let clean: string | undefined;
    progress.firstTokenAt ??= context.core.clock.now();
    progress.read = () => (clean ??= cleanSoFar(textSoFar, voicesOf(context)));
  };
}

function requestFor({ persona, lease, onText }: ReplyContext, { messages, maxTokens }: Prompt): ModelRequest {
  const [model, temperature] = [persona.model ?? undefined, persona.temperature ?? undefined];
  return { purpose: 'reply', messages, maxTokens, model, temperature, onText, signal: lease.signal };
}

function payerOf({ turn, persona }: ReplyContext): Payer {
  return { space: turn.space, person: turn.person, turn: turn.id, persona: persona.id };
}

function voicesOf({ cast, persona, said, room, decision }: ReplyContext): CleanOptions {
  const others = cast.personas.filter(({ id }) => id !== persona.id);
  const answering = others.filter(({ id }) => decision.speakers.some((speaker) => speaker.persona === id));
  return {
    own: namesOf(persona),
    others: [...others, said.author, ...room.people].map(({ name }) => name),
    answering: answering.map(({ name }) => name),
    request: said.text,
    fiction: cast.kind === 'fiction',
  };
}

/** The persona's own words in a completion. */
function wordsIn(context: ReplyContext, { text, cutOff }: Completion): string {
  return cleanReply(text, voicesOf(context), cutOff);
}

/** The help resources never depend on the model, and neither does the reply as a whole. */
async function writeForCrisis(context: ReplyContext): Promise<Draft> {
  const { core, limit } = context;
  const prompt = replyPrompt(context, []);
  const completion =
    core.model.small || limit
      ? undefined
      : await core.gate.askWithin(CRISIS_DEADLINE, payerOf(context), requestFor(context, prompt));
  const words = completion && wordsIn(context, completion);
  const { resources, prepared } = await crisisTexts(context);
  const text = words ? `${words}\n\n${resources}` : prepared;
  return { text, prepared: !words, overflowed: prompt.overflowed, ...noToolUse() };
}

async function writeReply(context: ReplyContext, parts: PromptParts[]): Promise<Draft> {
  const draft: Draft = { text: '', prepared: false, overflowed: false, ...noToolUse() };
  const ask: Ask = async (prompt, offer) => {
    const { overflowed, cuts, contents } = prompt;
    Object.assign(draft, { overflowed, cuts, contents });
    const completion = await context.core.gate.ask(payerOf(context), { ...requestFor(context, prompt), ...offer });
    return { ...completion, text: wordsIn(context, completion) };
  };
  try {
    draft.text = await writeWithTools(context, parts, draft, ask);
    if (!draft.text) throw new ModelError('empty', 'The model wrote nothing in the voice of the persona.');
    const footnotes = parts.map((part) => part.footnote?.(context, draft.text));
    return { ...draft, text: [draft.text, ...footnotes].filter(Boolean).join('\n\n') };
  } catch (error) {
    if (error instanceof ModelError) return { ...draft, failure: error };
    throw error;
  }
}
