import type { Message } from '../../domain/message.js';
import { type Hearing, hear } from '../../routing/hear.js';
import { signalsByWords } from '../../routing/signals/words.js';
import type { Situation } from '../../routing/situation.js';
import { burstWindow, endsInQuestion, lastOf } from './burst.js';
import type { Scene } from './scene.js';

/** "Kofi?" calls him; the question is still to come. */
const SHORTEST_QUESTION = 12;
const PEOPLES_OWN_TALK: Hearing['audience'][] = ['nobody', 'person', 'overheard'];

/** A complete question to a persona, a command or a crisis. */
function cannotWait({ said, cast }: Situation, hearing: Hearing): boolean {
  const called = hearing.audience === 'personas' || said.mentionsBot;
  const complete = called && said.text.length >= SHORTEST_QUESTION && endsInQuestion(said.text);
  return complete || said.request !== null || signalsByWords(said.text, cast).crisis;
}

/** Turns are taken in order, so waiting for more of people's own talk would delay whoever has since asked the cast. */
function holdsUpOthers({ situation, hearing, behind }: Scene): boolean {
  const isPressing = ({ person, authorName, text, at, mentionsBot, mentionsPeople, request }: Message): boolean => {
    const author = { id: person, name: authorName };
    const theirs = { ...situation, said: { author, text, at, mentionsBot, mentionsPeople, request, repliesTo: null } };
    return cannotWait(theirs, hear(theirs));
  };
  return PEOPLES_OWN_TALK.includes(hearing.audience) && behind.some(isPressing);
}

/** How much longer to wait for the rest of a burst. */
export function timeToWait(scene: Scene, now: number): number {
  const { burst, situation, hearing } = scene;
  const window = burstWindow(situation.conduct, situation.bond);
  const left = lastOf(burst).storedAt + window - now;
  // More than two windows left means that a clock has been put back.
  if (left <= 0 || left > 2 * window) return 0;
  return cannotWait(situation, hearing) || holdsUpOthers(scene) ? 0 : left;
}
