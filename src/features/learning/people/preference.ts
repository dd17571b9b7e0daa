// What one person's own preferences ask of a turn. They come before what suits their archetype, and before balance.

import type { Persona } from '../../../domain/cast.js';
import type { Personal } from '../../../domain/feedback.js';
import { withBonus } from '../../../routing/bids.js';
import type { RankedInput } from '../../../routing/input.js';
import { isAdminsChoice } from '../assignment.js';
import { cheapChoices, plausible } from '../latitude.js';
import { best, sum } from '../math.js';
import type { Impression, Playbook } from '../schemas.js';
import { changesBy, lastAnswers, receptionOf, scoreOf, wentBadly } from './impressions.js';
import type { PersonalRecord } from './record.js';
import { type Estimate, estimateTaste } from './taste.js';

export interface Acquaintance {
  record: PersonalRecord;
  /** The ids of the open conversation, and of the messages that this turn answers. */
  conversation: string | undefined;
  messages: readonly string[];
  /** False where nothing is learned from them. */
  observed: boolean;
}

export interface Preferred {
  /** Without those whom they avoid, and with the bids leaning to whom they may like. */
  input: RankedInput;
  personal: Personal;
  /** Those whom a guess may call on. */
  cheap: Persona[];
}

/**
 * From this chance of being their favourite, a persona answers somewhat more often than that. The others are left room
 * to be heard, and more of it while they hardly have been.
 */
const LEANING = { from: 0.25, boldness: 1.5, most: 0.9, mostUncompared: 0.5, compared: 3 };
/** A likely favourite goes before whoever fits once that explains how they took replies this many times better. */
const OVER_FIT = { chance: 0.35, times: 3 };
/** Someone who is this likely to want whoever fits the subject keeps that persona, even after a bad answer. */
const WANTS_FIT = 0.35;
/** Enough to rival the penalty for having just spoken, so that those whom they have not heard get a turn. */
const WEIGHT_ON_BID = 0.3;
/** A guess does not call on a persona whose chance is under this share of the best. */
const UNLIKELY = 0.25;

/** After an answer that went badly: who may answer instead. Empty if nobody should. */
function otherVoices({ bids, tender }: RankedInput, open: readonly Impression[], { wantsFit }: Estimate): Persona[] {
  if (tender || !lastAnswers(open).some(wentBadly)) return [];
  const failed = open.filter(wentBadly).map(({ persona }) => persona);
  const choices = [plausible(bids), wantsFit < WANTS_FIT ? bids : []].map((some) =>
    some.map(({ persona }) => persona).filter(({ id }) => !failed.includes(id)),
  );
  return choices.find(({ length }) => length > 0) ?? [];
}

interface Choosing {
  estimate: Estimate;
  impressions: readonly Impression[];
  cheap: readonly Persona[];
  /** The last answer went badly, and `cheap` are the other voices. */
  changing: boolean;
  playbook: Playbook | undefined;
  /** From 0 to 1. */
  draw: number;
}

function speakerFor({ bids }: RankedInput, choosing: Choosing): Personal['speaker'] {
  const { estimate, impressions, cheap, changing, playbook, draw } = choosing;
  const { taste, chances, wantsFit, outweighsFit } = estimate;
  const favourite = (outweighsFit ? bids : plausible(bids)).find(({ persona }) => persona.id === taste.favourite);
  if (favourite) return { persona: favourite.persona.id, because: 'favourite' };
  // What follows are guesses, and those give way to an admin's choice and to what is known of people like them.
  if (playbook && (isAdminsChoice(playbook) || playbook.outweighsFit)) return null;
  const chanceOf = ({ id }: Persona): number => chances.get(id) ?? 0;
  const beatsFit = (persona: Persona): boolean =>
    chanceOf(persona) >= Math.max(OVER_FIT.chance, OVER_FIT.times * wantsFit);
  const open = new Set([...cheap, ...(changing ? [] : bids.map(({ persona }) => persona).filter(beatsFit))]);
  const likeliest = best(open, chanceOf);
  if (!likeliest) return null;
  const persona = likeliest.id;
  if (changing) return { persona, because: 'change' };

  const others = impressions.filter((one) => one.persona !== persona && scoreOf(one) !== null);
  const most = others.length >= LEANING.compared ? LEANING.most : LEANING.mostUncompared;
  const chance = chanceOf(likeliest);
  const leans = open.size > 1 && chance >= LEANING.from && draw < Math.min(LEANING.boldness * chance, most);
  return leans ? { persona, because: persona === taste.favourite ? 'favourite' : 'leaning' } : null;
}

export function withPreferences(
  given: RankedInput,
  { record, conversation, messages, observed }: Acquaintance,
  playbook: Playbook | undefined,
  draw: number,
): Preferred {
  const isOpen = (one: Impression): boolean => one.conversation === conversation;
  const reception = receptionOf(given, messages, record.impressions.filter(isOpen));
  // "Too long" counts from this very reply.
  const impressions = record.impressions.map((one) =>
    reception?.replies.includes(one.reply) ? { ...one, ...changesBy(reception) } : one,
  );
  const suited = playbook?.outweighsFit ? playbook.steps.flatMap(({ roles }) => roles) : [];
  const estimate = estimateTaste({ ...record, impressions }, given.cast, suited);
  const { avoided, tone, length } = estimate.taste;
  const welcome = given.bids.filter(({ persona }) => !avoided.includes(persona.id));
  const input = { ...given, bids: welcome.length > 0 ? welcome : given.bids };

  const others = otherVoices(input, impressions.filter(isOpen), estimate);
  const cheap = others.length > 0 ? others : cheapChoices(input);
  const speaker = speakerFor(input, { estimate, impressions, cheap, changing: others.length > 0, playbook, draw });
  const personal = { speaker, avoided, tone, length, observed, ...(reception && { reception }) };
  // Someone who has shown nothing is routed as anyone is.
  if (input.addressee.kind !== 'cast' || !impressions.some(scoreOf)) return { input, personal, cheap };

  const chanceOf = ({ id }: Persona): number => estimate.chances.get(id) ?? 0;
  const highest = Math.max(...cheap.map(chanceOf));
  const weight = (WEIGHT_ON_BID * sum([...estimate.chances.values()])) / highest;
  return {
    input: withBonus(input, (persona) => (cheap.includes(persona) && highest > 0 ? weight * chanceOf(persona) : 0)),
    personal,
    cheap: cheap.filter((persona) => chanceOf(persona) >= UNLIKELY * highest),
  };
}

const LENGTHS = {
  short: 'This person has asked for short replies: keep to a sentence or two, unless they now ask for more.',
  long: 'This person has asked for fuller replies: go into detail where there is more to say.',
};

/** For a persona's prompt. */
export function lengthNote(personal: Personal | undefined): string {
  return personal?.length ? LENGTHS[personal.length] : '';
}

/** For the router's prompt. */
export function avoidedNote({ guidance }: RankedInput): string {
  const avoided = guidance?.personal?.avoided ?? [];
  return avoided[0]
    ? `Unless they call on them, the writer would rather not hear from: ${avoided.join(', ')}.\n\n`
    : '';
}
