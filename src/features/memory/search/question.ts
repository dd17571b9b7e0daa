import { termsOf } from '../../../text/terms.js';
import { asksTime, type Period, periodIn } from './period.js';
import { type ScopeIndex, speakerOf } from './scope-index.js';

/** Each term gets a bit of a mask. */
const MOST_TERMS = 30;
const READ_CHARACTERS = 2000;
const NAME = /\p{Lu}[\p{L}\p{M}]{0,40}(?:['’]s\b)?[,:]? ?/gu;

export interface Asked {
  text: string;
  /** The text without the personas' names. */
  gist: string;
  at: number;
  /** Where "yesterday" is meant. UTC unless given. */
  timeZone?: string;
  person?: string;
  /** The personas whose words are asked after, each by its `personaKey`. */
  personas?: string[];
}

export interface Question {
  /** Without the names of speakers, which say whose message is wanted and not what is in it. */
  subject: string;
  /** The rarest first, each with its weight. The weights of those that occur at all add up to 1. */
  terms: { term: number; weight: number }[];
  /** Who is asked about: those named, the first before the others, or else someone who asks about themselves. */
  speakers: Set<number>[];
  period: Period | undefined;
  asksTime: boolean;
}

function weighted(terms: number[], indexes: ScopeIndex[]): Question['terms'] {
  const total = indexes.reduce((sum, { entries }) => sum + entries.length, 0);
  const found = [...new Set(terms)]
    .flatMap((term) => {
      const holders = indexes.reduce((sum, { postings }) => sum + (postings.get(term)?.length ?? 0), 0);
      return holders > 0 ? { term, weight: Math.log(1 + (total - holders + 0.5) / (holders + 0.5)) } : [];
    })
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_TERMS);
  const sum = found.reduce((all, { weight }) => all + weight, 0);
  return found.map(({ term, weight }) => ({ term, weight: weight / sum }));
}

function bothEnds(text: string): string {
  const half = READ_CHARACTERS / 2;
  return text.length > READ_CHARACTERS ? `${text.slice(0, half)} ${text.slice(-half)}` : text;
}

export function readQuestion(asked: Asked, indexes: ScopeIndex[]): Question {
  const { person = '', personas = [] } = asked;
  const text = bothEnds(asked.text);
  const called = (term: number): number[] => indexes.flatMap(({ names }) => [...(names.get(term) ?? [])]);
  const subject = bothEnds(asked.gist).replace(NAME, (word) => (termsOf(word).flatMap(called).length > 0 ? '' : word));
  const named = [personas.map((persona) => speakerOf({ person, persona })), ...termsOf(text).map(called)];
  const speakers = named.filter(({ length }) => length > 0).map((ids) => new Set(ids));
  if (speakers.length === 0 && /\b(?:i|my)\b/i.test(text))
    speakers.push(new Set([speakerOf({ person, persona: null })]));
  const terms = weighted(termsOf(subject), indexes);
  return {
    subject,
    // "Who is Dana?" has nothing but the name to go by.
    terms: terms.length > 0 ? terms : weighted(termsOf(bothEnds(asked.gist)), indexes),
    speakers,
    period: periodIn(text, asked.at, Math.max(...indexes.map(({ latestAt }) => latestAt)), asked.timeZone),
    asksTime: asksTime(text),
  };
}
