import type { Place } from '../../src/domain/place.js';
import { lookUp } from '../../src/features/memory/recall.js';
import type { ChatBody } from '../fakes/model.js';
import { GENERAL, promptText, type Stage } from '../support/stage.js';

export const RANDOM: Place = { ...GENERAL, id: 'random' };
export const STAFF: Place = { ...GENERAL, id: 'staff', kind: 'private' };

export const isExtraction = (request: ChatBody) => request.messages[0].content.startsWith('You keep notes');

/** Every prompt that a message leads to. */
export async function promptsFor(stage: Stage, ...message: Parameters<Stage['say']>) {
  const before = stage.model.requests.length;
  await stage.say(...message);
  return stage.model.requests.slice(before).map(promptText).join('\n');
}

export async function recalled({ core }: Stage, question: string, place = GENERAL) {
  return (await lookUp(core, place, question, 10)).map(({ text }) => text);
}

/** Runs the jobs of one queue until none is due. */
export async function drain({ app }: Stage, queue: 'notes' | 'vectors') {
  const kind = app.jobKinds.find((candidate) => candidate.queue === queue)!;
  for (let due = await kind.due(); due.length > 0; due = await kind.due()) {
    for (const key of due) await kind.run(key);
  }
}

/** Has the model answer each extraction with these notes. */
export function extracts({ model }: Stage, ...notes: unknown[]) {
  const { reply } = model;
  model.reply = (body) => (isExtraction(body) ? JSON.stringify({ notes }) : reply(body));
}

export async function chatter({ say }: Stage, turns: number, said: Parameters<Stage['say']>[1] = {}) {
  for (let turn = 0; turn < turns; turn++) await say(`Ben, what about option ${turn}?`, said);
}

/** All that memory holds. */
export async function held({ store }: Stage) {
  return JSON.stringify([await store.memories.find({}), await store.notes.find({})]);
}
