// Works out what one person prefers, from what they asked for and from how they took each reply.

import type { Cast, Persona, Tone } from '../../../domain/cast.js';
import { type Feeling, Taste } from '../../../domain/feedback.js';
import { best, groupBy, mean, median, sum } from '../math.js';
import type { Impression, Wish } from '../schemas.js';
import { feelingsOf, scoreOf } from './impressions.js';
import type { PersonalRecord } from './record.js';

/** `share` is how much of the thing in question they had, from 0 to 1, and `score` how they took it, from -1 to 1. */
interface Observation {
  share: number;
  score: number;
}

/** By how much a liking may raise the score. */
const EFFECTS = [0.4, 0.8, 1.3, 1.8];
/** Without a floor, one kind word among silences would look like certainty. */
const LEAST_VARIANCE = 0.2;

/** The Bayes factor for the score rising with the share, against its being the same whatever they have. */
function oddsOfLiking(observations: readonly Observation[]): number {
  const usual = {
    share: mean(observations.map(({ share }) => share)),
    score: mean(observations.map(({ score }) => score)),
  };
  const squares = (effect: number): number =>
    sum(observations.map(({ share, score }) => (score - usual.score - effect * (share - usual.share)) ** 2));
  const without = squares(0);
  const odds = EFFECTS.map(squares).map((within) => {
    const variance = Math.max(LEAST_VARIANCE, (without + within) / 2 / Math.max(1, observations.length - 1));
    return Math.exp((without - within) / (2 * variance));
  });
  return mean(odds);
}

type Trait = (impression: Impression) => boolean;

/** Stand for the replies that they have not had, so that praise counts even if only one persona has answered. */
const UNHEARD: Observation[] = Array.from({ length: 3 }, () => ({ share: 0, score: 0 }));
/** The chance that ratings, or the length of someone's next message, show their taste at all. */
const TELLING = { ratings: 0.7, length: 0.3 };

function byScore(impressions: readonly Impression[], has: Trait): Observation[] {
  return impressions.flatMap((one) => {
    const score = scoreOf(one);
    return score === null ? [] : { share: Number(has(one)), score };
  });
}

/** Returns the odds that a person likes replies with some trait. */
function weigher(impressions: readonly Impression[], baseline: readonly Observation[] = []): (has: Trait) => number {
  const rated = [
    ...groupBy(
      impressions.filter(({ rating }) => rating !== null),
      ({ conversation }) => conversation,
    ).values(),
  ];
  // Length is measured against their own, so that someone who is always brief is not always unhappy.
  const silent = impressions.filter((one) => one.nextLength && scoreOf(one) === 0);
  const usual = median(silent.map(({ nextLength }) => nextLength ?? 0));
  const lengthScore = ({ nextLength }: Impression): number =>
    Math.max(-1, Math.min(1, Math.log2((nextLength ?? usual) / usual) / 2));
  const ifTelling = (chance: number, observations: Observation[]): number =>
    1 - chance + chance * oddsOfLiking(observations);

  return (has) =>
    oddsOfLiking([...baseline, ...byScore(impressions, has)]) *
    ifTelling(
      TELLING.ratings,
      rated.map((rows) => ({ share: rows.filter(has).length / rows.length, score: ((rows[0]?.rating ?? 3) - 3) / 2 })),
    ) *
    ifTelling(
      TELLING.length,
      silent.map((one) => ({ share: Number(has(one)), score: lengthScore(one) })),
    );
}

/** Prior chances: that they have a favourite, that they want whoever fits the subject, that they like one tone. */
const PRIOR = { favourite: 0.4, fit: 0.3, neither: 0.3, tone: 0.03 };
/** How much likelier a favourite is the persona who suits their archetype, or the space. */
const SUITS_THEIR_KIND = 2;
/** The chance at which a favourite or a tone is taken as known. */
const KNOWN = 0.8;
/**
 * The odds needed to avoid a persona unasked, to prefer a favourite to those whom they have really heard, and to prefer
 * one to whoever's subject it is.
 */
const ODDS = { avoid: 100, overOthers: 4, overFit: 6 };
const FEWEST_COMPLAINTS = 4;
const TONES_LIKED: Tone[] = ['gentle', 'direct', 'challenging'];

type Statement = Pick<Wish, 'kind' | 'value' | 'storedAt'> & { withdrawn?: boolean };

const ASKED_FOR: Partial<Record<Feeling, Pick<Wish, 'kind' | 'value'>>> = {
  'too-long': { kind: 'length', value: 'short' },
  'too-short': { kind: 'length', value: 'long' },
  'too-harsh': { kind: 'tone', value: 'gentle' },
  'too-soft': { kind: 'tone', value: 'direct' },
};

