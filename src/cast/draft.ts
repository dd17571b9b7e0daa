import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import type { Cast, Lore, Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { toId } from '../domain/names.js';
import type { CastDraft, PersonaDraft, StageDraft } from '../domain/own-cast.js';
import { SETTING_DEFAULTS } from '../domain/persona-settings.js';
import { loadCastFiles } from './load.js';
import type { Avatar, CastFiles } from './source.js';

// From a loaded cast to the draft that admins edit, and from a draft to the files of a cast's folder.

export const picturePath = (personaId: string): string => `avatars/${personaId}.png`;

function personaDraft({ source: _, avatar, ...persona }: Persona): PersonaDraft {
  return { ...persona, avatar: !avatar ? '' : 'url' in avatar ? avatar.url : picturePath(persona.id) };
}

export function draftOf({ purpose, kind, lore, stages, categories, styles, rules, personas, texts }: Cast): CastDraft {
  const stageDrafts = stages.map((stage, index): StageDraft => {
    const usual = stage.limit.next === (stages[index + 1] ?? stage).id;
    return { ...stage, limit: { ...stage.limit, next: usual ? '' : stage.limit.next } };
  });
  const settings = { purpose, kind, lore, stages: stageDrafts, categories, styles, rules: { ...rules } };
  return { ...settings, ...texts, personas: personas.map(personaDraft) };
}

/** The pictures that `draftOf` names. */
export function picturesOf({ personas }: Cast): Map<string, Avatar> {
  return new Map(
    personas.flatMap(({ id, avatar }) => (avatar && !('url' in avatar) ? [[picturePath(id), avatar]] : [])),
  );
}

/** Each text is quoted and on one line, so that nothing in it can pass for a setting or for the closing "---". */
function yamlOf(settings: object): string {
  const style = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;
  return stringify(settings, { ...style, lineWidth: 0, aliasDuplicateObjects: false });
}

/** Without the values that a file would mean by leaving them out. */
function trimmed(values: object): object {
  const said = ([, value]: [string, unknown]): boolean =>
    value !== '' && value !== null && value !== false && !isDeepStrictEqual(value, []);
  return Object.fromEntries(Object.entries(values).filter(said));
}

function loreSettings(lore: Lore | null): object | undefined {
  if (!lore?.entries.length) return undefined;
  const entries = lore.entries.map(({ matchCase, priority, ...entry }) =>
    trimmed({ ...entry, 'match-case': matchCase, priority: priority || null }),
  );
  return trimmed({ ...lore, entries });
}

export function personaText({ voice, lore, ...settings }: Partial<PersonaDraft>): string {
  const defaults: Record<string, unknown> = SETTING_DEFAULTS;
  const own = Object.entries(settings).filter(([key, value]) => !isDeepStrictEqual(value, defaults[key]));
  return `---\n${yamlOf({ ...Object.fromEntries(own), lore: loreSettings(lore ?? null) })}---\n\n${voice}\n`;
}

function byName<Item>(what: string, items: Item[], entry: (item: Item) => [string, unknown]): Map<string, unknown> {
  const entries = new Map<string, unknown>();
  for (const [name, value] of items.map(entry)) {
    if (!name) throw new UsageError(`Each ${what} needs a name with a letter or a digit in it.`);
    if (entries.has(name)) throw new UsageError(`There is more than one ${what} "${name}". Rename one.`);
    entries.set(name, value);
  }
  return entries;
}

function stageSettings({ id, exits, limit, ...stage }: StageDraft): [string, object] {
  const ways = exits.length > 0 ? Object.fromEntries(exits.map(({ on, to }) => [on, to])) : null;
  return [toId(id), trimmed({ ...stage, exits: ways, limit: trimmed(limit) })];
}

function referenceName(name: string): string {
  const [, stem = name, extension = 'md'] = /^(.*)\.(md|markdown|txt)$/i.exec(name) ?? [];
  return toId(stem) && `${toId(stem).slice(0, 60)}.${extension.toLowerCase()}`;
}

/** Numbered, because a cast has its personas in the order of their files. */
function personaPath({ id }: PersonaDraft, index: number): string {
  return `personas/${String(index + 1).padStart(2, '0')}-${id}.md`;
}

export function textsOf({ personas, welcome, playbooks, reference, ...draft }: CastDraft): Map<string, string> {
  const settings = {
    ...draft,
    lore: loreSettings(draft.lore),
    stages: byName('stage', draft.stages, stageSettings),
    categories: byName('category', draft.categories, ({ id, topics }) => [toId(id), topics]),
  };
  const notes = byName('reference note', reference, ({ name, text }) => [referenceName(name), text]);
  const files: [string, string][] = [
    ['cast.yaml', yamlOf(settings)],
    ['welcome.md', welcome],
    ['playbooks.yaml', playbooks],
    ...personas.map((persona, index): [string, string] => [personaPath(persona, index), personaText(persona)]),
    ...[...notes].map(([name, text]): [string, string] => [`reference/${name}`, String(text)]),
  ];
  return new Map(files.filter(([, text]) => text.trim() !== ''));
}

/** Checks a draft by loading its files. Its author never saw those, so a mistake is told by the persona's name. */
export async function loadDraft(id: string, draft: CastDraft, files: CastFiles): Promise<Cast> {
  const nameless = draft.personas.find(({ name, voice }) => !name.trim() || !voice.trim());
  if (nameless) throw new UsageError(`${nameless.name.trim() || 'A persona'} needs a name and a voice.`);
  const names = new Map(draft.personas.map((persona, index) => [personaPath(persona, index), persona.name]));
  names.set('cast.yaml', 'The cast');
  try {
    return await loadCastFiles(id, files);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const place = /^(cast\.yaml|personas\/\S+?\.md)(?:, line \d+)?/gm;
    throw new UsageError(error.message.replace(place, (whole, path: string) => names.get(path)?.slice(0, 80) ?? whole));
  }
}
