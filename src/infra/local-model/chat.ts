import { randomInt, randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import {
  GgufInsights,
  getLlama,
  type LLamaChatContextShiftOptions,
  type LLamaChatGenerateResponseOptions,
  type Llama,
  LlamaChat,
  LlamaLogLevel,
  type LlamaModel,
  NoBinaryFoundError,
  readGgufFileInfo,
  resolveChatWrapper,
  type Token,
  TokenBias,
} from 'node-llama-cpp';
import pLimit from 'p-limit';
import { CoterieError } from '../../domain/errors.js';
import type { ChatMessage, Completion, ModelRequest } from '../../ports/model.js';
import { SMALL_WINDOW } from './choice.js';
import { findEchoes, notToCopy } from './echoes.js';
import { functionsOf, historyOf, shortened, withoutNulls } from './history.js';

const CAPABLE_PARAMETERS = 3e9;
/** Less than most models can take: on a CPU, every token of the prompt adds to the wait. */
const WINDOW = { cpu: 8192, gpu: 32_768 };
/** Each lane remembers its last prompt, at the price of a window's memory. With two, routing need not evict a persona's. */
const LANES = 2;
const DEFAULT_TEMPERATURE = 0.6;
/** Taken off the logit of a token that would go on copying an earlier reply. */
const ECHO_PENALTY = 6;
/** Taken off a token's logit for each time that the answer has used it. */
const REPETITION_PENALTY = 0.4;

const NO_THINKING = {
  qwen: { thoughts: 'discourage' },
  gemma4: { reasoning: false },
  harmony: { reasoningEffort: 'low' },
  seed: { thinkingBudget: 0 },
  jinjaTemplate: { reasoning: false },
} as const;

export type ChatRequest = Pick<ModelRequest, 'messages' | 'maxTokens' | 'temperature' | 'json' | 'tools'>;
type Asked = ChatRequest & Required<Pick<ModelRequest, 'signal' | 'onText'>>;
type Sampling = Pick<LLamaChatGenerateResponseOptions, 'minP' | 'repeatPenalty' | 'onToken' | 'tokenBias'>;

export interface Loaded {
  contextTokens: number;
  small: boolean;
  /** `CPU`, or the kind of GPU. */
  device: string;
}

export interface Chat {
  loaded: Loaded;
  complete(request: Asked): Promise<Completion>;
}

export async function startLlama(): Promise<Llama> {
  try {
    const llama = await getLlama({ build: 'never', progressLogs: false, logLevel: LlamaLogLevel.disabled });
    // It takes at least four by default, and threads that wait for a core hold up all the others.
    llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism());
    return llama;
  } catch (error) {
    if (!(error instanceof NoBinaryFoundError)) throw error;
    throw new CoterieError(
      `node-llama-cpp has no prebuilt binary that runs on this machine (${process.platform}, ${process.arch}). Install a C++ compiler and CMake, and run "npx node-llama-cpp source download" where Coterie is installed.`,
    );
  }
}

/** Reads only the start of the file. */
export async function isSmall(llama: Llama, path: string): Promise<boolean> {
  return (await GgufInsights.from(await readGgufFileInfo(path), llama)).totalParameters < CAPABLE_PARAMETERS;
}

/** A small model loops, and copies what it said before or was shown as a sample. */
function againstRepeats(model: LlamaModel, messages: ChatMessage[]): Sampling {
  const echoes = findEchoes(notToCopy(messages).map((phrase) => model.tokenize(phrase)));
  const answer: Token[] = [];
  return {
    minP: 0.1,
    repeatPenalty: { penalty: 1, punishTokensFilter: () => answer, frequencyPenalty: REPETITION_PENALTY },
    onToken: (tokens) => void answer.push(...tokens),
    tokenBias: () => TokenBias.for(model).set(echoes(answer) as Token[], { logit: -ECHO_PENALTY }),
  };
}

const contextShift: LLamaChatContextShiftOptions = {
  strategy: ({ chatHistory, maxTokensCount, tokenizer, chatWrapper }) => ({
    chatHistory: shortened(
      chatHistory,
      (kept) =>
        chatWrapper.generateContextState({ chatHistory: kept }).contextText.tokenize(tokenizer).length <=
        maxTokensCount,
    ),
  }),
};

async function write(chat: LlamaChat, small: boolean, request: Asked): Promise<Completion> {
  const { messages, maxTokens, temperature = DEFAULT_TEMPERATURE, json, tools = [], signal, onText } = request;
  const { model, sequence } = chat;
  const before = sequence.tokenMeter.getState();
  let written = '';
  const options = {
    ...(small && !json ? againstRepeats(model, messages) : { repeatPenalty: false as const }),
    temperature,
    // The default is the time in seconds, so a quick second try would say the same.
    seed: randomInt(2 ** 31),
    maxTokens: Math.min(maxTokens, sequence.contextSize >> 1),
    budgets: { thoughtTokens: 0 },
    contextShift,
    signal,
    onTextChunk(text: string) {
      written += text;
      onText(written.trimStart());
    },
  };
  const history = historyOf(messages);
  const grammar = json ? await model.llama.getGrammarFor('json') : undefined;
  const { response, functionCalls, metadata } =
    tools.length > 0
      ? await chat.generateResponse(history, { ...options, functions: functionsOf(tools) })
      : await chat.generateResponse(history, { ...options, grammar });
  const { usedInputTokens, usedOutputTokens: answer } = sequence.tokenMeter.diff(before);
  // The last token of a prompt is metered as the first of the answer, whose own last is never fed back.
  const prompt = Math.max(sequence.nextTokenIndex - answer, usedInputTokens) + 1;
  return {
    text: response.trim(),
    toolCalls: (functionCalls ?? []).map(({ functionName, params }) => ({
      id: randomUUID(),
      name: functionName,
      input: withoutNulls(params),
    })),
    cutOff: metadata.stopReason === 'maxTokens',
    usage: { prompt, cached: prompt - usedInputTokens - 1, answer },
    tokens: prompt + answer,
  };
}

export async function loadChat(llama: Llama, modelPath: string, contextTokens?: number): Promise<Chat> {
  const model = await llama.loadModel({ modelPath });
  const small = model.fileInsights.totalParameters < CAPABLE_PARAMETERS;
  const onGpu = Boolean(llama.gpu) && model.gpuLayers > 0;
  const max = Math.min(model.trainContextSize, contextTokens ?? (small ? SMALL_WINDOW : WINDOW[onGpu ? 'gpu' : 'cpu']));
  const context = await model.createContext({ sequences: LANES, contextSize: { max } });
  const chatWrapper = resolveChatWrapper(model, { customWrapperSettings: NO_THINKING });
  let lanes = Array.from({ length: LANES }, () => ({
    chat: new LlamaChat({ contextSequence: context.getSequence(), chatWrapper }),
    inTurn: pLimit(1),
    opening: '',
  }));

  return {
    loaded: { contextTokens: Math.min(max, context.contextSize), small, device: onGpu ? `GPU (${llama.gpu})` : 'CPU' },
    complete(request) {
      const opening = request.messages[0]?.content.slice(0, 200) ?? '';
      // The lane that has read this opening, or else the one that was used longest ago.
      const lane = lanes.find((each) => each.opening === opening) ?? (lanes[0] as (typeof lanes)[0]);
      lanes = [...lanes.filter((each) => each !== lane), { ...lane, opening }];
      return lane.inTurn(write, lane.chat, small, request);
    },
  };
}
