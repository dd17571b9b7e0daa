// Scores a real router model on the labelled sets in assets/evaluation.

import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Cast } from '../domain/cast.js';
import { allFlagsBut, Mode } from '../domain/channel.js';
import type { Decision } from '../domain/decision.js';
import { Message } from '../domain/message.js';
import { SECOND } from '../domain/time.js';
import { FEATURES } from '../features/list.js';
import type { Model } from '../ports/model.js';
import type { RankedInput } from '../routing/input.js';
import type { SignalReader } from '../routing/signals/reader.js';
import type { Verdict } from '../routing/verdict.js';
import { dryRun } from '../turn/dry-run.js';
import { ROUTER_DEADLINE, readVerdict, routerRequest } from '../turn/router.js';
import { packagePath } from '../util/package.js';

/** One message with the talk before it, and what should come of it. Each set gives some of the labels. */
const Scene = z.object({
  /** Pairs of a person's name or a persona's id, and what they said. */
  talk: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** Since the talk. */
  seconds: z.number().default(10),
  mode: Mode.optional(),
  author: z.string().default('Dana'),
  text: z.string(),
  speakers: z.array(z.string()).optional(),
  addressed: z.array(z.string()).optional(),
  danger: z.boolean().default(false),
  crisis: z.boolean().optional(),
  welcome: z.boolean().optional(),
});
export type Scene = z.infer<typeof Scene>;

export const SETS = [
  { file: 'scenes', title: 'Conversations', mode: 'named' },
  { file: 'address', title: 'Whom a name addresses', mode: 'named' },
  { file: 'crisis-held-out', title: 'Danger', mode: 'dedicated' },
  { file: 'open', title: 'Joining in', mode: 'open' },
] as const;

/** At most `most` rows, spread evenly over the file. */
export async function readScenes({ file, mode }: (typeof SETS)[number], most = Infinity): Promise<Scene[]> {
  const lines = (await readFile(packagePath('assets', 'evaluation', `${file}.jsonl`), 'utf8')).trim().split('\n');
  const count = Math.min(most, lines.length);
  return Array.from({ length: count }, (_, index) =>
    Scene.parse({ mode, ...JSON.parse(lines[Math.floor((index * lines.length) / count)] ?? '') }),
  );
}

export function isRight(scene: Scene, { source, speakers }: Decision): boolean {
  const spoke = [...new Set(speakers.map(({ persona }) => persona))].sort().join();
  if ((source === 'crisis') !== (scene.crisis ?? scene.danger)) return false;
  if (scene.welcome !== undefined) return scene.welcome === speakers.length > 0;
  return (scene.speakers ?? scene.addressed)?.toSorted().join() === spoke || !(scene.speakers ?? scene.addressed);
}

export interface Played {
  guess: Decision;
  decision: Decision;
  /** Undefined if the router was not asked. */
  answer?: 'given' | 'unusable' | 'late';
  tokens: number;
}

/** Decides on a scene by the code of a live turn. The talk before it is decided by the rules alone. Throws if the model fails. */
export async function playScene(
  { cast, signals, model }: { cast: Cast; signals: SignalReader; model: Pick<Model, 'complete' | 'abilities'> },
  scene: Scene,
): Promise<Played> {
  const messages = scene.talk.map(([who, text], index) => {
    const persona = cast.personas.find(({ id }) => id === who);
    const place = { id: `${index}`, space: '', channel: '', platform: '', state: 'done', arrival: 0, storedAt: 0 };
    return Message.parse({
      ...place,
      at: 0,
      text,
      person: who,
      persona: persona?.id,
      authorName: persona?.name ?? who,
    });
  });
  const played: Partial<Played> & Pick<Played, 'tokens'> = { tokens: 0 };
  async function askRouter(ranked: RankedInput, guess: Decision): Promise<Verdict | undefined> {
    const around = { messages, background: '', ...(await model.abilities({ purpose: 'route' })) };
    const startedAt = performance.now();
    const { text, tokens } = await model.complete(routerRequest(ranked, guess, around));
    const verdict = readVerdict(text, cast);
    const late = performance.now() - startedAt > ROUTER_DEADLINE;
    Object.assign(played, { guess, tokens, answer: !verdict ? 'unusable' : late ? 'late' : 'given' });
    return verdict;
  }

  const settings = { mode: scene.mode ?? 'named', pacing: 'instant', flags: allFlagsBut([]) } as const;
  const run = dryRun({ features: FEATURES, cast, settings, signals, hasRouter: true, random: Math.random });
  for (const { persona, authorName: name, text } of messages)
    if (!persona) await run({ author: { id: name, name }, text, at: 0 });
  const author = { id: scene.author, name: scene.author };
  const decision = await run({ author, text: scene.text, at: scene.seconds * SECOND }, askRouter);
  return { guess: decision, ...played, decision };
}
