import { z } from 'zod';
import { Script, TONES, type Tone } from '../../domain/cast.js';
import { LIMITS } from '../../domain/limits.js';
import { exportPlaybooks } from '../../features/learning/admin/export.js';
import { type HistoryEntry, playbookHistory } from '../../features/learning/admin/history.js';
import { importPlaybooks } from '../../features/learning/admin/import.js';
import { type PlaybookRow, playbookRows, requireRow } from '../../features/learning/admin/overview.js';
import {
  createPlaybook,
  requirePlaybook,
  rollBack,
  type Saved,
  savePlaybook,
  setCanary,
  setDisabled,
  setPinned,
} from '../../features/learning/admin/playbooks.js';
import type { Editing, Library } from '../../features/learning/admin/scope.js';
import { type Stats, spaceStats } from '../../features/learning/admin/stats.js';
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
function idOf({ space, cast }: Library, key: string): string {
  return knowledgeId({ space, cast: cast.id }, key);
}

async function vocabularyOf({ core, space, cast }: Library): Promise<Vocabulary> {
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

function apply(editing: Editing, input: z.infer<typeof Change>): Promise<Saved> {
  switch (input.change) {
    case 'edit':
      return savePlaybook(editing, input.key, input);
    case 'pin':
      return setPinned(editing, input.key, input.on);
    case 'disable':
      return setDisabled(editing, input.key, input.on);
    case 'canary':
      return setCanary(editing, input.key, input.share);
    case 'roll back':
      return rollBack(editing, input.key, input.version);
  }
}

export const READS = {
  playbooks: endpoint(InCast, async (visit, input) => {
    const library = await libraryOf(visit, input);
    return { id: idOf(library, ''), playbooks: await playbookRows(library), vocabulary: await vocabularyOf(library) };
  }),

  playbook: endpoint(Keyed, async (visit, input): Promise<PlaybookView> => {
    const library = await libraryOf(visit, input);
    const playbook = await requireRow(library, input.key);
    const [vocabulary, history, { playbooks, days }] = await Promise.all([
      vocabularyOf(library),
      requirePlaybook(library, playbook.id).then((stored) => playbookHistory(library, stored)),
      spaceStats(library),
    ]);
    const evidence = playbooks.find(({ key }) => key === playbook.id) ?? null;
    return { id: idOf(library, playbook.id), playbook, vocabulary, history, days, evidence };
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
