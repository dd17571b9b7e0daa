import { useEffect, useState } from 'preact/hooks';
import type { ChatEvent, Line, Typing } from '../../../adapters/web/platform.js';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import type { Answer, TextFile } from '../../../src/domain/command.js';
import { eventsAddress, write } from '../../api.js';
import { download } from '../../download.js';
import { type Loading, useRead } from '../../hooks.js';

const RECONNECT_MS = 3000;
const PAGE = 100;

export type Entry = Line & { downloads?: TextFile[] };
export type Said = { text: string; files?: string[] } | { command: string; args: Record<string, string> };

export interface ChatState {
  view: Loading<ChatView>;
  entries: Entry[];
  typing: Typing[];
  connected: boolean;
  showEarlier(): void;
  /** It rejects if a command fails. With the same `id` again, nothing is done twice. */
  send(said: Said, id?: string): Promise<Answer | null>;
}

/** A command's own account of why it failed. */
export class CommandError extends Error {}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Returns what ends it. A browser reconnects by itself only after some failures, so this does after all of them. */
function listen(onEvent: (event: ChatEvent) => void, onConnected: (connected: boolean) => void): () => void {
  let source: EventSource;
  let retry: ReturnType<typeof setTimeout> | undefined;
  function connect(): void {
    source = new EventSource(eventsAddress());
    source.onopen = () => onConnected(true);
    source.onmessage = ({ data }) => onEvent(JSON.parse(data));
    source.onerror = () => {
      source.close();
      onConnected(false);
      retry = setTimeout(connect, RECONNECT_MS);
    };
  }
  connect();
  return () => {
    clearTimeout(retry);
    source.close();
  };
}

function without(typists: Typing[], persona: string | null): Typing[] {
  return typists.filter((typist) => typist.persona !== persona);
}

/** The chat as the server has it, with the replies that are being written or have only just been posted. */
export function useChat(): ChatState {
  const [count, setCount] = useState(PAGE);
  const view = useRead('chat', { count });
  const [posted, setPosted] = useState<Line[]>([]);
  const [typing, setTyping] = useState<Typing[]>([]);
  const [connected, setConnected] = useState(true);
  const [last, setLast] = useState<{ id: string; downloads?: TextFile[] }>();
  const { data, reload } = view;

  useEffect(() => {
    function onEvent(event: ChatEvent): void {
      if (event.type === 'typing') {
        setTyping((before) => [...without(before, event.persona), ...(event.on ? [event] : [])]);
        if (!event.on) void reload();
      } else if (event.type === 'line' && event.line.kind === 'reply') {
        setPosted((before) => [...before, event.line]);
        setTyping((before) => without(before, event.line.persona));
      } else void reload();
    }
    const stop = listen(onEvent, (now) => {
      setConnected(now);
      setTyping([]);
      void reload();
    });
    // Another process, such as the terminal, may have erased something meanwhile.
    addEventListener('focus', reload);
    return () => {
      stop();
      removeEventListener('focus', reload);
    };
  }, [reload]);

  async function send(said: Said, id = newId()): Promise<Answer | null> {
    const { answer } = await write('say', { id, ...said });
    if (answer?.failed) throw new CommandError(answer.text);
    if (answer) setLast({ id, downloads: answer.files });
    answer?.files?.forEach(download);
    return answer;
  }

  const { lines = [], readAt = 0 } = data ?? {};
  // A reply from before the history was read is either in it, or has been taken back.
  const recent = posted.filter(({ id, at }) => at >= readAt && !lines.some((line) => line.id === id));
  const entries = [...lines.map((line) => (line.id === last?.id ? { ...line, ...last } : line)), ...recent];
  return { view, entries, typing, connected, showEarlier: () => setCount(count + PAGE), send };
}
