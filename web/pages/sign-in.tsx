import type { ComponentChildren, JSX } from 'preact';
import { signIn } from '../api.js';
import { useAction } from '../hooks.js';
import { Outcome } from '../parts/page.js';

function Door({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <main class="door">
      <div class="card stack">
        <img src="assets/icon.svg" alt="" width={56} height={56} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

function HowToGetALink(): JSX.Element {
  return (
    <p class="muted">
      For a sign-in link, type <code>/dashboard</code> on Discord or <code>/coterie dashboard</code> on Slack, or run{' '}
      <code>coterie dashboard</code> where Coterie is installed.
    </p>
  );
}

/** It waits for a press, because a link preview or a mail scanner may run scripts too. */
export function SignIn({ token, landing }: { token: string; landing: string }): JSX.Element {
  const action = useAction();
  const enter = (): Promise<void> => signIn(token).then(() => location.replace(`#/${encodeURIComponent(landing)}`));
  return (
    <Door title="Welcome to Coterie">
      {action.outcome ? <HowToGetALink /> : <p class="muted">This link works once, and signs in this browser.</p>}
      <Outcome action={action} />
      <button type="button" class="primary" aria-busy={action.busy} onClick={() => action.run(enter)}>
        Sign in
      </button>
    </Door>
  );
}

export function SignedOut({ problem }: { problem?: string }): JSX.Element {
  return (
    <Door title={problem ? 'Coterie is not answering' : 'You are signed out'}>
      {problem ? <Outcome action={{ outcome: { failed: true, text: problem } }} /> : <HowToGetALink />}
    </Door>
  );
}
