import { Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { createDiscordAdapter } from '../../adapters/discord/adapter.js';
import { submit, terminalPlatform } from '../../adapters/terminal/platform.js';
import { jsonScreen } from '../../adapters/terminal/screens.js';
import { Submission, submit as submitOnWeb } from '../../adapters/web/chat.js';
import { createFeed, type Line, webPlace, webPlatform } from '../../adapters/web/platform.js';
import type { TextFile } from '../../src/domain/command.js';
import type { Adapter, Listener } from '../../src/ports/adapter.js';
import type { Platform } from '../../src/ports/platform.js';
import { startFakeDiscord } from '../fakes/discord/index.js';
import { FULL_APP, listening, type Mode } from '../slack/harness.js';
import { type RecordingInbox, recordingInbox, recordingMonitor } from './adapter-support.js';

/** One platform as the people on it meet it. Alice speaks, in a shared channel. */
export interface Driver {
  platform: Platform;
  inbox: RecordingInbox;
  /** Returns the message's id. */
  say(text: string): string;
  command(name: string, user?: 'alice' | 'admin'): void;
  /** What everyone there has been shown, in order. `pings` is whether it could notify anyone. */
  shown(): { name?: string; text: string; pings: boolean }[];
  /** What the caller of a command has been shown or sent. */
  answers(): { text: string; pings: boolean }[];
  files(): { name: string; text: string }[];
}

/** A chat service, where messages have a life after they are sent and calls can fail. */
export interface ServiceDriver extends Driver {
  adapter: Adapter;
  listener: Listener;
  channelId: string;
  say(text: string, how?: { bot?: boolean; dm?: boolean; file?: string }): string;
  edit(id: string, text: string): void;
  remove(id: string): void;
  /** The bot's edits of its own posts. */
  edited(): { text: string; pings: boolean }[];
  /** The files that everyone there can play. */
  audio(): { name: string; text: string }[];
  thumbsUp(id: string): void;
  makePrivate(): void;
  deleteChannel(): void;
  failNextPost(failure: { status: number; afterCommit?: boolean }): void;
}

export async function discordDriver(): Promise<ServiceDriver> {
  const discord = await startFakeDiscord();
  const inbox = recordingInbox();
  const monitor = recordingMonitor();
  const adapter = createDiscordAdapter({ token: discord.token, apiUrl: discord.url, personas: [], monitor });
  const listener = await adapter.listen(inbox);
  onTestFinished(async () => {
    await listener.close();
    await adapter.close();
    await discord.close();
  });
  const seen = ({ username, content, allowed_mentions }: any) => ({
    name: username,
    text: content,
    pings: allowed_mentions?.parse?.length !== 0,
  });
  const answers = () => discord.responses.filter(({ ephemeral }) => ephemeral);
  return {
    adapter,
    listener,
    inbox,
    platform: adapter.platform,
    channelId: discord.channels.general,
    say(content, { file, ...how } = {}) {
      const files = file
        ? [{ name: 'notes.txt', size: Buffer.byteLength(file), data: Buffer.from(file), text: file }]
        : [];
      return discord.say({ content, files, ...how }).id;
    },
    edit: (id, text) => void discord.edit(id, text),
    remove: (id) => void discord.remove(id),
    edited: () => discord.edits.map(seen),
    audio: () => discord.edits.flatMap(({ files }) => files),
    thumbsUp: (message) => void discord.react({ message, emoji: '👍🏽' }),
    makePrivate: () => discord.makePrivate(discord.channels.general),
    deleteChannel: () => discord.deleteChannel(discord.channels.general),
    command: (name, user) => void discord.command({ name, user }),
    failNextPost: (failure) => discord.failNext({ route: 'POST /webhooks/:id/:token', ...failure }),
    shown: () => [...discord.posts, ...discord.botMessages].sort((a, b) => a.time - b.time).map(seen),
    answers: () => answers().flatMap((response) => (response.content ? [seen(response)] : [])),
    files: () => answers().flatMap(({ files }) => files),
  };
}

export async function slackDriver(mode: Mode): Promise<ServiceDriver> {
  const { slack, inbox, adapter, listener } = await listening(mode, FULL_APP);
  const channel = slack.channels.general;
  const seen = ({ username, text, blocks }: any) => ({
    name: username,
    text: text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    pings: /<[!@]|@(here|channel|everyone)/.test(text) || /<[!@]/.test(JSON.stringify(blocks)),
  });
  const wire = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return {
    adapter,
    listener,
    inbox,
    platform: adapter.platform,
    channelId: channel,
    say: (text, { file, ...how } = {}) =>
      slack.say({ text: wire(text), files: file ? [{ name: 'notes.txt', content: file }] : undefined, ...how }).ts,
    edit: (ts, text) => void slack.edit({ channel, ts }, wire(text)),
    remove: (ts) => void slack.remove({ channel, ts }),
    edited: () => slack.edits.map(seen),
    audio: () => slack.files as any[],
    thumbsUp: (ts) => void slack.react({ message: { channel, ts }, emoji: '+1::skin-tone-4' }),
    makePrivate: () => slack.makePrivate(channel),
    deleteChannel: () => slack.deleteChannel(channel),
    command: (text, user) => void slack.command({ name: 'coterie', text, user }),
    failNextPost: (failure) => slack.failNext({ route: 'chat.postMessage', ...failure }),
    shown: () => [...slack.posts, ...slack.ephemerals].sort((a, b) => a.time - b.time).map(seen),
    answers: () => slack.responses.filter(({ response_type }) => response_type === 'ephemeral').map(seen),
    files: () => slack.files.filter((file) => file.channel === 'D0ALICE') as any[],
  };
}

export async function terminalDriver(): Promise<Driver> {
  const lines: any[] = [];
  const output = new Writable({
    write(line, _encoding, done) {
      lines.push(JSON.parse(line));
      done();
    },
  });
  const screen = jsonScreen(output);
  const inbox = recordingInbox();
  let typed = 0;
  function type(text: string, author: string): string {
    const id = `line-${++typed}`;
    void submit(inbox, screen, { text, author, id, at: Date.now() });
    return id;
  }
  // A terminal has one reader, and no way to notify anyone.
  const printed = () => lines.filter(({ text }) => text).map(({ name, text }) => ({ name, text, pings: false }));
  return {
    inbox,
    platform: terminalPlatform(screen),
    say: (text) => type(text, 'alice'),
    command: (name, user = 'alice') => void type(`/${name}`, user),
    shown: printed,
    answers: printed,
    files: () => lines.filter((line) => line.type === 'file').map(({ name, content }) => ({ name, text: content })),
  };
}

export async function webDriver(): Promise<Driver> {
  const feed = createFeed();
  const inbox = recordingInbox();
  const lines: Partial<Line>[] = [];
  const files: TextFile[] = [];
  feed.follow(webPlace('alice'), (event) => event.type === 'line' && lines.push(event.line));
  let typed = 0;
  function type(text: string): string {
    const id = `line-${++typed}`;
    const actor = { id: 'alice', name: 'alice', managesSpace: true, roles: [] };
    void submitOnWeb(inbox, actor, Submission.parse({ id, text }), Date.now()).then((answer) => {
      if (answer) lines.push(answer);
      files.push(...(answer?.files ?? []));
    });
    return id;
  }
  // A page has one reader, and no way to notify anyone.
  const shown = () => lines.map(({ name, text }) => ({ name, text: text!, pings: false }));
  return {
    inbox,
    platform: webPlatform(feed),
    say: type,
    command: (name) => void type(`/${name}`),
    shown,
    answers: shown,
    files: () => files.map(({ name, content }) => ({ name, text: content })),
  };
}
