// The likely speakers write while the router is being asked. Nothing is shown, and no tool runs, until it has answered.

import type { PlannedTurn } from '../core/turn.js';
import type { Turn } from '../domain/turn.js';
import { inBackground } from '../util/async.js';
import type { GeneratedTurn } from './generate.js';

type Generated = PlannedTurn | GeneratedTurn;

/** All that a draft would have been written differently for. */
function briefOf({ decision, after }: Turn): string {
  const { speakers, source, tone, format, signals, language, stage } = decision;
  const crisis = source === 'crisis' && (language ?? 'en');
  return JSON.stringify([
    speakers,
    crisis,
    tone === 'gentle',
    format,
    signals.distress,
    stage,
    after?.course.hasMatter,
  ]);
}

/** Starts on the guess. The result takes the settled plan, and keeps those drafts if they suit it. */
export function draftAhead(
  guess: PlannedTurn,
  settling: Promise<PlannedTurn>,
  generate: (planned: PlannedTurn) => Promise<Generated>,
): (settled: PlannedTurn) => Promise<Generated> {
  const overturned = new AbortController();
  const suits = ({ turn }: PlannedTurn): boolean => briefOf(turn) === briefOf(guess.turn);
  const confirmed = inBackground(
    settling.then((settled) => {
      if (!suits(settled)) overturned.abort();
      overturned.signal.throwIfAborted();
    }),
  );
  const lease = { ...guess.lease, signal: AbortSignal.any([guess.lease.signal, overturned.signal]) };
  const early = inBackground(generate({ ...guess, lease, confirmed }));

  return async (settled) => {
    if (!suits(settled)) return generate(settled);
    // The drafts know their speakers by identity.
    const decision = { ...settled.turn.decision, speakers: guess.turn.decision.speakers };
    return { ...(await early), turn: { ...settled.turn, decision } };
  };
}
