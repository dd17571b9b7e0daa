// Three small worlds of thirty regulars. They share nothing with the learner: no kinds, no opening turns, no normal
// noise. Visits have any length, some people come far more often than others, and most say little of what they think.

import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { SimulationOptions } from '../../src/app/simulation.js';
import { LOCAL_SPACE } from '../../src/domain/place.js';
import { HOUR } from '../../src/domain/time.js';
import { archetypeRows, playbookRows } from '../../src/features/learning/admin/describe.js';
import { listInsights } from '../../src/features/learning/admin/knowledge.js';
import { mean, pick, seeded, shuffled } from '../../src/features/learning/math.js';
import type { Random } from '../../src/ports/clock.js';
import { runCommand, say } from '../../src/simulation/conversations.js';
import { inScratchSimulation } from './runs.js';

type Lines = Record<'chat' | 'openers' | 'closers' | 'pleased' | 'displeased', string[]>;
const BOOK: Lines & { questions: Record<string, string[]> } = parse(
  readFileSync(new URL('regulars.yaml', import.meta.url), 'utf8'),
);
const ROLES = Object.keys(BOOK.questions);
const PEOPLE = 30;
const MESSAGES = [2, 3, 4, 4, 5, 5, 6, 6, 7, 9];

interface SmallWorld {
  /** Whom they want to hear from. */
  wants: 'fit' | 'favourite' | 'anyone';
  /** The shares of messages that are on some persona's subject, and of conversations that are rated. */
  topical: number;
  rated: number;
}

export const SMALL_WORLDS = {
  fit: { wants: 'fit', topical: 1, rated: 0.5 },
  favourite: { wants: 'favourite', topical: 0.5, rated: 0.2 },
  alike: { wants: 'anyone', topical: 0.5, rated: 0.5 },
} satisfies Record<string, SmallWorld>;

export interface SmallPlan extends Pick<SimulationOptions, 'seed' | 'learning'> {
  world: keyof typeof SMALL_WORLDS;
  /** Each has this many, and the keenest go on coming meanwhile. */
  visits: number;
  whole: boolean;
}

export interface SmallRun {
  /** For each conversation, which visit of that person's it was, and for each turn whether they got whom they wanted. */
  conversations: { visit: number; suited: boolean[] }[];
  /** What an admin is shown as learned at the end. */
  shown: { archetypes: number; playbooks: number; insights: number };
}

/** The order in which people come: in each round everyone once, and the first three twice. */
function arrivals(rounds: number, random: Random): number[] {
  const everyone = Array.from({ length: PEOPLE }, (_, person) => person);
  return Array.from({ length: rounds }, () => shuffled([...everyone, 0, 1, 2], random)).flat();
}

export function runSmall({ world: name, visits, whole, ...plan }: SmallPlan): Promise<SmallRun> {
  const world: SmallWorld = SMALL_WORLDS[name];
  const seeds = seeded(plan.seed);
  const people = Array.from({ length: PEOPLE }, (_, number) => ({
    person: { id: `regular-${number}`, name: `Regular ${number}` },
    favourite: pick(ROLES, seeds)!,
    /** How often they show what they thought of a reply. */
    openness: 0.4 + 0.6 * seeds(),
    visit: 0,
  }));
  const order = arrivals(visits, seeds);

  return inScratchSimulation({ ...plan, conversations: order.length }, whole, async (simulation) => {
    const { core, learner, clock } = simulation;
    const cast = core.casts.original(null);
    const conversations: SmallRun['conversations'] = [];
    let turns = 0;
    for (const regular of order.map((number) => people[number]!)) {
      // Every turn draws the same numbers whatever the cast does, so learning on and off meet the same questions.
      const random = seeded(seeds() * 2 ** 32);
      const one = (lines: string[]): string => pick(lines, random)!;
      const suited: boolean[] = [];
      let subject = one(ROLES);
      for (let left = pick(MESSAGES, random)!; left > 0; left--) {
        const [next, changes, topical] = [one(ROLES), random() < 0.4, random() < world.topical];
        if (changes) subject = next;
        // One remark in twenty is down to their mood.
        const [shows, moody, mood] = [random() < regular.openness, random() < 0.05, random() < 0.6];
        const liked = moody || world.wants === 'anyone' ? mood : suited.at(-1);
        const remark = one(liked ? BOOK.pleased : BOOK.displeased);
        const body = one(BOOK.openers) + one(topical ? BOOK.questions[subject]! : BOOK.chat) + one(BOOK.closers);
        const text = shows && suited.length > 0 ? `${remark} ${body}` : body;
        const { speakers } = await say(simulation, regular.person, text, ++turns);
        const wanted = world.wants === 'fit' ? subject : regular.favourite;
        suited.push(speakers.some(({ persona }) => cast.personas.find(({ id }) => id === persona)?.role === wanted));
      }
      const [rates, whim, slip] = [random() < world.rated, random(), pick([-1, 0, 0, 0, 1], random)!];
      const content = world.wants === 'anyone' ? whim : mean(suited.map(Number));
      const rating = Math.max(1, Math.min(5, Math.round(1.5 + 3.5 * content) + slip));
      if (rates) await runCommand(simulation, regular.person, `rate ${rating}`);
      await runCommand(simulation, regular.person, 'new');
      await learner.keepUp();
      await learner.drawDueInsights();
      clock.pass(HOUR);
      conversations.push({ visit: ++regular.visit, suited });
    }
    await learner.finish();

    const scope = { core, space: LOCAL_SPACE, cast };
    const learned = (rows: { origin: string }[]): number => rows.filter(({ origin }) => origin === 'learned').length;
    const shown = {
      archetypes: learned(await archetypeRows(scope)),
      playbooks: learned(await playbookRows(scope)),
      insights: (await listInsights(scope)).length,
    };
    return { conversations, shown };
  });
}
