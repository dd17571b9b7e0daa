import type { z } from 'zod';
import { type Cast, type CastRules, KINDS, STYLES, type Stage, type StageCue } from '../domain/cast.js';
import { MOVES } from '../domain/decision.js';
import {
  Id,
  Line,
  listOf,
  MOST_PROBLEMS,
  named,
  numberBetween,
  oneOf,
  Prose,
  section,
  suggest,
} from '../domain/fields.js';
import { LoreSettings } from '../domain/persona-settings.js';
import { Grants } from '../domain/tools.js';
import type { Problems } from './files.js';
import { overlay } from './personas.js';
import { type Parsed, parseYaml } from './yaml.js';

const CUES: StageCue[] = [...MOVES, 'advice', 'disclosure'];
const RULES = ['crisis', 'distress', 'confusion', 'commitment', 'celebration'] as const;
const DEPTHS = ['shallow', 'middle', 'deep'] as const;
const CATCH_ALL = 'general';

const Roles = listOf(Id);

function recordOf<Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}

const StageEntry = section({
  instructions: Prose,
  roles: Roles,
  voice: Prose,
  speech: Line.or(named(Line)),
  tools: Grants,
  exits: named(Id),
  transition: Prose,
  limit: section({ turns: numberBetween(1, 1000).transform(Math.round), next: Id, line: Prose }),
});

const CastYaml = section({
  extends: Id,
  without: listOf(Line),
  purpose: Prose,
  kind: oneOf(KINDS),
  lore: LoreSettings,
  stages: named(StageEntry),
  categories: named(listOf(Line)),
  styles: section(recordOf(STYLES, () => section({ instructions: Prose, roles: Roles }))),
  rules: section({
    ...recordOf(RULES, () => Roles),
    expected: section(recordOf(MOVES, () => Roles)),
    fallback: section(recordOf(DEPTHS, () => Roles)),
  }),
  crisis: section({ reply: Prose, resources: Prose }),
});

export type CastFile = Parsed<z.output<typeof CastYaml>>;

export function parseCastFile(file: string, text: string): CastFile {
  return parseYaml(file, text, CastYaml);
}

/** A cast's settings from the defaults and then its files, each overriding the last, setting by setting. */
export function mergeCastFiles(
  defaults: CastFile,
  own: CastFile[],
  problems: Problems,
): Omit<Cast, 'id' | 'personas' | 'welcome' | 'welcomeIsBuiltIn' | 'reference' | 'starters' | 'texts'> {
  const files = [defaults, ...own].map(({ values }) => values);
  const last = <Value>(pick: (values: CastFile['values']) => Value | undefined): Value | undefined =>
    files.map(pick).findLast((value) => value !== undefined && value !== '');
  const roles = (pick: (rules: NonNullable<CastFile['values']['rules']>) => string[] | undefined): string[] =>
    last(({ rules }) => rules && pick(rules)) ?? [];

  const rules: CastRules = {
    ...recordOf(RULES, (rule) => roles((all) => all[rule])),
    expected: recordOf(MOVES, (move) => roles(({ expected }) => expected?.[move])),
    fallback: recordOf(DEPTHS, (depth) => roles(({ fallback }) => fallback?.[depth])),
  };
  const topics = new Map(files.flatMap(({ categories }) => Object.entries(categories ?? {})));
  const ids = [...[...topics.keys()].filter((id) => id !== CATCH_ALL), CATCH_ALL];
  return {
    purpose: last(({ purpose }) => purpose) ?? '',
    kind: last(({ kind }) => kind) ?? 'chat',
    lore: last(({ lore }) => lore) ?? null,
    stages: mergeStages(defaults, own, problems),
    categories: ids.map((id) => ({ id, topics: topics.get(id) ?? [] })) as Cast['categories'],
    styles: recordOf(STYLES, (style) => ({
      instructions: last(({ styles }) => styles?.[style]?.instructions) ?? '',
      roles: last(({ styles }) => styles?.[style]?.roles) ?? [],
    })),
    rules,
    crisis: recordOf(['reply', 'resources'], (part) => last(({ crisis }) => crisis?.[part]) ?? ''),
  };
}

function mergeStages(defaults: CastFile, own: CastFile[], problems: Problems): Cast['stages'] {
  const idsIn = (files: CastFile[]): string[] => [
    ...new Set(files.flatMap(({ values }) => Object.keys(values.stages ?? {}))),
  ];
  const ids = idsIn(own).length > 0 ? idsIn(own) : idsIn([defaults]);
  for (const fault of own.flatMap((file) => stageFaults(file, ids))) problems.add(fault);

  const template = Object.values(defaults.values.stages ?? {});
  return ids.map((id, index) => {
    const limit = { turns: 1, next: ids[index + 1] ?? id, line: '' };
    const blank: Stage = {
      id,
      instructions: '',
      roles: [],
      voice: '',
      speech: '',
      tools: [],
      exits: [],
      transition: '',
      limit,
    };
    return [...template, ...own.map(({ values }) => values.stages?.[id])].reduce(overlayStage, blank);
  }) as Cast['stages'];
}

function overlayStage(stage: Stage, { exits, limit, speech, ...rest }: z.output<typeof StageEntry> = {}): Stage {
  return overlay(stage, {
    ...rest,
    speech: speech as Stage['speech'] | undefined,
    exits: exits && Object.entries(exits).flatMap(([on, to]) => (to ? [{ on: on as StageCue, to }] : [])),
    limit: overlay(stage.limit, limit),
  });
}

function stageFaults({ values, where }: CastFile, known: string[]): string[] {
  const faults: string[] = [];
  const valid = { stage: new Set(known), cue: new Set<string>(CUES) };
  const check = (kind: keyof typeof valid, id: string | undefined, ...path: string[]): void => {
    if (id === undefined || valid[kind].has(id) || faults.length >= MOST_PROBLEMS) return;
    const cause = kind === 'stage' ? `there is no stage "${id}"` : `"${id}" is not a cue`;
    faults.push(`${where('stages', ...path)}: ${cause}. ${suggest(id, [...valid[kind]])}`);
  };
  for (const [id, stage] of Object.entries(values.stages ?? {})) {
    for (const [cue, to] of Object.entries(stage?.exits ?? {})) {
      check('cue', cue, id, 'exits', cue);
      check('stage', to, id, 'exits', cue);
    }
    check('stage', stage?.limit?.next, id, 'limit', 'next');
  }
  return faults;
}
