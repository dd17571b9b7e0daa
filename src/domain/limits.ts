export const LIMITS = {
  /** A message together with the text files attached to it. */
  messageCharacters: 40_000,
  castFileBytes: 256 * 1024,
  imageBytes: 20 * 1024 * 1024,
  personas: 50,
  speakers: 3,
} as const;
