export const LIMITS = {
  messageCharacters: 40_000,
  /** Of each embed or preview in a message. */
  embedCharacters: 6000,
  /** A file that is attached, linked or added to a cast. */
  fileBytes: 25 * 1024 * 1024,
  /** Of the text of attached files, in one prompt: about 64,000 tokens. */
  fileTextBytes: 256_000,
  /** How many attached files one prompt shows. */
  documents: 10,
  images: 4,
  pdfPages: 2000,
  imagePixels: 50_000_000,
  castFileBytes: 256 * 1024,
  /** All of a cast's reference notes together. */
  referenceBytes: 1024 * 1024,
  /** The most that a persona's lore may ask for, in messages searched and in tokens. */
  loreDepth: 100,
  loreTokens: 100_000,
  imageBytes: 20 * 1024 * 1024,
  personas: 50,
  /** Example messages for one persona. */
  examples: 200,
  speakers: 3,
  /** Replies to one message in a debate, or when everyone is asked. */
  panel: 6,
} as const;
