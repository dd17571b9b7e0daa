/** Why a file was not read. Each has a text in assets/messages, as `files.NAME`. */
export const FILE_PROBLEMS = [
  'tooLarge',
  'tooMany',
  'notDownloaded',
  'notText',
  'notPdf',
  'locked',
  'scan',
  'tooManyPages',
  'tooHeavy',
  'notImage',
  'tooManyPixels',
  'notTranscribed',
  'noSpeech',
] as const;
export type FileProblem = (typeof FILE_PROBLEMS)[number];

/** What a file is said to be. */
export interface Labelled {
  name?: string;
  /** With its `charset`, if one was declared. */
  mediaType?: string;
}

/** A file with its content, as opposed to one that a platform keeps. */
export interface Upload extends Labelled {
  name: string;
  data: Uint8Array;
  /** It was recorded as a voice message. */
  voice?: boolean;
}
