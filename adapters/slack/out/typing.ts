import type { Monitor } from '../../../src/ports/monitor.js';
import type { Api } from '../api.js';
import { failedWith } from '../errors.js';
import { report } from '../logger.js';

/** Apps have no typing indicator, so 👀 sits on a message while any persona is writing a reply to it. */
export interface Typing {
  show(channel: string, timestamp: string): () => void;
  /** Resolves when the calls under way have ended, so that stopping leaves no 👀 behind. */
  settled(): Promise<unknown>;
}

export function createTyping(api: Api, monitor: Monitor): Typing {
  const marks = new Map<string, { writers: number; shown: boolean; work: Promise<void> }>();

  function change(channel: string, timestamp: string, writers: 1 | -1): void {
    const key = `${channel}/${timestamp}`;
    const mark = marks.get(key) ?? { writers: 0, shown: false, work: Promise.resolve() };
    marks.set(key, mark);
    mark.writers += writers;

    const work = mark.work.then(async () => {
      const wanted = mark.writers > 0;
      const reaction = { channel, timestamp, name: 'eyes' };
      try {
        // A late 👀 is of no use, while one left behind misleads.
        if (wanted && !mark.shown) await api.call((slack) => slack.reactions.add(reaction), { patienceMs: 0 });
        if (!wanted && mark.shown) await api.call((slack) => slack.reactions.remove(reaction));
      } catch (error) {
        const harmless = failedWith(error, 'already_reacted', 'no_reaction', 'message_not_found', 'missing_scope');
        if (!harmless) report(monitor, 'showing that a reply is being written', error);
      }
      mark.shown = wanted;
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
