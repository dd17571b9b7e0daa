import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Card } from '../../cast/cards/read.js';
import { draftOf, picturesOf } from '../../cast/draft.js';
import { loadCastFiles } from '../../cast/load.js';
import { checkEdits, editsFor, freeId } from '../../cast/personas.js';
import type { Cast, Persona } from '../../domain/cast.js';
import { UsageError } from '../../domain/errors.js';
import { foldName } from '../../domain/names.js';
import type { PersonaDraft } from '../../domain/own-cast.js';
import type { PersonaEdit, Space } from '../../domain/space.js';
import { avatarOf, filesOfVersion, ownVersion, pruneCast, savePictures, versionsOf } from '../../store/casts.js';
import { loadCards, reviseSpace } from '../../store/spaces.js';
import { applyPatch } from './build.js';
import { requireOffered } from './offer.js';
import { type Editor, patchCast, reviseCast } from './save.js';

// Changing one persona. In a space's own cast that saves a version. In the operator's, it is an edit kept on top of the files.

export type PersonaEditor = Editor & { space: Space; cast: Cast };

/** `png` is a new picture, as `toPicture` makes it. */
export type Changes = Omit<PersonaEdit, 'id' | 'cast' | 'picture'> & { png?: Buffer };

export const isOwnCast = ({ space, cast }: PersonaEditor): boolean => ownVersion(space, cast.id) !== undefined;

/** What this space has changed about a persona of the operator's cast. */
export function editOf({ cast, space }: PersonaEditor, id: string): PersonaEdit | undefined {
  return editsFor(cast, space).find((edit) => edit.id === id);
}

/** The persona as the operator's files have them. */
export function inFiles({ core, cast }: PersonaEditor, id: string): Persona | undefined {
  return core.casts.original(cast.id).personas.find((persona) => persona.id === id);
}

/** Only what differs from the persona's file is stored, so that later changes to the file still apply. */
function difference(edit: PersonaEdit, original: Persona | undefined): PersonaEdit[] {
  const { id, cast, ...changes } = edit;
  const differs = ([key, value]: [string, unknown]): boolean =>
    !isDeepStrictEqual(original?.[key as keyof Persona], value);
  const fields = Object.entries(changes).filter(differs);
  return fields.length > 0 ? [{ id, cast, ...Object.fromEntries(fields) }] : [];
}

/** Replaces this space's edit of one persona, if the cast is still a valid one afterwards. */
async function reviseEdit(
  editor: PersonaEditor,
  id: string,
  revise: (before: Partial<PersonaEdit>) => Partial<PersonaEdit>,
): Promise<void> {
  const { store, casts } = editor.core;
  const cast = casts.original(editor.cast.id);
  const revised = await reviseSpace(store, editor.space.id, async (space) => {
    const edits = space.personas;
    const before = editOf({ ...editor, space }, id);
    const after = difference({ ...revise(before ?? {}), id, cast: cast.id }, inFiles(editor, id));
    const personas = before ? edits.flatMap((edit) => (edit === before ? after : edit)) : [...edits, ...after];
    const own = editsFor(cast, { ...space, personas });
    checkEdits(cast, own, await loadCards(store, own));
    return { personas };
  });
  await pruneCast(store, revised, cast.id);
}

/** The changes as a stored edit has them. A new picture takes the place of a web address, and the other way round. */
async function asEdit(editor: PersonaEditor, id: string, { png, ...changes }: Changes): Promise<Partial<PersonaEdit>> {
  const { core, space, cast } = editor;
  const key = { space: space.id, cast: cast.id };
  const name = changes.name ?? cast.personas.find((persona) => persona.id === id)?.name ?? id;
  requireOffered(core, key, { personas: [{ ...changes, id, name }] });
  if (!png) return changes.avatarUrl ? { ...changes, picture: undefined } : changes;
  const avatar = avatarOf(key, png);
  await savePictures(core.store, key, [avatar]);
  return { ...changes, avatarUrl: undefined, picture: avatar.picture };
}

function asDraft({ png, avatarUrl, card: _, ...changes }: Changes): Partial<PersonaDraft> {
  const avatar = png ? `data:image/png;base64,${png.toString('base64')}` : avatarUrl;
  return avatar === undefined ? changes : { ...changes, avatar };
}

export async function changePersona(editor: PersonaEditor, id: string, changes: Changes): Promise<void> {
  if (isOwnCast(editor)) return void (await patchCast(editor, editor.cast, { personas: { [id]: asDraft(changes) } }));
  const edit = await asEdit(editor, id, changes);
  return reviseEdit(editor, id, (before) => ({ ...before, ...edit }));
}

