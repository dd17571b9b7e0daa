import { z } from 'zod';
import { Script, TONES, type Tone } from '../../domain/cast.js';
import { allFlagsBut } from '../../domain/channel.js';
import type { Decision } from '../../domain/decision.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import { MINUTE } from '../../domain/time.js';
import { loadRepertoire, type PlaybookRow, playbookRows, requireRow } from '../../features/learning/admin/describe.js';
import { importPlaybooks } from '../../features/learning/admin/import.js';
import { checkScript, type EditScope, type KnowledgeScope } from '../../features/learning/admin/input.js';
import {
  createPlaybook,
  type HistoryEntry,
  playbookHistory,
  requirePlaybook,
  rewritten,
  rollBack,
  type Saved,
  savePlaybook,
  setCanary,
  setDisabled,
  setPinned,
} from '../../features/learning/admin/playbooks.js';
import { type Stats, spaceStats } from '../../features/learning/admin/stats.js';
import { exportPlaybooks } from '../../features/learning/admin/yaml.js';
import { learning } from '../../features/learning/feature.js';
import { guideOffline, type Knowledge, knowledgeOf } from '../../features/learning/guide.js';
import { listArchetypes } from '../../features/learning/records.js';
import { knowledgeId, Playbook, PlaybookRecord } from '../../features/learning/schemas.js';
import { actsAlike } from '../../features/learning/scripts.js';
import { FEATURES } from '../../features/list.js';
import { dryRun } from '../../turn/dry-run.js';
import { CastInput, endpoint, type Face, facesOf, scopeOf, upload } from '../endpoint.js';

/** The choices that the playbook editor offers. */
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

const Keyed = CastInput.extend({ key: z.string() });
const Share = z.number();

const Change = z.discriminatedUnion('change', [
  Keyed.extend({
    change: z.literal('edit'),
    script: Script,
    version: z.int(),
    base: Script.optional(),
    share: Share.optional(),
  }),
  Keyed.extend({ change: z.literal('pin'), on: z.boolean() }),
  Keyed.extend({ change: z.literal('disable'), on: z.boolean() }),
  Keyed.extend({ change: z.literal('canary'), share: Share }),
  Keyed.extend({ change: z.literal('roll back'), version: z.int() }),
]);

/**
 * The key under which the browser keeps unsaved edits, unique over all spaces and casts. A new playbook's `key` is
 * empty.
 */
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
  playbooks: endpoint(CastInput, async (session, input) => {
    const scope = await scopeOf(session, input);
    const rows = await playbookRows(scope, { guesses: true });
    const [playbooks, guesses] = [rows.filter(({ guess }) => !guess), rows.filter(({ guess }) => guess)];
    return { id: idOf(scope, ''), playbooks, guesses, vocabulary: await vocabularyOf(scope) };
  }),

  playbook: endpoint(Keyed, async (session, input): Promise<PlaybookView> => {
    const scope = await scopeOf(session, input);
    const playbook = await requireRow(scope, input.key);
    const [vocabulary, history, { playbooks, days }] = await Promise.all([
      vocabularyOf(scope),
      requirePlaybook(scope, playbook.id).then((stored) => playbookHistory(scope, stored)),
      spaceStats(scope),
    ]);
    const evidence = playbooks.find(({ key }) => key === playbook.id) ?? null;
    return { id: idOf(scope, playbook.id), playbook, vocabulary, history, days, evidence };
  }),

  exportPlaybooks: endpoint(Keyed.partial({ key: true }), async (session, input) => ({
    name: `${input.key ?? 'playbooks'}.yaml`,
    content: await exportPlaybooks(await scopeOf(session, input), input.key),
  })),
};

export const WRITES = {
  createPlaybook: endpoint(CastInput.extend({ script: Script, share: Share.optional() }), async (session, input) =>
    createPlaybook(await scopeOf(session, input), input.script, input.share),
  ),
  changePlaybook: endpoint(Change, async (session, input) => apply(await scopeOf(session, input), input)),
};

export const UPLOADS = {
  importPlaybooks: upload(LIMITS.castFileBytes, async (session, input) =>
    importPlaybooks(await scopeOf(session, input), input.name || 'playbooks.yaml', input.file),
  ),
  previewImport: upload(LIMITS.castFileBytes, async (session, input) =>
    importPlaybooks(await scopeOf(session, input), input.name || 'playbooks.yaml', input.file, { preview: true }),
  ),
};

const MOST = { turns: 10, characters: 4000 };
/** Too long for a message to count as a follow-up to the last reply, and too short to end the conversation. */
const BETWEEN_TURNS = 5 * MINUTE;

export interface Previewed {
  text: string;
  decision: Decision;
}

const Preview = CastInput.extend({
  /** Empty for a new playbook. */
  key: z.string().default(''),
  script: Script,
  text: z.string(),
  /** The archetype that the writer is known by from earlier conversations. */
  as: z.string().nullable().default(null),
});

/** What the space would have if this script were saved. */
async function knowledgeWith(
  scope: KnowledgeScope,
  { key, script: given }: z.infer<typeof Preview>,
): Promise<Knowledge> {
  const { core, space, cast } = scope;
  const { archetypes, playbooks } = await loadRepertoire(scope);
  const script = checkScript(
    { ...given, name: given.name.trim() || 'Draft' },
    cast,
    archetypes.map((one) => one.key),
  );
  const now = core.clock.now();
  const blank = { id: '', space, cast: cast.id, key, origin: 'admin', version: 0, createdAt: now, updatedAt: now };
  const saved = playbooks.find((one) => one.key === key) ?? Playbook.parse({ ...blank, ...script });
  const draft = { ...saved, ...rewritten(saved, script), ...(!actsAlike(saved, script) && PlaybookRecord.parse({})) };
  // The preview is of a conversation within its canary's share.
  const canary = draft.canary && { ...draft.canary, share: 1 };
  return knowledgeOf(cast, archetypes, [...playbooks.filter((one) => one !== saved), { ...draft, canary }]);
}

/** Dry-runs some messages among all the space's playbooks, as a turn would. It stores nothing, and calls no chat model. */
export const preview = endpoint(Preview, async (session, input) => {
  const { core, actor } = session;
  const lines = input.text.split('\n').flatMap((line) => line.trim() || []);
  if (lines.length > MOST.turns || input.text.length > MOST.characters) {
    throw new UsageError(`A preview takes at most ${MOST.turns} lines, and ${MOST.characters} characters in all.`);
  }
  const scope = await scopeOf(session, input);
  const { cast } = scope;
  const knowledge = await knowledgeWith(scope, input);

  await core.signals.prepare(cast);
  const run = dryRun({
    cast,
    // A chime-in is a matter of chance, so it is left out.
    settings: { mode: 'dedicated', pacing: core.policy.pacing, flags: allFlagsBut(['chimes']) },
    signals: core.signals,
    features: FEATURES.map((feature) =>
      feature === learning ? { beforeDecision: () => guideOffline(knowledge, input.as) } : feature,
    ),
    hasRouter: !core.model.small,
    random: core.random,
  });
  const turns: Previewed[] = [];
  for (const [index, text] of lines.entries()) {
    turns.push({ text, decision: await run({ author: actor, text, at: index * BETWEEN_TURNS }) });
  }
  return { turns };
});
