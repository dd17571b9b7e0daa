import { basename, relative } from 'node:path';
import { filesIn, isFolder } from './files.js';
import { PERSONA_FILE, PLAYBOOKS_FILE, REFERENCE_FILE, SETTINGS_FILE, WELCOME_FILE } from './folder.js';

/** What a cast is written in. Pictures are left out, since a persona's file may name any of them. */
const TEXT = /^(?!_|(?:readme|licen[cs]e|changelog|contributing|notes)\.).+\.(?:md|markdown|txt|ya?ml)$/i;

const READ_IN: Record<string, RegExp[]> = {
  '': [PERSONA_FILE, SETTINGS_FILE, PLAYBOOKS_FILE, WELCOME_FILE],
  personas: [PERSONA_FILE],
  reference: [REFERENCE_FILE],
};

/** The files in a cast's folder, and one level down, that look meant for the cast and whose name or place hides them. */
export async function unreadFiles(folder: string): Promise<string[]> {
  const unread: string[] = [];
  for (const place of [folder, ...(await filesIn(folder, /^[^_]/))]) {
    if (!(await isFolder(place))) continue;
    const read = READ_IN[relative(folder, place).toLowerCase()] ?? [];
    const hidden = (await filesIn(place, TEXT)).filter((file) => !read.some((name) => name.test(basename(file))));
    unread.push(...hidden.map((file) => relative(folder, file)));
  }
  return unread;
}
