import type { PlannedTurn } from '../core/turn.js';
import type { Persona } from '../domain/cast.js';
import type { Speaker } from '../domain/decision.js';
import { messageOf } from '../domain/errors.js';
import type { Message } from '../domain/message.js';
import { SECOND } from '../domain/time.js';
import { lastOf } from './burst.js';
import { linkPost } from './send.js';

const AFTER_ANOTHER = { usual: [1 * SECOND, 2 * SECOND], chime: [3 * SECOND, 5 * SECOND] } as const;
export const LONGEST_PAUSE = AFTER_ANOTHER.chime[1];
const AFTER_OWN = 2 * SECOND;
const ACTION = { after: 2 * SECOND, chance: 0.2 };

/** The pauses and stage actions of one turn. With `instant` pacing there are none. */
export interface Pace {
  /** When it will be this speaker's moment. */
  momentOf(speaker: Speaker): number;
  /** Waits until the persona may post again. */
  beforePost(persona: string): Promise<void>;
  posted(persona: string): void;
  /** Now and then, fills a long wait for the model's first words with a stage action. */
  fillWait(persona: Persona): Promise<void>;
}

export function createPace(
  { core, lease: { signal }, channel, settings, turn, burst, startedAt }: PlannedTurn,
  history: Message[],
): Pace {
  const { clock, random } = core;
  const natural = settings.pacing === 'natural' && turn.decision.source !== 'crisis';
  // Someone who wrote after a persona's last post has seen it, and is not kept waiting.
  const unseen = history.filter(({ storedAt }) => storedAt > lastOf(burst).storedAt);
  const lastPostBy = new Map(unseen.map(({ persona, storedAt }) => [persona, storedAt]));
  let mayAct = natural && settings.flags.actions && turn.decision.tone !== 'gentle';
  let lastReplyAt: number | undefined;

  /** A time that lies ahead was noted before the clock was put back. */
  function after(since: number | undefined, ms: number): number {
    return natural && since !== undefined ? Math.min(since, clock.now()) + ms : 0;
  }

  async function act(persona: Persona, text: string): Promise<void> {
    const { place } = channel;
    try {
      const post = { key: `${turn.id}/action/${turn.storedAt}`, persona, text, kind: 'action' } as const;
      const postId = await core.platform(place.platform).post(place, post, signal);
      await linkPost(core, place, postId, { person: turn.person, persona: persona.id, message: null });
    } catch (error) {
      core.monitor.event('platformProblem', { turn: turn.id, platform: place.platform, cause: messageOf(error) });
    }
  }

  return {
    async beforePost(persona) {
      const left = after(lastPostBy.get(persona), AFTER_OWN) - clock.now();
      if (left > 0) await clock.sleep(left, signal);
    },
    momentOf({ persona, part }) {
      const [least, most] = part === 'chime' || part === 'debate' ? AFTER_ANOTHER.chime : AFTER_ANOTHER.usual;
      return Math.max(after(lastReplyAt, least + random() * (most - least)), after(lastPostBy.get(persona), AFTER_OWN));
    },
    posted(persona) {
      lastReplyAt = clock.now();
      lastPostBy.set(persona, lastReplyAt);
    },
    async fillWait(persona) {
      if (!mayAct || clock.now() - startedAt < ACTION.after) return;
      mayAct = false;
      const text = persona.actions[Math.floor(random() * persona.actions.length)];
      if (text && random() < ACTION.chance) await act(persona, text);
    },
  };
}
