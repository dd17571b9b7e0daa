import { counted, listed } from '../../../text/format.js';
import { archetypeRows, playbookRows } from './describe.js';
import type { KnowledgeScope } from './input.js';
import { listInsights } from './knowledge.js';

const MOST_TOLD = 3;

export interface Learned {
  headline: string;
  lines: string[];
}

const OWN =
  "Each person's own preferences are learned apart from this, and only they see them, with the memory command.";

/** What a space has learned about people in general, for `/stats` and the overview. */
export async function whatWasLearned(scope: KnowledgeScope): Promise<Learned> {
  const [allArchetypes, allPlaybooks, insights] = await Promise.all([
    archetypeRows(scope),
    playbookRows(scope),
    listInsights(scope),
  ]);
  const archetypes = allArchetypes.filter(({ origin, state }) => origin === 'learned' && state === 'active');
  const playbooks = allPlaybooks.filter(
    ({ origin, status }) => origin === 'learned' && !['disabled', 'unmatched'].includes(status),
  );
  const demoted = allPlaybooks.filter(({ status }) => status === 'demoted');
  const lines = [
    ...archetypes
      .slice(0, MOST_TOLD)
      .map(
        ({ name, signs, evidence }) =>
          `One way of writing, the ${name}, was found in ${counted(evidence.conversations, 'conversation')}: ${listed(signs)}.`,
      ),
    ...playbooks.slice(0, MOST_TOLD).map(({ summary, use }) => `${summary} ${use}`),
    ...demoted
      .slice(0, MOST_TOLD)
      .map(({ name }) => `The playbook "${name}" did worse than the alternative, and is no longer used.`),
    ...insights.slice(0, MOST_TOLD).map(({ text }) => text),
  ];
  if (lines.length === 0) {
    const headline = `Nothing has been learned yet about people here in general: no choice of persona or tone has done better beyond chance. ${OWN}`;
    return { headline, lines };
  }
  const found = [
    counted(archetypes.length, 'archetype'),
    counted(playbooks.length, 'playbook'),
    counted(insights.length, 'insight'),
  ];
  return { headline: `Learned so far: ${listed(found)}. ${OWN}`, lines };
}
