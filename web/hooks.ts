import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../src/domain/errors.js';
import { type Input, type Output, type Reads, read } from './api.js';

export interface Loading<Data> {
  data?: Data;
  error?: string;
  /** What is shown stays until the new data is in. It never rejects. */
  reload(): Promise<void>;
}

export function useRead<Name extends keyof Reads>(name: Name, input: Input<Reads[Name]>): Loading<Output<Reads[Name]>> {
  const [state, setState] = useState<{ data?: Output<Reads[Name]>; error?: string }>({});
  const latest = useRef(0);
  const query = JSON.stringify(input);
  const reload = useCallback(async (): Promise<void> => {
    const asked = ++latest.current;
    const result = await read(name, JSON.parse(query)).then(
      (data) => ({ data, error: undefined }),
      (error) => ({ error: messageOf(error) }),
    );
    if (asked === latest.current) setState((before) => ({ ...before, ...result }));
  }, [name, query]);
  useEffect(() => void reload(), [reload]);
  return { ...state, reload };
}

export interface Action {
  busy: boolean;
  outcome?: { failed: boolean; text: string };
  /** `work` may return words that confirm it. A second call is ignored while one is under way. */
  run(work: () => Promise<unknown>): Promise<void>;
  /** For when the outcome no longer holds, as "Saved." after another change. */
  clear(): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, 'busy' | 'outcome'>>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    const outcome = await work().then(
      (text) => (typeof text === 'string' ? { failed: false, text } : undefined),
      (error) => ({ failed: true, text: messageOf(error) }),
    );
    running.current = false;
    setState({ busy: false, outcome });
  }
  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}

/** `#/playbooks/anxious-planner` is `['playbooks', 'anxious-planner']`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  // Unlike decodeURIComponent, this takes a malformed address as it is.
  const decode = (part: string): string => new URLSearchParams(`part=${part}`).get('part') ?? '';
  return hash.split('/').slice(1).map(decode);
}
