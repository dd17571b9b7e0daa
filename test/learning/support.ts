import { MINUTE } from '../../src/domain/time.js';
import { listPlaybooks, revisePlaybook } from '../../src/features/learning/records.js';
import { type Experience, PlaybookContent } from '../../src/features/learning/schemas.js';
import { DM, type Stage, setStage, virtualClock } from '../support/stage.js';

export const SPACE = DM.space;

export const WORRIES = [
  'What if the move turns out badly',
  'It all seems too risky without a safety net',
  'The worst case would be paying rent twice',
  'There ought to be a backup plan somewhere',
  'A checklist would be good, just in case',
  'The risk is what I come back to',
];

export const BANTER = [
  'lol the allotment is a total circus 😂',
  'haha the marrows have unionised tbh',
  'lmao the slugs are winning again',
  'ngl the shed has more ambition than me lol',
  'haha plot twist the compost is alive',
  'tbh the gnome runs the place lol',
];

export const FORMAL = [
  'Further to my note, kindly advise.',
  'I remain grateful for your patience.',
  'Please consider it.',
  'With thanks, I await your reply.',
];

export async function setUpLearning(options: Parameters<typeof setStage>[0] = {}) {
  const clock = virtualClock();
  const stage = await setStage({ clock, ...options });

  /** Says each line in a DM, and returns the decisions. */
  async function talk(lines: string[], by = 'Dana') {
    const decisions = [];
    for (const line of lines) {
      clock.time += MINUTE;
      await stage.say(line, { by, place: DM });
      decisions.push((await stage.lastTurn(DM)).decision);
    }
    return decisions;
  }
  const command = (line: string, by = 'Dana') => stage.run(line, { by, place: DM });

  return {
    ...stage,
    clock,
    talk,
    command,
    async converse(lines: string[], { by = 'Dana', rating = 0 } = {}) {
      await talk(lines, by);
      if (rating) await command(`rate ${rating}`, by);
      await command('new', by);
    },
    learn: () => stage.app.learner.finish(),
    experiences: () => stage.store.experiences.find({ space: SPACE }),
    days: () => stage.store.learningDays.find({ space: SPACE }),
    playbooks: () => listPlaybooks(stage.store, SPACE, stage.core.casts.original(null)),
  };
}

export type LearningStage = Awaited<ReturnType<typeof setUpLearning>>;

export async function adminWrites({ core, store }: Pick<Stage, 'core' | 'store'>, key: string, changes: object) {
  const cast = core.casts.original(null);
  const from = (await listPlaybooks(store, SPACE, cast)).find((playbook) => playbook.key === key);
  const content = PlaybookContent.parse({ name: key, archetype: null, ...from, origin: 'admin', ...changes });
  const by = { id: 'admin', name: 'Admin' };
  return revisePlaybook(core, { space: SPACE, cast: cast.id, key, from, content, by, change: 'edited' });
}

/** A rated conversation in which one role gave every answer. */
export function experience(number: number, role: string, rating: number, more: Partial<Experience> = {}): Experience {
  return {
    id: `made-${number}`,
    space: SPACE,
    cast: 'friends',
    conversation: `made-${number}`,
    person: `person-${number}`,
    at: Date.now(),
    storedAt: Date.now() - 1000 * MINUTE + number * MINUTE,
    category: 'general',
    stage: 'exploration',
    archetype: null,
    playbook: null,
    arm: 'control',
    turns: Array.from({ length: 6 }, () => ({ roles: [role], tone: 'balanced', by: 'routing', verdict: 'neutral' })),
    contributions: {},
    messages: 6,
    meanLength: 50,
    engagement: 0.5,
    result: 'stall',
    errors: 0,
    rated: true,
    rating,
    quality: 3 + rating,
    success: Number(rating > 3),
    writing: '',
    insights: [],
    tallied: null,
    ...more,
  };
}
