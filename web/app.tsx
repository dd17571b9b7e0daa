import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SessionView } from '../src/dashboard/pages/session.js';
import { messageOf } from '../src/domain/errors.js';
import { ApiError, CASTS_CHANGED, holdTo, read, SIGNED_OUT } from './api.js';
import { keepDraftsFor } from './form.js';
import { useRoute } from './hooks.js';
import { SignedOut, SignIn } from './pages/sign-in.js';
import { Shell } from './shell.js';

type State = { session: SessionView } | { problem?: string } | undefined;

async function loadSession(): Promise<State> {
  holdTo();
  try {
    const session = await read('session', {});
    holdTo(session);
    keepDraftsFor(session.space, session.person);
    return { session };
  } catch (error) {
    return { problem: error instanceof ApiError && error.status === 401 ? undefined : messageOf(error) };
  }
}

export function App(): JSX.Element | null {
  const route = useRoute();
  const [state, setState] = useState<State>();
  const [page, token = '', landing = ''] = route;
  const signingIn = page === 'sign-in';

  useEffect(() => {
    setState(undefined);
    if (!signingIn) void loadSession().then(setState);
    const forget = (): void => setState({});
    addEventListener(SIGNED_OUT, forget);
    const refresh = (): void => void read('session', {}).then((session) => setState({ session }));
    addEventListener(CASTS_CHANGED, refresh);
    return () => {
      removeEventListener(SIGNED_OUT, forget);
      removeEventListener(CASTS_CHANGED, refresh);
    };
  }, [signingIn]);

  if (signingIn) return <SignIn key={token} token={token} landing={landing} />;
  if (!state) return null;
  return 'session' in state ? <Shell session={state.session} route={route} /> : <SignedOut problem={state.problem} />;
}
