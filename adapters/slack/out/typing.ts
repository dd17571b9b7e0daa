import type { Monitor } from '../../../src/ports/monitor.js';
import type { Api } from '../api.js';
import { failedWith, isRefusal, report } from '../api.js';

/** Slack allows fewer removals than additions. With this many held up, adding more would leave a trail of 👀. */
const MAX_REMOVALS = 5;
const HARMLESS = ['already_reacted', 'no_reaction', 'message_not_found', 'missing_scope', 'ratelimited'];

interface Reaction {
  channel: string;
  timestamp: string;
  name: string;
}

/** Apps have no typing indicator, so 👀 sits on a message while any persona is writing a reply to it. */
export interface Typing {
  show(channel: string, timestamp: string): () => void;
  /** Resolves when the calls under way have ended, so that stopping leaves no 👀 behind. */
  settled(): Promise<unknown>;
}

export function createTyping(api: Api, monitor: Monitor): Typing {
  const marks = new Map<string, { writers: number; shown: boolean; work: Promise<void> }>();
  let removals = 0;

  function failed(error: unknown): void {
    if (!failedWith(error, ...HARMLESS)) report(monitor, 'showing that a reply is being written', error);
  }

  /** Whether it may be there now. A late 👀 is of no use, so this waits for no rate limit. */
  async function add(reaction: Reaction): Promise<boolean> {
    if (removals >= MAX_REMOVALS) return false;
    try {
      await api.call((slack) => slack.reactions.add(reaction), { patienceMs: 0 });
      return true;
    } catch (error) {
      failed(error);
      return failedWith(error, 'already_reacted') || !(isRefusal(error) || failedWith(error, 'ratelimited'));
    }
  }

  /** One that is left behind misleads, so this does wait. */
  async function remove(reaction: Reaction): Promise<void> {
    removals++;
    await api.call((slack) => slack.reactions.remove(reaction)).catch(failed);
    removals--;
  }

  function change(channel: string, timestamp: string, writers: 1 | -1): void {
    const key = `${channel}/${timestamp}`;
    const mark = marks.get(key) ?? { writers: 0, shown: false, work: Promise.resolve() };
    marks.set(key, mark);
    mark.writers += writers;

    const work = mark.work.then(async () => {
      const wanted = mark.writers > 0;
      const reaction = { channel, timestamp, name: 'eyes' };
      if (wanted && !mark.shown) mark.shown = await add(reaction);
      if (!wanted && mark.shown) {
        await remove(reaction);
        mark.shown = false;
      }
      if (!wanted && mark.work === work) marks.delete(key);
    });
    mark.work = work;
  }

  return {
    show(channel: string, timestamp: string): () => void {
      let stopped = false;
      change(channel, timestamp, 1);
      return () => {
        if (!stopped) change(channel, timestamp, -1);
        stopped = true;
      };
    },
    settled: () => Promise.all([...marks.values()].map(({ work }) => work)),
  };
}
