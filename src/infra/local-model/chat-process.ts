import { CoterieError, messageOf } from '../../domain/errors.js';
import type { Completion } from '../../ports/model.js';
import type { Chat, ChatRequest, Loaded } from './chat.js';
import type { Choice } from './choice.js';
import { serve } from './serve.js';

export interface ChatOptions {
  choice: Choice;
  contextTokens?: number;
}

/** `find` fetches and loads nothing. It gives null if the model is not on this machine. */
export type ChatCall = 'find' | 'load' | ChatRequest;
export type Found = Pick<Loaded, 'small'> | null;
export type ChatReply = Found | Loaded | Completion;

const { choice, contextTokens }: ChatOptions = JSON.parse(process.argv[2] as string);

serve<ChatCall, ChatReply>('node-llama-cpp', async (progress) => {
  // Before any download, so that a missing package or binary is reported at once.
  const { isSmall, loadChat, startLlama } = await import('./chat.js');
  const { fetchWeights, findWeights } = await import('./weights.js');
  const llama = await startLlama();
  let loading: Promise<Chat> | undefined;

  async function load(): Promise<Chat> {
    const path = (await findWeights(choice)) ?? (await fetchWeights(choice, progress));
    return loadChat(llama, path, contextTokens).catch((error: unknown) => {
      const remedy =
        path === choice.gguf ? `Check that ${path} is a chat model in GGUF` : `Delete ${path} to have it fetched again`;
      throw new CoterieError(`It did not load (${messageOf(error)}). ${remedy}, or choose one that needs less memory.`);
    });
  }

  return async (call, signal, onText) => {
    if (call === 'find') {
      const path = await findWeights(choice);
      return path ? { small: await isSmall(llama, path).catch(() => true) } : null;
    }
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    const chat = await loading;
    return call === 'load' ? chat.loaded : chat.complete({ ...call, signal, onText });
  };
});
