import { useEffect, useState } from 'preact/hooks';
import type { ChatEvent, Line } from '../../../adapters/web/platform.js';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import type { Answer } from '../../../src/domain/command.js';
import { write } from '../../api.js';
import { download } from '../../download.js';
import { type Loading, useRead } from '../../hooks.js';

const RECONNECT_MS = 3000;

export type Entry = Line & { answer?: Answer };
export type Said = { text: string; files?: string[] } | { command: string; args: Record<string, string> };

/** `text` is their reply so far. */
export type Typist = { persona: string; text?: string };

export interface ChatState {
  view: Loading<ChatView>;
  entries: Entry[];
  typing: Typist[];
  connected: boolean;
  send(said: Said): Promise<Answer | null>;
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Returns what ends it. A browser reconnects by itself only after some failures, so this does after all of them. */
function listen(onEvent: (event: ChatEvent) => void, onConnected: (connected: boolean) => void): () => void {
  let source: EventSource;
  let retry: ReturnType<typeof setTimeout> | undefined;
  function connect(): void {
    source = new EventSource('api/chat/events');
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

function without(typists: Typist[], persona: string | null): Typist[] {
  return typists.filter((typist) => typist.persona !== persona);
}

/** The stored history, with what has happened since and with the notices and actions, which are not stored. */
export function useChat(): ChatState {
  const view = useRead('chat', {});
  const [live, setLive] = useState<Entry[]>([]);
  const [typing, setTyping] = useState<Typist[]>([]);
  const [connected, setConnected] = useState(true);
  const { data, reload } = view;
  const add = (entry: Entry): void => setLive((before) => [...before, entry]);

  useEffect(() => {
    function onEvent(event: ChatEvent): void {
      if (event.type === 'changed') void reload();
      else if (event.type === 'typing')
        setTyping((before) => [...without(before, event.persona), ...(event.on ? [event] : [])]);
      else {
        setLive((before) => [...before, event.line]);
        if (event.line.kind === 'reply') setTyping((before) => without(before, event.line.persona));
      }
    }
    return listen(onEvent, (now) => {
      setConnected(now);
      setTyping([]);
      void reload();
    });
  }, [reload]);

  async function send(said: Said): Promise<Answer | null> {
    const id = newId();
    const { answer, at } = await write('say', { id, ...said });
    if (answer) add({ id, kind: 'notice', at, persona: null, name: 'Coterie', text: answer.text, answer });
    answer?.files?.forEach(download);
    return answer;
  }

  // A reply from before the history was read is either in it, or has been taken back.
  const unstored = live.filter(({ kind, at }) => kind !== 'reply' || at >= (data?.readAt ?? 0));
  const entries = new Map([...unstored, ...(data?.lines ?? [])].map((entry) => [entry.id, entry]));
  return { view, entries: [...entries.values()].sort((a, b) => a.at - b.at), typing, connected, send };
}
