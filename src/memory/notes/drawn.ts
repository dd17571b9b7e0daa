import { withoutCall } from '../../cast/calls.js';
import type { Core } from '../../core.js';
import type { Cast } from '../../domain/cast.js';
import type { Memory, Note } from '../../domain/memory.js';
import { newNote, saveNotes } from './notes.js';
import { statedIn } from './patterns.js';

/** The notes that messages state themselves. */
export function notesStatedIn(memories: Memory[], cast: Cast): Note[] {
  return memories.flatMap((memory) =>
    statedIn({ ...memory, text: withoutCall(memory.text, cast) }).map((jotting) =>
      newNote(jotting, { ...memory, source: memory.id }),
    ),
  );
}

async function stillStand({ store }: Core, memories: Memory[]): Promise<boolean> {
  const rows = await store.memories.find({ id: { in: memories.map(({ id }) => id) } });
  const now = new Map(rows.map((row) => [row.id, row]));
  return memories.every(({ id, text, scope }) => now.get(id)?.text === text && now.get(id)?.scope === scope);
}

/** Saves notes on one person that were drawn from memories. False if any of those has been erased or changed since. */
export async function saveDrawn(core: Core, notes: Note[], from: Memory[]): Promise<boolean> {
  if (!(await stillStand(core, from))) return false;
  const added = await saveNotes(core, notes);
  if (added.length === 0 || (await stillStand(core, from))) return true;
  await core.store.notes.delete({ id: { in: added.map(({ id }) => id) } });
  return false;
}
