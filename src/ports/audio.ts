import type { Upload } from '../domain/files.js';

export interface Transcription {
  /** Empty if nobody spoke. */
  text: string;
  /** What it takes from a budget. */
  tokens: number;
}

export interface TranscriptionRequest {
  recording: Upload;
  /** Names that may be spoken, so that they are spelled as they are here. */
  names: string[];
  signal: AbortSignal;
}

export interface SpeechRequest {
  text: string;
  voice: string;
  signal: AbortSignal;
}

export interface Speech {
  data: Uint8Array;
  mediaType: string;
  /** For a file's name, without the dot. */
  extension: string;
}

/** The models that hear and speak, each there only if it is set. They throw a `ModelError`. */
export interface AudioModels {
  transcribe?(request: TranscriptionRequest): Promise<Transcription>;
  speak?(request: SpeechRequest): Promise<Speech>;
}
