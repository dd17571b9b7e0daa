import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import type { ChatMessage, Completion, ModelRequest } from '../../ports/model.js';
import { findEchoes, notToCopy } from './echoes.js';
import { loadLlama } from './llama.js';
import { CONTEXT_TOKENS, LlamaConfig } from './llama-config.js';
import { sample } from './sample.js';

const DEFAULT_TEMPERATURE = 0.6;
/** Taken off the logit of a token that would go on copying an earlier reply. */
const ECHO_PENALTY = 6;

export type ChatRequest = Pick<ModelRequest, 'messages' | 'maxTokens' | 'temperature' | 'json'>;
export type Chat = (request: ChatRequest, signal: AbortSignal) => Promise<Completion>;

/** SmolLM2's chat template. A control token that someone typed is broken up, so that it cannot start a turn. */
function render(messages: ChatMessage[]): string {
  const turns = messages.map(
    ({ role, content }) => `<|im_start|>${role}\n${content.replaceAll('<|', '< |')}<|im_end|>\n`,
  );
  return `${turns.join('')}<|im_start|>assistant\n`;
}

/** Callers trim by an estimate, which some scripts beat. The persona is at the start and the question at the end. */
function dropMiddle(tokens: number[], room: number): number[] {
  return tokens.toSpliced(Math.floor(room / 2), Math.max(0, tokens.length - room));
}

export async function loadChat(folder: string): Promise<Chat> {
  const read = async (file: string): Promise<object> => JSON.parse(await readFile(join(folder, file), 'utf8'));
  const config = LlamaConfig.parse(await read('config.json'));
  const tokenizer = new Tokenizer(await read('tokenizer.json'), await read('tokenizer_config.json'));
  const predict = await loadLlama(folder, config);

  return async ({ messages, maxTokens, temperature = DEFAULT_TEMPERATURE, json }, signal) => {
    const cap = Math.min(maxTokens, CONTEXT_TOKENS / 2);
    const opening = json ? '{' : '';
    const prompt = dropMiddle(tokenizer.encode(render(messages) + opening).ids, CONTEXT_TOKENS - cap);
    const echoes = findEchoes(notToCopy(messages).map((phrase) => tokenizer.encode(phrase).ids));
    const answer: number[] = [];
    while (answer.length < cap) {
      const logits = await predict([...prompt, ...answer], signal);
      for (const echo of echoes(answer)) logits[echo] = (logits[echo] as number) - ECHO_PENALTY;
      const token = sample(logits, answer, temperature, Math.random);
      if (token === config.eos_token_id) break;
      answer.push(token);
    }
    const text = answer.length > 0 ? opening + tokenizer.decode(answer, { skip_special_tokens: true }) : '';
    return {
      text: text.trim(),
      toolCalls: [],
      cutOff: answer.length === cap,
      usage: { prompt: prompt.length, cached: 0, answer: answer.length },
      tokens: prompt.length + answer.length,
    };
  };
}
