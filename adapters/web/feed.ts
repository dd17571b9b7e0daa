import { channelKey, type Place } from '../../src/domain/place.js';

/** One entry in the chat. What a person `said` and an `action` are plain text, and the others Markdown. */
export interface Line {
  id: string;
  kind: 'said' | 'reply' | 'action' | 'notice';
  at: number;
  persona: string | null;
  name: string;
  text: string;
}

export type ChatEvent =
  | { type: 'line'; line: Line }
  | { type: 'typing'; persona: string; on: boolean }
  /** The history or the stage may be different now. */
  | { type: 'changed' };

/** Carries a channel's events to the pages that have it open. Replies are also in the store, for those that do not. */
export interface Feed {
  send(place: Place, event: ChatEvent): void;
  /** Returns what ends it. */
  follow(place: Place, onEvent: (event: ChatEvent) => void): () => void;
}

export function createFeed(): Feed {
  const pages = new Set<{ channel: string; onEvent: (event: ChatEvent) => void }>();
  return {
    send(place, event) {
      for (const page of pages) if (page.channel === channelKey(place)) page.onEvent(event);
    },
    follow(place, onEvent) {
      const page = { channel: channelKey(place), onEvent };
      pages.add(page);
      return () => pages.delete(page);
    },
  };
}
