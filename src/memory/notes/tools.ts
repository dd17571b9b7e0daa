import { z } from 'zod';
import type { ToolName } from '../../domain/cast.js';
import { LONGEST_NOTE, type NoteKind } from '../../domain/memory.js';

export const NoteText = z.string().trim().min(1).max(LONGEST_NOTE);

export const GET_CONTEXT = {
  name: 'get_context',
  description: "Reads the person's whole working context: focus, open questions, goals, accomplishments and facts.",
} as const satisfies { name: ToolName; description: string };

/** The tools that write a person's working context, for personas and for other programs alike. */
export const NOTE_TOOLS: readonly { name: ToolName; kind: NoteKind; description: string }[] = [
  { name: 'set_focus', kind: 'focus', description: 'Notes what the person is now working on, when that changes.' },
  { name: 'add_question', kind: 'question', description: 'Notes a question that the person has yet to settle.' },
  { name: 'mark_accomplished', kind: 'accomplishment', description: 'Notes something that the person has got done.' },
];
