import type { Check } from './monitor.js';

export interface ToolCall {
  id: string;
  name: string;
  /** Parsed JSON that nobody has validated. */
  input: unknown;
  /** The provider's own, which it wants back with the call. */
  thought?: unknown;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  /** `data:` URLs. A model that turns out to take none is told that there were some. */
  images?: string[];
  /** Of an `assistant` message, as its completion gave them. One `tool` message follows for each. */
  toolCalls?: ToolCall[];
  /** Of a `tool` message: the call whose result it holds. */
  toolCallId?: string;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  /** `reply` and `draft` go to the main model; the others go to the router model. */
  purpose: 'reply' | 'draft' | 'route' | 'summary' | 'notes' | 'analysis';
  /** One system message, then `user` and `assistant` in turn, beginning and ending with `user`, then any tool calls and their results. */
  messages: ChatMessage[];
  /** The length of the visible answer. */
  maxTokens: number;
  /** A persona's own choices. */
  model?: string;
  temperature?: number;
  /** Asks for a JSON object. The caller still validates it. */
  json?: boolean;
  /** Left out for a model that has no tool calls. */
  tools?: ToolSpec[];
  /** `none` asks for words, from a model that has had its turn with the `tools`. */
  toolChoice?: 'none';
  /**
   * Streams the answer. It gets the whole text so far, without reasoning or tool calls, and a retry begins that anew.
   * Where the endpoint cannot stream it is never called. The completion's text is the one that holds.
   */
  onText?: (textSoFar: string) => void;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** In tokens, estimated where the provider does not say. */
export interface Usage {
  prompt: number;
  /** The part of the prompt that the provider had in its cache. */
  cached: number;
  /** With any reasoning. */
  answer: number;
  /** In US dollars, where the provider or a price tells. */
  cost?: number;
}

/** In US dollars for one token. */
export interface Price {
  prompt: number;
  answer: number;
  cached?: number;
}

export interface Completion {
  /** Without reasoning. Empty only beside a tool call. */
  text: string;
  toolCalls: ToolCall[];
  /** It stopped at the token cap. */
  cutOff: boolean;
  usage: Usage;
  /** What it takes from a budget: prompt and answer together, with cached tokens at their discount. */
  tokens: number;
}

/** What a model can be given, and at what price. */
export interface Abilities {
  /** The prompt and the answer must fit in this together. */
  readonly contextTokens: number;
  readonly takesImages: boolean;
  readonly takesTools: boolean;
  readonly price?: Price;
}

/** Its own `Abilities` are those of the main model, as far as they are known yet. */
export interface Model extends Abilities {
  /** For people: "MODEL at api.openai.com". */
  readonly label: string;
  /** Too weak and slow to be trusted with routing or a crisis, and best given short prompts. */
  readonly small: boolean;
  /** Its tokens count toward the operator's ceiling. */
  readonly metered: boolean;
  /** Does what must be done before the first answer, such as a download. */
  prepare(): Promise<void>;
  /** Of the model that such a request would go to. Only the first call for each model waits, and none fails. */
  abilities(request: Pick<ModelRequest, 'purpose' | 'model'>): Promise<Abilities>;
  /** Tries again a few times where that can help, then throws a `ModelError`. */
  complete(request: ModelRequest): Promise<Completion>;
  /** `others` are models that personas use, or may. */
  check(others?: string[]): Promise<Check[]>;
  close(): Promise<void>;
}

export interface Embedder {
  /** Vectors from embedders with different ids are not comparable. */
  readonly id: string;
  /** One unit-length vector for each text, whatever else is in the batch. The first call may download the model. */
  embed(texts: string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** Told how a download or a conversion is going, with `done` equal to `total` at its end. */
export type Progress = (task: string, done: number, total: number) => void;
