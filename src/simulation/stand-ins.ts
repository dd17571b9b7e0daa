import { PlatformError } from '../domain/errors.js';
import type { Clock } from '../ports/clock.js';
import type { Model } from '../ports/model.js';
import type { Platform } from '../ports/platform.js';

export const PLATFORM = 'simulation';

/** Simulated people care who answers and in what tone, not what is said, so replies are placeholders. */
export function placeholderModel(): Model {
  const abilities = { contextTokens: 2048, takesImages: false, takesTools: false };
  const usage = { prompt: 0, cached: 0, answer: 0 };
  let written = 0;
  return {
    label: 'placeholders for a simulation (no model)',
    ...abilities,
    small: true,
    metered: false,
    prepare: async () => {},
    abilities: async () => abilities,
    complete: async () => ({
      text: `Simulated placeholder ${++written}.`,
      toolCalls: [],
      cutOff: false,
      usage,
      tokens: 0,
    }),
    check: async () => [],
    close: async () => {},
  };
}

/** Takes every post and shows none. */
export function silentPlatform(): Platform {
  let posted = 0;
  return {
    name: PLATFORM,
    commandPrefix: '/',
    maxPostLength: Number.MAX_SAFE_INTEGER,
    maxFileBytes: Number.MAX_SAFE_INTEGER,
    privateNotices: true,
    inProcess: true,
    post: async () => `post-${++posted}`,
    findPosts: async () => [],
    removePost: async () => false,
    showTyping: () => () => {},
    react: async () => {},
    notify: async () => {},
    announce: async () => {},
    openThread: async () => undefined,
    async download() {
      throw new PlatformError('refused', 'Simulated people attach no files.');
    },
  };
}

export interface SimulatedClock extends Clock {
  pass(ms: number): void;
}

export function simulatedClock(start: number): SimulatedClock {
  let time = start;
  const pass = (ms: number): void => {
    time += ms;
  };
  return { now: () => time, pass, sleep: async (ms) => pass(ms) };
}
