import type { Suggestion } from '../src/domain/command.js';
import { UsageError } from '../src/domain/errors.js';
import {
  archetypeRows,
  describeArchetype,
  describeInsight,
  loadRepertoire,
} from '../src/features/learning/admin/describe.js';
import type { EditScope } from '../src/features/learning/admin/input.js';
import {
  listInsights,
  mergeArchetype,
  mergeInsight,
  renameArchetype,
  restoreArchetype,
  retireArchetype,
  rewordInsight,
  setInsightRetired,
} from '../src/features/learning/admin/knowledge.js';
import { whatWasLearned } from '../src/features/learning/admin/learned.js';
import { describeStats, STATS_DAYS, spaceStats } from '../src/features/learning/admin/stats.js';
import { plain } from '../src/text/format.js';
import { type Context, defineCommand, type Option } from './shared/command.js';
import { bullets, paragraphs } from './shared/format.js';
import { describeSpending } from './shared/spending.js';

// `archetypes`, `insights` and `stats`, and what they share with the `playbook` commands.

const MOST_LISTED = 30;
const LONGEST_LABEL = 100;

export function scopeOf({ core, space, cast, actor }: Context): EditScope {
  return { core, space: space.id, cast, by: { id: actor.id, name: actor.name } };
}

/** An option's autocomplete, from a space's playbooks, archetypes or insights. */
export function suggestFrom(rows: (scope: EditScope) => Promise<{ id: string; name: string }[]>): Option['suggest'] {
  return async (_, context): Promise<Suggestion[]> =>
    (await rows(scopeOf(context))).map(({ id, name }) => ({
      label: `${id}: ${name}`.slice(0, LONGEST_LABEL),
      value: id,
    }));
}

/** Lists the first rows, and points to the dashboard for the rest. */
export function listRows(rows: readonly { id: string; text: string }[]): string {
  const left = rows.length - MOST_LISTED;
  return paragraphs(
    bullets(rows.slice(0, MOST_LISTED).map(({ id, text }) => `\`${id}\` ${plain(text)}`)),
    left > 0 && `There are ${left} more in the dashboard.`,
  );
}

export function learningOffNote({ core }: Context): string | false {
  return !core.policy.learning && 'Whoever runs this Coterie has switched learning off, so nothing new is learned.';
}

const suggestArchetypes = suggestFrom(archetypeRows);

export const archetypes = defineCommand({
  name: 'archetypes',
  description: 'List the ways of writing that the cast recognises, or rename, merge or retire one',
  details: 'It never says who was matched to which. `restore` undoes a merge or a retirement.',
  access: 'admin',
  options: [
    {
      name: 'action',
      description: 'What to do',
      type: 'word',
      choices: ['list', 'rename', 'merge', 'retire', 'restore'],
    },
    { name: 'id', description: 'The archetype', type: 'word', suggest: suggestArchetypes },
    {
      name: 'to',
      description: 'Its new name, or the archetype to merge it into',
      type: 'text',
      suggest: suggestArchetypes,
    },
  ],
  examples: ['archetypes', 'archetypes rename impulsive-doer Fast Mover', 'archetypes retire impulsive-doer'],
  async run(context, { action = 'list', id, to }) {
    const scope = scopeOf(context);
    if (action === 'list') {
      const rows = (await archetypeRows(scope)).map((row) => ({
        id: row.id,
        text: `${row.name}: ${describeArchetype(row)}`,
      }));
      const none =
        'There are no archetypes yet. One is found when some people keep writing in a way that others do not.';
      return {
        text: paragraphs(
          learningOffNote(context),
          rows[0] && 'An archetype is a way of writing that some people share. A playbook can be meant for one.',
          listRows(rows) || none,
        ),
      };
    }
    if (!id) throw new UsageError(`Say which archetype to ${action}.`);
    if (action === 'retire') {
      return { text: `Nobody is matched to ${plain((await retireArchetype(scope, id)).name)} any more.` };
    }
    if (action === 'restore') return { text: `${plain((await restoreArchetype(scope, id)).name)} is active.` };
    if (!to) throw new UsageError(action === 'rename' ? 'Give the new name too.' : 'Say what to merge it into.');
    if (action === 'rename') return { text: `Renamed it to ${plain((await renameArchetype(scope, id, to)).name)}.` };
    const { key, name } = await mergeArchetype(scope, id, to);
    const into = (await archetypeRows(scope)).find((row) => row.id === key)?.mergedIntoName ?? to;
    const text = `The people, conversations and written playbooks of the ${name} now go to the ${into}. What was learned for them is learned again there.`;
    return { text: plain(text) };
  },
});

const suggestInsights = suggestFrom(async (scope) => {
  const lists = await Promise.all([listInsights(scope), listInsights(scope, true)]);
  return lists.flat().map(({ key, text }) => ({ id: key, name: text }));
});

export const insights = defineCommand({
  name: 'insights',
  description: 'List the lessons drawn from conversations, or reword, merge or retire one',
  details:
    'One is listed once several people’s conversations support it, and used at a confidence over 0.7. `retired` lists those that `restore` can bring back.',
  access: 'admin',
  options: [
    {
      name: 'action',
      description: 'What to do',
      type: 'word',
      choices: ['list', 'retired', 'reword', 'merge', 'retire', 'restore'],
    },
    { name: 'id', description: 'The insight', type: 'word', suggest: suggestInsights },
    { name: 'to', description: 'Its new words, or the insight to merge it into', type: 'text' },
  ],
  examples: ['insights', 'insights retire 5f2c91ab'],
  async run(context, { action = 'list', id, to }) {
    const scope = scopeOf(context);
    const { archetypes: known } = await loadRepertoire(scope);
    if (action === 'list' || action === 'retired') {
      const found = await listInsights(scope, action === 'retired');
      const rows = found.map((insight) => ({ id: insight.key, text: describeInsight(insight, known) }));
      const none =
        action === 'list'
          ? "There are no insights yet. One appears once several people's conversations support it."
          : 'None is retired.';
      return { text: paragraphs(learningOffNote(context), listRows(rows) || none) };
    }
    if (!id) throw new UsageError(`Say which insight to ${action}.`);
    if (action === 'retire' || action === 'restore') {
      const { text, retired } = await setInsightRetired(scope, id, action === 'retire');
      return { text: `${retired ? 'Retired' : 'Restored'}: ${plain(text)}` };
    }
    if (!to) throw new UsageError(action === 'reword' ? 'Give the new words too.' : 'Say what to merge it into.');
    const insight = await (action === 'reword' ? rewordInsight : mergeInsight)(scope, id, to);
    return { text: paragraphs('Saved.', listRows([{ id: insight.key, text: describeInsight(insight, known) }])) };
  },
});

export const stats = defineCommand({
  name: 'stats',
  description: 'Show what was learned, how conversations have gone, and whether playbooks help',
  access: 'admin',
  options: [
    {
      name: 'days',
      description: `How far back to look; ${STATS_DAYS.usual} unless you say`,
      type: 'integer',
      min: 1,
      max: STATS_DAYS.most,
    },
  ],
  examples: ['stats', 'stats 7'],
  async run(context, { days }) {
    const scope = scopeOf(context);
    const parts = [await whatWasLearned(scope), describeStats(await spaceStats(scope, days))];
    const told = parts.flatMap(({ headline, lines }) => [headline, bullets(lines.map(plain))]);
    const spending = await describeSpending(context, days);
    return { text: paragraphs(learningOffNote(context), ...told, bullets(spending)) };
  },
});
