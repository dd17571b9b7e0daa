import type { Persona } from '../../src/domain/cast.js';
import type { Answer, CommandCall, CommandSpec } from '../../src/domain/command.js';
import type { Place } from '../../src/domain/place.js';
import type { Inbox, Incoming, Reaction } from '../../src/ports/inbox.js';
import type { Monitor } from '../../src/ports/monitor.js';

export function persona(name: string): Persona {
  const id = name.split(' ')[0]!.toLowerCase();
  return {
    id,
    name,
    aliases: [],
    role: 'coach',
    brings: 'the next step',
    avatar: { url: `https://example.com/${id}.png` },
    colour: '#336699',
    topics: [],
    talkativeness: 0.5,
    safe: true,
    actions: [],
    examples: [],
    model: null,
    temperature: null,
    voice: 'Warm.',
    muted: false,
    source: 'built-in',
  };
}

const COMMANDS: CommandSpec[] = [
  { name: 'help', description: 'What can be done', options: [], access: 'anyone' },
  { name: 'export', description: 'The conversation as a file', options: [], access: 'anyone' },
];

/** An inbox that keeps what it is handed. Replace `answer`, `save` or `missed` to steer it. */
export function recordingInbox() {
  const record = {
    received: [] as Incoming[],
    /** Context only. */
    byBots: [] as Incoming[],
    edits: [] as { place: Place; id: string; text: string }[],
    removals: [] as { place: Place; id: string }[],
    reactions: [] as Reaction[],
    changedPlaces: [] as Place[],
    removedPlaces: [] as Place[],
    calls: [] as CommandCall[],
    missed: [] as { place: Place; since: number }[],
    answer: async (_call: CommandCall): Promise<Answer> => ({ text: 'Noted.' }),
    save: async (_message: Incoming): Promise<void> => {},
  };
  const inbox: Inbox = {
    commands: COMMANDS,
    async receive(message) {
      await record.save(message);
      (message.byBot ? record.byBots : record.received).push(message);
    },
    edit: async (place, id, { text = '' }) => void record.edits.push({ place, id, text }),
    remove: async (place, id) => void record.removals.push({ place, id }),
    react: async (reaction) => void record.reactions.push(reaction),
    changePlaces: async (places) => void record.changedPlaces.push(...places),
    async typing() {},
    async reconnected() {},
    async joined() {},
    async left() {},
    removePlace: async (place) => void record.removedPlaces.push(place),
    run(call) {
      record.calls.push(call);
      return record.answer(call);
    },
    suggest: async () => [],
    missedSince: async ({ id }) => record.missed.find(({ place }) => place.id === id)?.since,
    recentPlaces: async () => record.missed.map(({ place }) => place),
  };
  return Object.assign(record, inbox);
}
export type RecordingInbox = ReturnType<typeof recordingInbox>;

export function recordingMonitor() {
  const events: Record<string, unknown>[] = [];
  const alerts: string[] = [];
  const monitor: Monitor = {
    event: (name, fields) => void events.push({ name, ...fields }),
    alert: (_cause, text) => void alerts.push(text),
  };
  return { ...monitor, events, alerts };
}

/** A promise to hold something up with, and the function that lets it go. */
export function gate() {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
