import type { Feature } from '../core/feature.js';
import { ownCasts } from './casts/feature.js';
import { confirmations } from './confirmations.js';
import { learning } from './learning/feature.js';
import { memory } from './memory/feature.js';
import { reminders } from './reminders/feature.js';
import { stages } from './stages/feature.js';

/** Hooks run in this order. Learning looks at the stage, so stages come first. */
export const FEATURES: readonly Feature[] = [stages, memory, learning, ownCasts, reminders, confirmations];
