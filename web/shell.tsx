import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { SessionView } from '../src/dashboard/pages/session.js';
import { SIGNED_OUT, signOut } from './api.js';
import { discardDrafts } from './form.js';
import { useAction } from './hooks.js';
import { Channels } from './pages/channels.js';
import { Chat } from './pages/chat/chat.js';
import { Decisions } from './pages/decisions/decisions.js';
import { Knowledge } from './pages/knowledge.js';
import { Overview } from './pages/overview/overview.js';
import { Personas } from './pages/personas.js';
import { Playbooks } from './pages/playbooks/playbooks.js';
import { Studio } from './pages/studio/studio.js';
import { Select } from './parts/fields.js';
import { Icon } from './parts/icon.js';
import { Outcome, type PageProps } from './parts/page.js';

const PAGES = [
  { id: 'overview', label: 'Overview', View: Overview, byCast: true },
  { id: 'playbooks', label: 'Playbooks', View: Playbooks, byCast: true },
  { id: 'archetypes', label: 'Archetypes', View: Knowledge, byCast: true },
  { id: 'personas', label: 'Personas', View: Personas, byCast: true },
  { id: 'studio', label: 'Studio', View: Studio, byCast: true },
  { id: 'channels', label: 'Channels', View: Channels, byCast: false },
  { id: 'decisions', label: 'Decisions', View: Decisions, byCast: false },
  { id: 'chat', label: 'Chat', View: Chat, byCast: false },
] as const satisfies { id: string; label: string; View(props: PageProps): JSX.Element; byCast: boolean }[];

async function leave(): Promise<void> {
  await signOut();
  discardDrafts();
  dispatchEvent(new Event(SIGNED_OUT));
}

export function Shell({ session, route }: { session: SessionView; route: string[] }): JSX.Element {
  const [id, item, linkedCast] = route;
  const pages = PAGES.filter((page) => page.id !== 'chat' || session.chat);
  const current = pages.find((page) => page.id === id) ?? PAGES[0];
  const [chosen, setChosen] = useState(sessionStorage.cast);
  const cast = [linkedCast, chosen].find((id) => session.casts.includes(id)) ?? session.cast;
  const main = useRef<HTMLElement>(null);
  const leaving = useAction();

  useEffect(() => {
    sessionStorage.setItem('cast', cast);
    setChosen(cast);
  }, [cast]);

  function choose(other: string): void {
    setChosen(other);
    if (linkedCast) location.hash = `#/${current.id}`;
  }

  // The keyboard and a screen reader go on from the new page, as they would after a page load.
  useEffect(() => {
    document.title = `${current.label} · Coterie`;
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
    main.current?.scrollTo(0, 0);
  }, [current, item]);

  return (
    <div class="shell">
      <header class="side">
        <p class="brand">
          <img src="assets/icon.svg" alt="" width={26} height={26} />
          Coterie
        </p>
        <nav aria-label="Pages">
          {pages.map((page) => (
            <a key={page.id} href={`#/${page.id}`} aria-current={page === current ? 'page' : undefined}>
              <Icon name={page.id} />
              {page.label}
            </a>
          ))}
        </nav>
        {current.byCast && session.casts.length > 1 && (
          <Select label="Cast" value={cast} options={session.casts} onChange={choose} />
        )}
        <div class="who">
          <p>
            <strong>{session.name}</strong>
            <small>{session.spaceName}</small>
          </p>
          <button type="button" class="quiet" onClick={() => leaving.run(leave)}>
            Sign out
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1} class={current.id}>
        {session.simulated && (
          <p class="banner">
            <strong>Simulated.</strong> These figures come from simulated people, in a scratch database.
          </p>
        )}
        {leaving.outcome && <Outcome action={leaving} />}
        <current.View key={cast} cast={cast} item={item || undefined} />
      </main>
    </div>
  );
}
