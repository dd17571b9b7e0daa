import { onTestFinished } from 'vitest';
import { createDiscordAdapter } from '../../adapters/discord/adapter.js';
import type { Persona } from '../../src/domain/cast.js';
import type { Place } from '../../src/domain/place.js';
import type { Inbox } from '../../src/ports/inbox.js';
import type { Post } from '../../src/ports/platform.js';
import { type FakeDiscord, startFakeDiscord } from '../fakes/discord/index.js';

export const EXECUTE = 'POST /webhooks/:id/:token';

export const persona = (fields = {}) =>
  ({ id: 'kofi', name: 'Kofi Mensah', avatar: null, colour: '#336699', ...fields }) as Persona;

let posts = 0;
export const post = (text, fields = {}): Post => ({
  key: `post-${posts++}`,
  persona: persona(),
  text,
  kind: 'reply',
  ...fields,
});

export async function startFake(options?) {
  const fake = await startFakeDiscord(options);
  onTestFinished(fake.close);
  return fake;
}

export const placeIn = (fake: FakeDiscord, id = fake.channels.general, parent?: string): Place => ({
  platform: 'discord',
  space: `discord:${fake.guildId}`,
  id,
  kind: 'public',
  ...(parent && { thread: { parent } }),
});

export const requestsTo = (fake: FakeDiscord, route: RegExp) =>
  fake.requests.filter((entry) => route.test(entry.route));

/** An adapter that is not listening, as a worker has. */
export function adapterFor(fake: FakeDiscord, options = {}) {
  const alerts: { cause: string; text: string }[] = [];
  const events: any[] = [];
  const adapter = createDiscordAdapter({
    token: fake.token,
    apiUrl: fake.url,
    personas: [],
    monitor: {
      event: (name, fields) => void events.push({ name, ...fields }),
      alert: (cause, text) => void alerts.push({ cause, text }),
    },
    ...options,
  });
  onTestFinished(adapter.close);
  return { adapter, platform: adapter.platform, alerts, events };
}

export function recordingInbox(overrides: Partial<Inbox> = {}) {
  /** Every event in order, and the messages among them. */
  const log: any[] = [];
  const received: any[] = [];
  /** Context only. */
  const byBots: any[] = [];
  const calls: any[] = [];
  const inbox: Inbox = {
    async receive(message) {
      if (message.byBot) return void byBots.push(message);
      received.push(message);
      log.push({ event: 'receive', ...message });
    },
    edit: async (place, id, { text }) => void log.push({ event: 'edit', place, id, text }),
    remove: async (place, id) => void log.push({ event: 'remove', place, id }),
    react: async (reaction) => void log.push({ event: 'react', ...reaction }),
    typing: async (place, id) => void log.push({ event: 'typing', place, id }),
    async changePlaces() {},
    async reconnected() {},
    async joined() {},
    async left() {},
    async removePlace() {},
    commands: [],
    async run(call) {
      calls.push(call);
      return { text: 'Noted.' };
    },
    suggest: async () => [],
    missedSince: async () => undefined,
    recentPlaces: async () => [],
    ...overrides,
  };
  return { inbox, log, received, byBots, calls };
}

export async function listenTo(fake: FakeDiscord, overrides: Partial<Inbox> = {}, options = {}) {
  const built = adapterFor(fake, options);
  const recorder = recordingInbox(overrides);
  const listener = await built.adapter.listen(recorder.inbox);
  onTestFinished(listener.close);

  /** Says something, and returns it as the inbox got it. All that happened earlier in the channel is then in too. */
  function hear(saying: Parameters<FakeDiscord['say']>[0]) {
    const { id } = fake.say(saying);
    return fake.waitFor(() => recorder.received.find((message) => message.id === id));
  }
  return { fake, listener, hear, ...built, ...recorder };
}

export const listening = async (overrides?: Partial<Inbox>) => listenTo(await startFake(), overrides);

/** A promise that the test resolves when it chooses. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
