import { ModelError, messageOf } from '../../domain/errors.js';
import type { Abilities, Completion, Model, ModelRequest, Progress } from '../../ports/model.js';
import type { Check } from '../../ports/monitor.js';
import type { Loaded } from './chat.js';
import type { ChatCall, ChatOptions, ChatReply, Found } from './chat-process.js';
import { choose, SMALL_WINDOW } from './choice.js';
import { createModelProcess } from './model-process.js';

const REMEDY = 'To use another model, run "coterie init".';

interface BuiltInOptions {
  name?: string;
  directory?: string;
  contextTokens?: number;
  progress: Progress;
}

export async function createBuiltInModel({ name, directory, contextTokens, progress }: BuiltInOptions): Promise<Model> {
  const choice = choose(name, directory);
  const label = `${choice.name} (built in)`;
  const options = JSON.stringify({ choice, contextTokens } satisfies ChatOptions);
  const child = createModelProcess<ChatCall, ChatReply>('chat-process.js', [options], progress);
  /** A model that has not been seen is taken to be small, which trusts it with least. */
  let loaded: Loaded = { contextTokens: Math.min(SMALL_WINDOW, contextTokens ?? Infinity), small: true, device: '' };

  async function call(request: ChatCall, watching?: Pick<ModelRequest, 'signal' | 'onText'>): Promise<ChatReply> {
    try {
      return await child.call(request, watching);
    } catch (error) {
      watching?.signal?.throwIfAborted();
      throw new ModelError('unreachable', `The built-in model cannot run. ${messageOf(error)} ${REMEDY}`);
    }
  }

  async function load(signal?: AbortSignal): Promise<void> {
    if (!loaded.device) loaded = (await call('load', { signal })) as Loaded;
  }

  async function abilities(): Promise<Abilities> {
    // One of the family is known to be small, and is not downloaded until it has to write.
    if (!choice.repack) await load().catch(() => {});
    return { contextTokens: loaded.contextTokens, takesImages: false, takesTools: !loaded.small };
  }

  async function complete(request: ModelRequest): Promise<Completion> {
    const { messages, maxTokens, temperature, json, toolChoice, signal, onText } = request;
    await load(signal);
    const tools = loaded.small || toolChoice ? undefined : request.tools;
    const completion = (await call(
      { messages, maxTokens, temperature, json, tools },
      { signal, onText },
    )) as Completion;
    if (completion.text || completion.toolCalls.length > 0) return completion;
    throw new ModelError('empty', `The built-in model gave no answer. ${REMEDY}`);
  }

  async function check(): Promise<Omit<Check, 'name'>> {
    try {
      if (!(await call('find'))) return { status: 'warn', detail: `${label} is downloaded on first use. ${REMEDY}` };
      await complete({ purpose: 'reply', messages: [{ role: 'user', content: 'Say hello.' }], maxTokens: 8 });
    } catch (error) {
      return { status: 'fail', detail: messageOf(error) };
    }
    const facts = `${label} answers, on the ${loaded.device}. Window: ${loaded.contextTokens.toLocaleString('en')} tokens. Images: no.`;
    return { status: 'ok', detail: loaded.small ? `${facts} It is small. ${REMEDY}` : facts };
  }

  if (!choice.repack) loaded = { ...loaded, ...((await call('find').catch(() => null)) as Found) };
  return {
    label,
    get contextTokens() {
      return loaded.contextTokens;
    },
    get takesTools() {
      return !loaded.small;
    },
    get small() {
      return loaded.small;
    },
    takesImages: false,
    metered: false,
    abilities,
    prepare: () => load(),
    complete,
    check: async () => [{ name: 'Model', ...(await check()) }],
    close: child.close,
  };
}