/** `remedy` says what to do if the name is taken. */
function idFor({ cast, space }: PersonaEditor, name: string, remedy: string): string {
  const namesake = cast.personas.find((persona) => foldName(persona.name) === foldName(name));
  if (namesake) throw new UsageError(`There is already a persona "${namesake.id}". ${remedy}`);
  return freeId(name, [...cast.personas, ...editsFor(cast, space).filter((edit) => edit.name)]);
}

async function addEdit(editor: PersonaEditor, id: string, changes: Changes, remedy: string): Promise<void> {
  const edit = await asEdit(editor, id, changes);
  return reviseEdit(editor, id, (before) => {
    if (before.name) throw new UsageError(`There is already a persona "${id}". ${remedy}`);
    return edit;
  });
}

/** Never the id of a persona, so a patch under it adds one. */
const JOINS = '+';

/** Returns the persona's id. */
export async function addPersona(editor: PersonaEditor, fields: Changes & { name: string }): Promise<string> {
  const remedy = 'Edit that one, or choose another name.';
  const id = idFor(editor, fields.name, remedy);
  if (!isOwnCast(editor)) return addEdit(editor, id, fields, remedy).then(() => id);
  const { cast } = await patchCast(editor, editor.cast, { personas: { [JOINS]: asDraft(fields) } });
  return cast.personas.at(-1)?.id ?? id;
}

/** Adds a card's persona, and returns their id. A refusal is a `UsageError`, and leaves nothing behind. */
export async function addFromCard(editor: PersonaEditor, card: Card, howToRename: string): Promise<string> {
  const { store } = editor.core;
  const { name, aliases, voice, lore, greeting, original, picture, pictureUrl } = card;
  const remedy = `Import this one with ${howToRename}.`;
  const id = idFor(editor, name, remedy);
  // A stranger's character answers people in distress only if nobody else can, or once an admin says that it may.
  const fields = {
    name,
    aliases,
    greeting,
    safe: editor.cast.personas.length === 0,
    ...(pictureUrl && { avatarUrl: pictureUrl }),
  };
  if (isOwnCast(editor)) {
    const persona = { ...asDraft({ ...fields, png: picture ?? undefined }), voice, lore, imported: true };
    const { cast } = await reviseCast(editor, editor.cast.id, `imported ${name}`, (work) => {
      const joined = applyPatch(work, { personas: { [JOINS]: persona } });
      return { ...joined, cards: new Map(work.cards).set(joined.draft.personas.at(-1)?.id ?? id, original) };
    });
    return cast.personas.at(-1)?.id ?? id;
  }
  const row = { id: randomUUID(), space: editor.space.id, voice, lore, original };
  await store.cards.insert({ ...row, picture: picture?.toString('base64') ?? null });
  try {
    await addEdit(editor, id, { ...fields, card: row.id }, remedy);
  } catch (error) {
    // After any other failure the edit may have been saved, and would need its card.
    if (error instanceof UsageError) await store.cards.delete({ id: row.id });
    throw error;
  }
  return id;
}

/** Drops this space's edit, and with it a persona that the space added to the operator's cast. */
export async function dropEdit(editor: PersonaEditor, { id, card }: PersonaEdit): Promise<void> {
  await reviseEdit(editor, id, () => ({}));
  if (card) await editor.core.store.cards.delete({ id: card });
}

/** In a space's own cast, undoes the last change to one persona, which may have been to add them. */
export async function undoLastChange(editor: PersonaEditor, now: Persona): Promise<'undone' | 'removed' | 'unchanged'> {
  const { core, space, cast } = editor;
  const stateOf = ({ source: _, ...persona }: Persona): object => persona;
  for (const version of await versionsOf(core.store, { space: space.id, cast: cast.id })) {
    const then = await loadCastFiles(cast.id, await filesOfVersion(core.store, version));
    const before = then.personas.find(({ id }) => id === now.id);
    if (before && isDeepStrictEqual(stateOf(before), stateOf(now))) continue;
    const draft = draftOf(then).personas.find(({ id }) => id === now.id) ?? null;
    const picture = [...picturesOf(then)].filter(([path]) => path === draft?.avatar);
    await reviseCast(editor, cast.id, `undid a change to ${now.name}`, (work) => ({
      ...applyPatch(work, { personas: { [now.id]: draft } }),
      pictures: new Map([...work.pictures, ...picture]),
    }));
    return before ? 'undone' : 'removed';
  }
  return 'unchanged';
}
