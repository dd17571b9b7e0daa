import type { Feature } from '../core/feature.js';
import { ownCasts } from './casts/feature.js';
import { characters } from './characters.js';
import { confirmations } from './confirmations.js';
import { documents } from './documents/feature.js';
import { learning } from './learning/feature.js';
import { memory } from './memory/feature.js';
import { reminders } from './reminders/feature.js';
import { speech } from './speech.js';
import { stages } from './stages/feature.js';

/** Hooks run in this order. Learning looks at the stage, so stages come first. */
export const FEATURES: readonly Feature[] = [
  stages,
  characters,
  documents,
  memory,
  learning,
  ownCasts,
  reminders,
  confirmations,
  speech,
];
