import { median } from './numbers.js';

const FEWEST_CONTROLS = 10;
const GOOD_ENOUGH = 7;

/** What one person's part in a conversation is judged by. */
export interface Marks {
  exported: boolean;
  reachedLastStage: boolean;
  committed: boolean;
  depth: number;
  messages: number;
  meanLength: number;
  errors: number;
  replySeconds: number;
  speakersPerTurn: number;
  rating: number | null;
}

/** From 0 to 10. */
export function qualityOf(marks: Marks): number {
  const points: [earned: boolean, worth: number][] = [
    [marks.exported, 2],
    [marks.reachedLastStage, 1],
    [marks.committed, 1],
    [marks.depth >= 7, 1],
    [marks.messages > 15, 0.5],
    [marks.meanLength > 150, 0.5],
    [marks.errors === 0, 0.5],
    [marks.replySeconds < 5, 0.5],
    [marks.messages < 5, -2],
    [marks.errors > 2, -1],
    [marks.speakersPerTurn > 4, -0.5],
  ];
  const total = points.reduce((score, [earned, worth]) => score + (earned ? worth : 0), 5);
  const score = Math.min(10, Math.max(0, total));
  return marks.rating === null ? score : (score + 2 * marks.rating) / 2;
}

/** `controls` are the qualities of conversations on ordinary routing that were rated, or unrated, as this one was. */
export function successOf(quality: number, controls: readonly number[]): number {
  if (controls.length < FEWEST_CONTROLS) return Number(quality >= GOOD_ENOUGH);
  return (Math.sign(quality - median(controls)) + 1) / 2;
}
