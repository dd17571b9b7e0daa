import type { JSX } from 'preact';

const PATHS = {
  overview: 'M4 4v16h16M8 15l4-5 3 3 5-7',
  playbooks: 'M12 6c-2-1.5-5-2-8-1.5v14c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5v-14c-3-.5-6 0-8 1.5zv14',
  archetypes: 'M12 3l4 7H8zM4 14h6v6H4zM17 13.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7',
  personas:
    'M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M3 20a6 5.5 0 0 1 12 0M16 5a3.2 3.2 0 0 1 0 6M18 15c2 1 3 2.5 3 5',
  studio: 'M4 20l1-4L16.5 4.5a2.1 2.1 0 0 1 3 3L8 19zM14.5 6.5l3 3',
  channels: 'M10 4 8 20M16 4l-2 16M5 9h15M4 15h15',
  decisions: 'M12 21v-8L5 6m0 4V5h5M12 13l7-7m0 4V5h-5',
  chat: 'M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3',
  up: 'M12 19V5m-6 6 6-6 6 6',
  down: 'M12 5v14m-6-6 6 6 6-6',
  remove: 'M6 6l12 12M18 6 6 18',
  attach: 'M19 11l-7.5 7.5a4.6 4.6 0 0 1-6.5-6.5L13 4a3 3 0 0 1 4.5 4.5l-8 8a1.4 1.4 0 0 1-2-2L14.5 7.5',
  'thumb-up': 'M7 11v9H4v-9zl4-7c2 0 2.6 1.4 2.2 3L12.7 10H18a2 2 0 0 1 2 2.4l-1.2 6A2 2 0 0 1 16.8 20H7',
  'thumb-down': 'M7 13V4H4v9zl4 7c2 0 2.6-1.4 2.2-3L12.7 14H18a2 2 0 0 0 2-2.4l-1.2-6A2 2 0 0 0 16.8 4H7',
  retry: 'M19.5 13a7.5 7.5 0 1 1-2-6.2L20 9.5M20 4.5v5h-5',
  copy: 'M9 9h11v11H9zM15 9V4H4v11h5',
  why: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.5v.1',
  new: 'M12 5v14M5 12h14',
  history: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 2',
  download: 'M12 4v11m-5-4 5 5 5-5M5 20h14',
} as const;

/** Decoration: whatever holds it has a name of its own. */
export function Icon({ name }: { name: keyof typeof PATHS }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
