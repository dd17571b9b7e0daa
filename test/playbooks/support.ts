import type { EditScope } from '../../src/features/learning/admin/input.js';
import { DM, GENERAL, type Stage, setStage } from '../support/stage.js';

export const SPACE = GENERAL.space;

/** Three messages that match the Anxious Planner, none of them in distress. */
export const WHAT_IFS = [
  'What if the launch goes wrong, is there a backup plan?',
  'What is the worst case, and what if it is too risky?',
  'Could I have a checklist with exact steps, just in case?',
];

export function scopeOn({ core }: Stage, space = SPACE, name = 'Admin'): EditScope {
  return { core, space, cast: core.casts.original(null), by: { id: name.toLowerCase(), name } };
}

export async function setUp(options?: Parameters<typeof setStage>[0]) {
  const stage = await setStage(options);
  return {
    ...stage,
    scope: scopeOn(stage),
    admin: async (line: string) => (await stage.run(line, { by: 'Admin' })).text,
    /** Says each in a DM, and returns the last turn's decision. */
    async talk(texts: string[], place = DM) {
      for (const text of texts) await stage.say(text, { place });
      return (await stage.lastTurn(place)).decision;
    },
  };
}
