import { z } from 'zod';
import type { Tool } from '../core/tool.js';
import { defineTool } from '../core/tool.js';

/** The three tools that write a person's working context. `coterie mcp` offers the same to other programs. */
export const NOTE_TOOLS = {
  set_focus: { kind: 'focus', description: 'Notes what the person is now working on, when that changes.' },
  add_question: { kind: 'question', description: 'Notes a question that the person has yet to settle.' },
  mark_accomplished: { kind: 'accomplishment', description: 'Notes something that the person has got done.' },
} as const;

export function writeNote(name: keyof typeof NOTE_TOOLS): Tool {
  const { kind, description } = NOTE_TOOLS[name];
  return defineTool({
    name,
    description: `${description} Still write your message.`,
    firstSpeakerOnly: true,
    input: z.object({ text: z.string().trim().min(1) }),
    execute: ({ text }) => ({ effects: [{ type: 'note', kind, text }] }),
  });
}
