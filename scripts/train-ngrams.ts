import { type Features, featuresOf, type NgramSignal } from '../src/routing/english/ngrams.js';
import { evidenceOf } from '../src/routing/english/patterns.js';
import { sentencesOf } from '../src/routing/english/words.js';
import { probability } from '../src/routing/signals/classifiers.js';
import { type Example, isExampleFor, readExamples } from '../src/routing/signals/examples.js';

const STEPS = 250;
const RATE = 20;
const MOMENTUM = 0.9;
const DECAY = 0.00002;
/** Smaller weights are left out, which halves the file and changes next to nothing. */
const NEGLIGIBLE = 0.2;
/** A prime, to pick examples in a scattered order that is the same each time. */
const STRIDE = 7919;

type Weights = Record<string, number>;

function describe(text: string): Features {
  const sentences = sentencesOf(text);
  return featuresOf(sentences, {
    crisis: evidenceOf('crisis', sentences),
    distress: evidenceOf('distress', sentences),
  });
}

/** Real messages bury a sentence in small talk. Without this, any long message with one match in it scores as a crisis. */
function amidSmallTalk(examples: Example[]): Example[] {
  const talk = examples.filter(({ label }) => label === 'everyday').map(({ text }) => text);
  const pick = (turn: number): string => talk[(turn * STRIDE) % talk.length] ?? '';
  return examples.map(({ text, label }, index) => ({
    text: [pick(2 * index), text, pick(2 * index + 1)].join('\n'),
    label,
  }));
}

/** An example's features, by their place among all the weights. */
interface Row {
  example: Example;
  places: Int32Array;
  values: Float64Array;
}

function oddsOf({ places, values }: Row, weights: Float64Array): number {
  let odds = 0;
  for (let i = 0; i < places.length; i++) odds += (weights[places[i] as number] as number) * (values[i] as number);
  return odds;
}

function addTo(target: Float64Array, { places, values }: Row, factor: number): void {
  for (let i = 0; i < places.length; i++) {
    const place = places[i] as number;
    target[place] = (target[place] as number) + factor * (values[i] as number);
  }
}

/** Logistic regression by gradient descent. */
function learn(signal: NgramSignal, all: Row[], names: string[]): Weights {
  const rows = all.filter(({ example }) => isExampleFor(example, signal));
  const weights = new Float64Array(names.length);
  const velocity = new Float64Array(names.length);
  for (let step = 0; step < STEPS; step++) {
    for (const row of rows) {
      const error = Number(row.example.label === signal) - probability(oddsOf(row, weights));
      addTo(velocity, row, error / rows.length);
    }
    velocity.forEach((speed, place) => {
      const weight = (weights[place] as number) + RATE * speed;
      weights[place] = weight;
      velocity[place] = MOMENTUM * speed - DECAY * weight;
    });
  }
  const learned = names.map((name, place) => [name, Number(weights[place]?.toFixed(1))] as const);
  return Object.fromEntries(learned.filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE));
}

/** What assets/signals/ngram-weights.json should hold, given the examples and the patterns. */
export async function trainNgrams(): Promise<Record<NgramSignal, Weights>> {
  const written = await readExamples();
  const places = new Map<string, number>();
  const placeOf = (name: string): number => places.get(name) ?? places.set(name, places.size).size - 1;
  const rows = [...written, ...amidSmallTalk(written)].map((example): Row => {
    const features = describe(example.text);
    return {
      example,
      places: Int32Array.from(features, ([name]) => placeOf(name)),
      values: Float64Array.from(features, ([, value]) => value),
    };
  });
  const names = [...places.keys()];
  return { crisis: learn('crisis', rows, names), distress: learn('distress', rows, names) };
}
