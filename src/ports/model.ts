import type { Check } from './monitor.js';

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
  /** `data:` URLs, only for a model that takes images. */
  images?: string[];
}

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  /** `reply` goes to the main model; the others go to the router model. */
  purpose: 'reply' | 'route' | 'summary' | 'notes' | 'analysis';
  /** One system message, then `user` and `assistant` in turn, beginning and ending with `user`. */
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
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Completion {
  /** Without reasoning. Empty only beside a tool call. */
  text: string;
  /** `input` is parsed JSON that nobody has validated. */
  toolCalls: { name: string; input: unknown }[];
  /** It stopped at the token cap. */
  cutOff: boolean;
  /** Prompt and answer together, estimated where the provider does not say. */
  tokens: number;
}

export interface Model {
  /** For people: "MODEL at api.openai.com". */
  readonly label: string;
  /** The prompt and the answer must fit in this together. */
  readonly contextTokens: number;
  readonly takesImages: boolean;
  /** Too weak and slow to be trusted with routing or a crisis, and best given short prompts. */
  readonly small: boolean;
  /** Its tokens count toward the operator's ceiling. */
  readonly metered: boolean;
  /** Does what must be done before the first answer, such as a download. */
  prepare(): Promise<void>;
  /** Tries again a few times where that can help, then throws a `ModelError`. */
  complete(request: ModelRequest): Promise<Completion>;
  check(): Promise<Check[]>;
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
