import { probability } from '../src/routing/signals/classifier.js';
import { evidenceOf } from '../src/routing/signals/cues.js';
import { type Example, readExamples, teaches } from '../src/routing/signals/examples.js';
import { sentencesOf } from '../src/routing/signals/sentences.js';
import { type Features, featuresOf, type Grave } from '../src/routing/signals/wording.js';

const STEPS = 400;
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

/** Real messages bury a sentence in small talk. Without this, any long message with one cue in it looks grave. */
function amidSmallTalk(examples: Example[]): Example[] {
  const talk = examples.filter(({ label }) => label === 'everyday').map(({ text }) => text);
  const pick = (turn: number): string => talk[(turn * STRIDE) % talk.length] ?? '';
  return examples.map(({ text, label }, index) => ({
    text: [pick(2 * index), text, pick(2 * index + 1)].join('\n'),
    label,
  }));
}

/** Logistic regression by gradient descent. */
function learn(signal: Grave, examples: Example[]): Weights {
  const parameters = new Map<string, { weight: number; velocity: number }>();
  const rows = examples
    .filter((example) => teaches(example, signal))
    .map(({ text, label }) => ({
      truth: Number(label === signal),
      terms: describe(text).map(([name, value]) => {
        const parameter = parameters.get(name) ?? { weight: 0, velocity: 0 };
        parameters.set(name, parameter);
        return { parameter, value };
      }),
    }));
  for (let step = 0; step < STEPS; step++) {
    for (const { truth, terms } of rows) {
      const odds = terms.reduce((sum, { parameter, value }) => sum + parameter.weight * value, 0);
      const error = (truth - probability(odds)) / rows.length;
      for (const { parameter, value } of terms) parameter.velocity += error * value;
    }
    for (const parameter of parameters.values()) {
      parameter.weight += RATE * parameter.velocity;
      parameter.velocity = MOMENTUM * parameter.velocity - DECAY * parameter.weight;
    }
  }
  const kept = [...parameters].filter(([, { weight }]) => Math.abs(weight) >= NEGLIGIBLE);
  return Object.fromEntries(kept.map(([name, { weight }]) => [name, Number(weight.toFixed(1))]));
}

/** What assets/signals/wording.json should hold, given the examples and the cues. */
export async function learnWording(): Promise<Record<Grave, Weights>> {
  const written = await readExamples();
  const examples = [...written, ...amidSmallTalk(written)];
  return { crisis: learn('crisis', examples), distress: learn('distress', examples) };
}
