import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { Document, isCollection, isMap, isScalar, visit } from 'yaml';
import { z } from 'zod';
import { ARCHETYPE_KEYS, FORMAT_VERSION, PLAYBOOK_KEYS } from '../../../cast/playbooks.js';
import { type Cast, TONES } from '../../../domain/cast.js';
import { messageOf, UsageError } from '../../../domain/errors.js';
import { Line, named, section, YesOrNo } from '../../../domain/fields.js';
import { LIMITS } from '../../../domain/limits.js';
import { cuesOf, listArchetypes, listPlaybooks } from '../records.js';
import type { Archetype, Playbook } from '../schemas.js';
import { SCRIPT_FIELDS } from '../scripts.js';
import { type KnowledgeScope, requireByKey } from './input.js';
import { isShown } from './standing.js';

// The YAML file of a space's playbooks, and its export. import.ts brings one back.

type Profile = Archetype['profile'];

const MOST_FEATURES = 2000;
const FEATURE = /^(-?\d{1,15}):(-?\d{1,9}(?:\.\d{1,20})?)$/;

/** `feature:weight`, with spaces between. */
function writeProfile({ features, weights }: Profile): string {
  return features.map((feature, index) => `${feature}:${Number(weights[index]?.toFixed(4))}`).join(' ');
}

const ProfileLine = Line.transform((line, context): Profile => {
  const pairs = line.split(' ').map((pair) => FEATURE.exec(pair));
  if (pairs.length > MOST_FEATURES || pairs.includes(null)) {
    context.addIssue('is damaged. Export it again, or remove it and list "cues" instead.');
    return z.NEVER;
  }
  return { features: pairs.map((pair) => Number(pair?.[1])), weights: pairs.map((pair) => Number(pair?.[2])) };
});

/** A cast's playbooks.yaml, with the three keys that only a space has. */
const CurrentYaml = section({
  version: Line,
  archetypes: named(section({ ...ARCHETYPE_KEYS, profile: ProfileLine })),
  playbooks: named(section({ ...PLAYBOOK_KEYS, pinned: YesOrNo, disabled: YesOrNo })),
});

/** A file with another format version is cut down to its version, so that the error is about that and not its keys. */
export const SpaceYaml = z.preprocess((file) => {
  const { data } = z.object({ version: z.string() }).safeParse(file);
  return data && Number(data.version) !== FORMAT_VERSION ? data : file;
}, CurrentYaml);
export type SpaceYaml = z.output<typeof SpaceYaml>;

export const PLAYBOOK_FIELDS = [...SCRIPT_FIELDS, 'pinned', 'disabled'] as const;
export const ARCHETYPE_FIELDS = ['name', 'signs', 'cues'] as const;

export function describedBy(cast: Cast, archetype: Archetype): Pick<Archetype, (typeof ARCHETYPE_FIELDS)[number]> {
  return { name: archetype.name, signs: archetype.signs, cues: cuesOf(cast, archetype) };
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 6);
}

/** An entry's `exported` line: a digest of each field, by which an import knows what has been edited. */
function stampOf<Row>(row: Row, fields: readonly (keyof Row)[], learned = false): string {
  return [learned ? 'learned' : 'written', ...fields.map((field) => digestOf(row[field]))].join('-');
}

/** The fields that are still as they were exported, and whether learning had written them. */
export function uneditedIn<Field extends string>(
  row: Record<Field, unknown>,
  fields: readonly Field[],
  stamp: string = '',
): { unedited: Field[]; learned: boolean } {
  const [author, ...digests] = stamp.split('-');
  return {
    unedited: fields.filter((field, at) => digestOf(row[field]) === digests[at]),
    learned: author === 'learned',
  };
}

/** Stops just past the limit, so that an endless pipe is refused too. */
export async function readBounded(file: string, stream?: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream ?? createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.castFileBytes) break;
    }
  } catch (error) {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check that it exists and its permissions.`);
  }
  return Buffer.concat(chunks);
}

const ON_ONE_LINE = ['roles', 'avoid-roles', 'signs'];

function withoutBlanks(fields: Record<string, unknown>): object {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));
}

function archetypeEntry(cast: Cast, archetype: Archetype): [string, object] {
  const { key, name, signs, profile } = archetype;
  const described = describedBy(cast, archetype);
  const list = described.cues;
  const cues = list.some((cue) => /[,;，、]/.test(cue)) ? list : list.join(', ');
  return [
    key,
    withoutBlanks({
      name,
      signs,
      cues,
      profile: writeProfile(profile),
      exported: stampOf(described, ARCHETYPE_FIELDS),
    }),
  ];
}

function playbookEntry(playbook: Playbook): [string, object] {
  const { key, name, archetype, category, stage, steps, avoidRoles, avoid, pinned, disabled } = playbook;
  const script = { name, archetype, category, stage, steps, 'avoid-roles': avoidRoles, avoid };
  const exported = stampOf(playbook, PLAYBOOK_FIELDS, playbook.origin === 'learned');
  return [key, withoutBlanks({ ...script, pinned, disabled, exported })];
}

function preamble({ personas, categories, stages }: Cast): string {
  return [
    'Playbooks of a Coterie space. Edit them here, then import this file.',
    'Whatever you take out of the file stays in the space: to switch a playbook off, add "disabled: yes" to it.',
    'An "exported" line tells what you have edited. Remove it to put the whole entry back as it stands here.',
    `Roles: ${[...new Set(personas.map(({ role }) => role))].join(', ')}`,
    `Tones: ${TONES.join(', ')}`,
    `Categories: ${categories.map(({ id }) => id).join(', ')}`,
    `Stages: ${stages.map(({ id }) => id).join(', ')}`,
  ]
    .map((line) => ` ${line}`)
    .join('\n');
}

/** Formats the YAML for editing by hand, and notes where each playbook came from. */
function arrange(document: Document, playbooks: readonly Playbook[]): void {
  visit(document, {
    Pair(_, { key, value }, path) {
      if (!isScalar(key) || !isCollection(value)) return;
      const topLevel = path.length === 2;
      if (topLevel) key.spaceBefore = true;
      if (isMap(value)) return;
      if (ON_ONE_LINE.includes(String(key.value))) value.flow = true;
      for (const step of value.items.filter(isMap)) step.flow = true;
    },
  });
  const notes = new Map(playbooks.map(({ key, origin, maturity }) => [key, ` ${origin}, ${maturity}`]));
  const section = document.get('playbooks');
  for (const [index, { key }] of (isMap(section) ? section.items : []).entries()) {
    if (!isScalar(key)) continue;
    key.spaceBefore = index > 0;
    key.commentBefore = notes.get(String(key.value));
  }
}

/** Every playbook or only one, with the archetypes that they need, as YAML. */
export async function exportPlaybooks({ core, space, cast }: KnowledgeScope, only?: string): Promise<string> {
  const [all, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  const playbooks =
    only === undefined
      ? all.filter((one) => isShown({ archetypes, playbooks: all }, one))
      : [requireByKey('playbook', all, only)];
  const needed = new Set(playbooks.map(({ archetype }) => archetype));
  const entries = archetypes.filter(({ key }) => needed.has(key)).map((archetype) => archetypeEntry(cast, archetype));
  const document = new Document(
    { version: FORMAT_VERSION, playbooks: new Map(playbooks.map(playbookEntry)), archetypes: new Map(entries) },
    { aliasDuplicateObjects: false },
  );
  document.commentBefore = preamble(cast);
  arrange(document, playbooks);
  return document.toString({ lineWidth: 110, flowCollectionPadding: false, trueStr: 'yes' });
}
