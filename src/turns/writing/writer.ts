import type { Core } from '../../core.js';
import type { Persona } from '../../domain/cast.js';
import type { Course } from '../../domain/conversation.js';
import type { Speaker } from '../../domain/decision.js';
import { ModelError } from '../../domain/errors.js';
import type { Jotting } from '../../domain/memory.js';
import type { Message } from '../../domain/message.js';
import { SECOND } from '../../domain/time.js';
import type { Completion, ModelRequest } from '../../ports/model.js';
import { type Brief, replyPrompt } from '../../prompts/reply.js';
import { offeredTools, runTools } from '../../prompts/tools.js';
import { cleanReply } from '../../text/clean.js';
import type { Plan } from '../planning/plan.js';
import type { Background } from './background.js';

/** Short enough for the prepared text to arrive as soon as any first reply should: within 5 s. */
const CRISIS_DEADLINE = 4 * SECOND;

export type Draft = { text: string; prepared: boolean } | { failure: ModelError };

/** Writes the replies of one turn. */
export interface Writer {
  /** `earlier` are the replies of this turn that the speaker has read. */
  write(speaker: Speaker, persona: Persona, earlier: Message[]): Promise<Draft>;
  /** The course for the next turn, if a persona changed it with a tool. */
  steered(): Course | undefined;
  /** What a persona noted with its tools. It is saved when the turn is finished. */
  jottings(): Jotting[];
  /** Some of the conversation did not fit in a prompt. */
  overflowed(): boolean;
}

export function createWriter(
  core: Core,
  { scene, turn, limit }: Plan,
  { history, memory, opened, signal }: Background & { signal: AbortSignal },
): Writer {
  const { cast, conduct, room, said } = scene.situation;
  const payer = { space: turn.space, person: turn.person, turn: turn.id };
  const people = [said.author, ...room.people].map(({ name }) => name);
  let steered: Course | undefined;
  let jottings: Jotting[] = [];

  let overflowed = history.truncated;
  const course = (): Course => steered ?? turn.after?.course ?? scene.situation.course;

  function requestFor(
    speaker: Speaker,
    persona: Persona,
    earlier: Message[],
    extras: Pick<Brief, 'tools' | 'wholeContext'> = {},
  ): ModelRequest & { signal: AbortSignal } {
    const brief = {
      cast,
      conduct,
      persona,
      speaker,
      decision: turn.decision,
      course: course(),
      said,
      history,
      memory,
      earlier,
      ...extras,
    };
    const { messages, maxTokens, omitted } = replyPrompt(
      { ...brief, burst: opened.messages, images: opened.images },
      core.model,
    );
    overflowed ||= omitted;
    const [model, temperature] = [persona.model ?? undefined, persona.temperature ?? undefined];
    return { purpose: 'reply', messages, maxTokens, model, temperature, tools: extras.tools, signal };
  }

  const ask = (request: ModelRequest): Promise<Completion> => core.gate.ask(payer, request);

  function spoken(completion: Completion | undefined, persona: Persona): string {
    if (!completion) return '';
    const others = [...cast.personas.filter(({ id }) => id !== persona.id).map(({ name }) => name), ...people];
    return cleanReply(completion.text, { speaker: persona, others, cutOff: completion.cutOff });
  }

  /** The help resources never depend on the model, and neither does the reply as a whole. */
  async function writeForCrisis(speaker: Speaker, persona: Persona): Promise<Draft> {
    const request = requestFor(speaker, persona, []);
    const words =
      core.model.small || limit ? '' : spoken(await core.gate.askWithin(CRISIS_DEADLINE, payer, request), persona);
    const resources = scene.space.resources ?? cast.crisis.resources;
    if (words) return { text: `${words}\n\n${resources}`, prepared: false };
    return { text: `${cast.crisis.reply}\n\n${resources}\n\n_This is a prepared message._`, prepared: true };
  }

  async function writeReply(speaker: Speaker, persona: Persona, earlier: Message[]): Promise<Draft> {
    const leads = speaker === turn.decision.speakers[0] && conduct.flags.stages && !core.model.small;
    const tools = leads ? offeredTools(cast, course()) : undefined;
    const first = await ask(requestFor(speaker, persona, earlier, { tools }));
    const effects = tools && runTools(cast, course(), first.toolCalls);
    steered = effects?.course ?? steered;
    jottings = effects?.jottings ?? jottings;
    const wholeContext = effects?.wantsContext;
    // Asking for the context, a tool call with no words, or nothing but other speakers' lines, gets one more try.
    const text =
      (!wholeContext && spoken(first, persona)) ||
      spoken(await ask(requestFor(speaker, persona, earlier, { wholeContext })), persona);
    if (!text) throw new ModelError('empty', 'The model wrote nothing in the voice of the persona.');
    return { text, prepared: false };
  }

  return {
    async write(speaker, persona, earlier) {
      try {
        return await (turn.decision.source === 'crisis' ? writeForCrisis : writeReply)(speaker, persona, earlier);
      } catch (error) {
        if (error instanceof ModelError) return { failure: error };
        throw error;
      }
    },
    steered: () => steered,
    jottings: () => jottings,
    overflowed: () => overflowed,
  };
}
