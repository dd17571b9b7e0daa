import { Document, isCollection, isMap, isScalar, visit } from 'yaml';
import { FORMAT_VERSION } from '../../../cast/playbooks.js';
import { type Cast, TONES } from '../../../domain/cast.js';
import { listArchetypes, listPlaybooks } from '../records.js';
import type { Archetype, Playbook } from '../schemas.js';
import { cuesOf } from '../starters.js';
import { writeProfile } from './file.js';
import { type Library, pick } from './scope.js';

const ON_ONE_LINE = ['roles', 'avoid-roles', 'signs'];

function withoutBlanks(fields: Record<string, unknown>): object {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSet(value)));
}

function archetypeEntry(cast: Cast, archetype: Archetype): [string, object] {
  const { key, name, signs, profile } = archetype;
  const list = cuesOf(cast, archetype);
  const cues = list.some((cue) => /[,;，、]/.test(cue)) ? list : list.join(', ');
  return [key, withoutBlanks({ name, signs, cues, profile: writeProfile(profile) })];
}

function playbookEntry(playbook: Playbook): [string, object] {
  const { key, name, archetype, category, stage, steps, avoidRoles, avoid, pinned, disabled } = playbook;
  const script = { name, archetype, category, stage, steps, 'avoid-roles': avoidRoles, avoid };
  return [key, withoutBlanks({ ...script, pinned, disabled })];
}

function preamble({ personas, categories, stages }: Cast): string {
  return [
    'Playbooks of a Coterie space. Edit them here, then import this file.',
    'Whatever you take out of the file stays in the space: to switch a playbook off, add "disabled: yes" to it.',
    `Roles: ${[...new Set(personas.map(({ role }) => role))].join(', ')}`,
    `Tones: ${TONES.join(', ')}`,
    `Categories: ${categories.map(({ id }) => id).join(', ')}`,
    `Stages: ${stages.map(({ id }) => id).join(', ')}`,
  ]
    .map((line) => ` ${line}`)
    .join('\n');
}

/** Lays the document out as a person would, and says where each playbook came from. */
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
export async function exportPlaybooks({ core, space, cast }: Library, only?: string): Promise<string> {
  const [all, archetypes] = await Promise.all([
    listPlaybooks(core.store, space, cast),
    listArchetypes(core.store, space, cast),
  ]);
  const playbooks = only === undefined ? all : [pick('playbook', all, only)];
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
