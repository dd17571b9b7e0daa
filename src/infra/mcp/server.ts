import { once } from 'node:events';
import { setImmediate as nextTick } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Core } from '../../core/core.js';
import { LIMITS } from '../../domain/limits.js';
import type { Place } from '../../domain/place.js';
import { addNote, notesIn } from '../../features/memory/notes/by-hand.js';
import { lookUp } from '../../features/memory/recall.js';
import { LONGEST_NOTE } from '../../features/memory/schemas.js';
import { isoTime } from '../../text/dates.js';
import { getContext } from '../../tools/get-context.js';
import { NOTE_TOOLS } from '../../tools/write-note.js';
import { VERSION } from '../../util/package.js';

/** Turns the names that a client gives into those of the space that is served. */
export interface Directory {
  place(channel: string): Promise<Place>;
  person(name: string): string;
}

const Id = z.string().trim().min(1).max(200);
const channel = Id.default('main').describe(
  "The channel's id. It settles what may be read, and where a note may be used.",
);
const person = Id.default('user').describe("The person's id on the platform, or their name in the terminal.");
const NoteText = z.string().trim().min(1).max(LONGEST_NOTE);
const READS = { readOnlyHint: true };

/** Serves until standard input ends, and the calls in progress are answered. */
export async function serveMcp(core: Core, directory: Directory): Promise<void> {
  const server = new McpServer({ name: 'coterie', version: VERSION });
  const calls = new Set<Promise<unknown>>();

  async function answer(work: Promise<Record<string, unknown>>): Promise<CallToolResult> {
    calls.add(work);
    const result = await work.finally(() => calls.delete(work));
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result };
  }

  async function contextOf(whose: { channel: string; person: string }): Promise<Record<string, unknown>> {
    const notes = await notesIn(core, await directory.place(whose.channel), directory.person(whose.person));
    return { notes: notes.map(({ kind, text, persona, at }) => ({ kind, text, persona, at: isoTime(at) })) };
  }

  async function search(asked: { channel: string; question: string; limit: number }): Promise<Record<string, unknown>> {
    const found = await lookUp(core, await directory.place(asked.channel), asked.question, asked.limit);
    return { messages: found.map(({ authorName, text, at }) => ({ author: authorName, text, at: isoTime(at) })) };
  }

  server.registerTool(
    getContext.name,
    { description: getContext.description, inputSchema: { channel, person }, annotations: READS },
    (whose) => answer(contextOf(whose)),
  );
  for (const [name, { kind, description }] of Object.entries(NOTE_TOOLS)) {
    const write = async (note: { channel: string; person: string; text: string }): Promise<Record<string, unknown>> => {
      const whose = { place: await directory.place(note.channel), person: directory.person(note.person) };
      await addNote(core, { ...whose, at: core.clock.now() }, { kind, text: note.text });
      return contextOf(note);
    };
    server.registerTool(name, { description, inputSchema: { text: NoteText, channel, person } }, (note) =>
      answer(write(note)),
    );
  }
  server.registerTool(
    'search_memory',
    {
      description: 'Finds the earlier messages that the cast would recall for a question.',
      inputSchema: {
        question: z.string().max(LIMITS.messageCharacters),
        channel,
        limit: z.int().min(1).max(100).default(10),
      },
      annotations: READS,
    },
    (asked) => answer(search(asked)),
  );

  await Promise.all([once(process.stdin, 'end'), server.connect(new StdioServerTransport())]);
  await nextTick();
  await Promise.allSettled(calls);
  await nextTick();
  await server.close();
}