/** What they last asked for of one kind, with `/memory` or in so many words. */
function lastStated({ impressions, wishes }: PersonalRecord, kind: Wish['kind']): string | undefined {
  const remarked = impressions.flatMap((one) =>
    feelingsOf(one).flatMap((feeling): Statement[] => {
      const asked = ASKED_FOR[feeling];
      return asked ? [{ ...asked, storedAt: one.storedAt }] : [];
    }),
  );
  const all = [...remarked, ...wishes].filter((one) => one.kind === kind).sort((a, b) => a.storedAt - b.storedAt);
  return all.at(-1)?.withdrawn ? undefined : all.at(-1)?.value;
}

/** The impressions since they last took back a preference of this kind, or about this persona. */
function sinceWithdrawal({ impressions, wishes }: PersonalRecord, kind: Wish['kind'], persona?: string): Impression[] {
  const taken = wishes.find((wish) => wish.withdrawn && wish.kind === kind && (!persona || wish.value === persona));
  return taken ? impressions.filter(({ storedAt }) => storedAt > taken.storedAt) : impressions;
}

function isAvoided(record: PersonalRecord, id: string): boolean {
  if (record.wishes.some(({ kind, value, withdrawn }) => kind === 'avoided' && value === id && !withdrawn)) return true;
  const impressions = sinceWithdrawal(record, 'avoided', id);
  // A kind word to them makes up for "not you again".
  const theirs = impressions.filter(({ persona }) => persona === id);
  const sincePraise = theirs.slice(theirs.findLastIndex((one) => (scoreOf(one) ?? 0) > 0) + 1);
  if (sincePraise.some((one) => feelingsOf(one).includes('unwanted'))) return true;
  // An answer that was not theirs to give is not held against them.
  const fair = impressions.filter(({ fit }) => fit !== 'another');
  const isOutweighed = oddsOfLiking(byScore(fair, ({ persona }) => persona !== id)) >= ODDS.avoid;
  return isOutweighed && sincePraise.filter((one) => (scoreOf(one) ?? 0) < 0).length >= FEWEST_COMPLAINTS;
}

export interface Estimate {
  taste: Taste;
  /** By persona id, the chance that they are this person's favourite. */
  chances: Map<string, number>;
  /** The chance that this person simply wants whoever fits the subject. */
  wantsFit: number;
  /** They named their favourite, or have taken that one's replies better than those of whoever's subject it was. */
  outweighsFit: boolean;
}

/** `suited` are the roles that have done well with people like them. */
export function estimateTaste(record: PersonalRecord, cast: Cast, suited: readonly string[] = []): Estimate {
  const personas = cast.personas.filter(({ muted }) => !muted);
  const impressions = sinceWithdrawal(record, 'favourite');
  const oddsOf = weigher(impressions, UNHEARD);
  const priorOf = ({ role }: Persona): number => (suited.includes(role) ? SUITS_THEIR_KIND : 1);
  const each = PRIOR.favourite / sum(personas.map(priorOf));
  const weights = personas.map((one) => each * priorOf(one) * oddsOf(({ persona }) => persona === one.id));
  const forFit = PRIOR.fit * oddsOf(({ fit }) => fit === 'theirs');
  const total = sum(weights) + forFit + PRIOR.neither;
  const chances = new Map(personas.map(({ id }, index) => [id, (weights[index] ?? 0) / total]));

  const chosen = personas.find(({ id }) => id === lastStated(record, 'favourite'))?.id;
  const avoided = personas.map(({ id }) => id).filter((id) => id !== chosen && isAvoided(record, id));
  // Someone who thanks everybody has no favourite, though they may have heard only one persona so far.
  const beats = (id: string, rivals: readonly Impression[]): number => weigher(rivals)(({ persona }) => persona === id);
  const [likeliest] = [...chances].find(([id, chance]) => chance >= KNOWN && !avoided.includes(id)) ?? [];
  const favourite = chosen ?? (likeliest && beats(likeliest, impressions) >= ODDS.overOthers ? likeliest : null);
  const fitting = impressions.filter(({ persona, fit }) => persona === favourite || fit === 'theirs');

  const oddsOfTone = weigher(sinceWithdrawal(record, 'tone'));
  const toneOdds = TONES_LIKED.map((tone) => ({ tone, odds: oddsOfTone((one) => one.tone === tone) }));
  const liked = best(toneOdds, ({ odds }) => odds);
  // A tone must explain more than the persona or the subject that it came with.
  const shownTone = liked && PRIOR.tone * liked.odds >= (KNOWN / (1 - KNOWN)) * Math.max(1, total) ? liked.tone : null;
  const [tone, length] = [lastStated(record, 'tone') ?? shownTone, lastStated(record, 'length') ?? null];
  return {
    taste: Taste.parse({ favourite, avoided, tone, length }),
    chances,
    wantsFit: forFit / total,
    outweighsFit: chosen !== undefined || (favourite !== null && beats(favourite, fitting) >= ODDS.overFit),
  };
}
