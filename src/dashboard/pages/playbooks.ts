import { z } from 'zod';
import { Script, TONES, type Tone } from '../../domain/cast.js';
import { LIMITS } from '../../domain/limits.js';
import { type PlaybookRow, playbookRows, requireRow } from '../../features/learning/admin/describe.js';
import type { EditScope, KnowledgeScope } from '../../features/learning/admin/input.js';
import {
  createPlaybook,
  type HistoryEntry,
  playbookHistory,
  requirePlaybook,
  rollBack,
  type Saved,
  savePlaybook,
  setCanary,
  setDisabled,
  setPinned,
} from '../../features/learning/admin/playbooks.js';
import { type Stats, spaceStats } from '../../features/learning/admin/stats.js';
import { exportPlaybooks, importPlaybooks } from '../../features/learning/admin/yaml.js';
import { listArchetypes } from '../../features/learning/records.js';
import { knowledgeId } from '../../features/learning/schemas.js';
import { endpoint, InCast, libraryOf, upload } from '../endpoint.js';
import { type Face, facesOf } from '../faces.js';

/** What a script may be made of. */
export interface Vocabulary {
  faces: Face[];
  tones: readonly Tone[];
  categories: string[];
  stages: string[];
  archetypes: { key: string; name: string; active: boolean }[];
  mostSpeakers: number;
}

export interface PlaybookView {
  id: string;
  playbook: PlaybookRow;
  vocabulary: Vocabulary;
  history: HistoryEntry[];
  evidence: Stats['playbooks'][number] | null;
  days: number;
}

const Keyed = InCast.extend({ key: z.string() });
const Share = z.number();

const Change = z.discriminatedUnion('change', [
  Keyed.extend({ change: z.literal('edit'), script: Script, version: z.int(), share: Share.optional() }),
  Keyed.extend({ change: z.literal('pin'), on: z.boolean() }),
  Keyed.extend({ change: z.literal('disable'), on: z.boolean() }),
  Keyed.extend({ change: z.literal('canary'), share: Share }),
  Keyed.extend({ change: z.literal('roll back'), version: z.int() }),
]);

/** What the browser keeps unsaved edits under: unique over all spaces and casts. A new playbook has no key yet. */
function idOf({ space, cast }: KnowledgeScope, key: string): string {
  return knowledgeId({ space, cast: cast.id }, key);
}

async function vocabularyOf({ core, space, cast }: KnowledgeScope): Promise<Vocabulary> {
  const archetypes = await listArchetypes(core.store, space, cast);
  return {
    faces: facesOf(cast),
    tones: TONES,
    categories: cast.categories.map(({ id }) => id),
    stages: cast.stages.map(({ id }) => id),
    archetypes: archetypes.map(({ key, name, state }) => ({ key, name, active: state === 'active' })),
    mostSpeakers: LIMITS.speakers,
  };
}

function apply(scope: EditScope, input: z.infer<typeof Change>): Promise<Saved> {
  switch (input.change) {
    case 'edit':
      return savePlaybook(scope, input.key, input);
    case 'pin':
      return setPinned(scope, input.key, input.on);
    case 'disable':
      return setDisabled(scope, input.key, input.on);
    case 'canary':
      return setCanary(scope, input.key, input.share);
    case 'roll back':
      return rollBack(scope, input.key, input.version);
  }
}

export const READS = {
  playbooks: endpoint(InCast, async (visit, input) => {
    const scope = await libraryOf(visit, input);
    return { id: idOf(scope, ''), playbooks: await playbookRows(scope), vocabulary: await vocabularyOf(scope) };
  }),

  playbook: endpoint(Keyed, async (visit, input): Promise<PlaybookView> => {
    const scope = await libraryOf(visit, input);
    const playbook = await requireRow(scope, input.key);
    const [vocabulary, history, { playbooks, days }] = await Promise.all([
      vocabularyOf(scope),
      requirePlaybook(scope, playbook.id).then((stored) => playbookHistory(scope, stored)),
      spaceStats(scope),
    ]);
    const evidence = playbooks.find(({ key }) => key === playbook.id) ?? null;
    return { id: idOf(scope, playbook.id), playbook, vocabulary, history, days, evidence };
  }),

  exportPlaybooks: endpoint(Keyed.partial({ key: true }), async (visit, input) => ({
    name: `${input.key ?? 'playbooks'}.yaml`,
    content: await exportPlaybooks(await libraryOf(visit, input), input.key),
  })),
};

export const WRITES = {
  createPlaybook: endpoint(InCast.extend({ script: Script, share: Share.optional() }), async (visit, input) =>
    createPlaybook(await libraryOf(visit, input), input.script, input.share),
  ),
  changePlaybook: endpoint(Change, async (visit, input) => apply(await libraryOf(visit, input), input)),
};

export const UPLOADS = {
  importPlaybooks: upload(LIMITS.castFileBytes, async (visit, input) =>
    importPlaybooks(await libraryOf(visit, input), input.name || 'playbooks.yaml', input.file),
  ),
};
