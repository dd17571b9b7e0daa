import type { Address } from '../../domain/decision.js';
import { type Bearer, findNames, type Named } from './names.js';
import { type Reading, readSite } from './rules/order.js';
import { findSites } from './sites.js';
import { tokeniseMessage } from './tokens.js';

/**
 * Tells whom a message speaks to from whom it speaks about. `humans` are the display names of the other people in the
 * channel. The cast's names are compiled once for each `personas` array, so pass the same one and do not change it.
 */
export function readAddress(text: string, personas: readonly Named[], humans: readonly string[]): Address {
  const tokens = tokeniseMessage(text);
  const bearers: Record<Reading, Set<Bearer>> = {
    addressed: new Set(),
    excluded: new Set(),
    mentioned: new Set(),
    unrelated: new Set(),
  };
  for (const site of findSites(tokens, findNames(tokens, personas, humans))) {
    const reading = readSite(site);
    for (const bearer of site.bearers) bearers[reading].add(bearer);
  }
  const excluded = personaIds(bearers.excluded, []);
  const addressed = personaIds(bearers.addressed, excluded);
  return {
    addressed,
    excluded,
    mentioned: personaIds(bearers.mentioned, [...excluded, ...addressed]),
    everyone: bearers.addressed.has('everyone'),
    human: bearers.addressed.has('human') || bearers.excluded.has('human'),
  };
}

function personaIds(bearers: Set<Bearer>, except: string[]): string[] {
  const ids = [...bearers].flatMap((bearer) => (typeof bearer === 'string' ? [] : [bearer.persona]));
  return [...new Set(ids)].filter((id) => !except.includes(id));
}
