import { stemmer } from 'stemmer';
import type { Cast } from '../../domain/cast.js';
import type { Signals } from '../../domain/signals.js';

const stems = (text: string): string[] => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map(stemmer);

/** What a message means, judged by its words alone. */
export function signalsByWords(text: string, cast: Cast): Signals {
  const said = new Set(stems(text));
  const fit = (topics: string[]): number =>
    1 - 0.5 ** topics.filter((topic) => stems(topic).every((stem) => said.has(stem))).length;
  const crisis = /\b(kill myself|suicidal|end my life|want to die|hurt myself)\b/i.test(text);
  return {
    crisis,
    distress: crisis || /\b(scared|terrified|anxious|depressed|lonely|hopeless|overwhelmed|sad)\b/i.test(text),
    commitment: /\b(i will|i'll|i'm going to|i've decided)\b/i.test(text),
    confusion: /\b(confused|don't understand|what do you mean)\b/i.test(text),
    pushback: /\b(i disagree|won't work|you're wrong)\b/i.test(text),
    celebration: /\b(i got the job|i did it|i passed)\b/i.test(text),
    question: /[?？]/.test(text),
    seeksAdvice: /\b(should i|how do i|advice)\b/i.test(text),
    topics: Object.fromEntries(cast.personas.map((persona) => [persona.id, fit(persona.topics)])),
    category: cast.categories.find((category) => fit(category.topics) > 0)?.id ?? null,
    byMeaning: false,
  };
}
