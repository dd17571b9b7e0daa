import { useEffect, useRef, useState } from 'preact/hooks';
import type { Answer } from '../../../src/domain/command.js';
import { useForm } from '../../form.js';
import { type Attached, useAttached } from './files.js';
import { type ChatState, newId } from './use-chat.js';

interface Written {
  text: string;
  files: Attached['files'];
}

interface Kept extends Written {
  /** What was last sent, until the server is known to have it. `returned` says that it is back in the box. */
  sent: (Written & { id: string; returned?: boolean }) | null;
}

const EMPTY: Kept = { text: '', files: [], sent: null };

/** The message that is being written. It outlasts a reload, and comes back if it could not be sent. */
export interface Draft {
  text: string;
  setText(text: string): void;
  attached: Attached;
  /** Why the last thing could not be sent or attached. */
  failure?: unknown;
  fail(failure?: unknown): void;
  send(): Promise<Answer | null>;
}

export function useDraft(chat: ChatState): Draft {
  const form = useForm('chat', EMPTY);
  const [failure, fail] = useState<unknown>();
  const now = useRef(form.values);
  now.current = form.values;
  function change(changes: Partial<Kept>): void {
    now.current = { ...now.current, ...changes };
    form.change(changes);
  }

  function giveBack(sent: NonNullable<Kept['sent']>): void {
    const { text, files } = now.current;
    const both = [sent.text, text].filter(Boolean).join('\n');
    change({ text: both, files: [...sent.files, ...files], sent: { ...sent, returned: true } });
  }

  // The page was left while it was on its way.
  useEffect(() => {
    const { sent } = now.current;
    if (sent && !sent.returned) giveBack(sent);
  }, []);

  // It arrived after all, and only the response was lost.
  const arrived = form.values.sent?.returned && chat.entries.some(({ id }) => id === form.values.sent?.id);
  useEffect(() => {
    const { text, files, sent } = now.current;
    if (!arrived || !sent) return;
    const left = files.filter((file) => !sent.files.some(({ id }) => id === file.id));
    change({
      text: text.startsWith(sent.text) ? text.slice(sent.text.length).trimStart() : text,
      files: left,
      sent: null,
    });
    fail(undefined);
  }, [arrived]);

  async function send(): Promise<Answer | null> {
    const { text, files: held, sent: before } = now.current;
    const [files, staying] = text.trimStart().startsWith('/') ? [[], held] : [held, []];
    const sent = { id: before?.returned && before.text === text ? before.id : newId(), text, files };
    change({ text: '', files: staying, sent });
    fail(undefined);
    try {
      const answer = await chat.send({ text, files: files.map(({ id }) => id) }, sent.id);
      if (now.current.sent?.id === sent.id) change({ sent: null });
      return answer;
    } catch (error) {
      giveBack(sent);
      fail(error);
      return null;
    }
  }

  function setText(text: string): void {
    change({ text });
    if (!text) fail(undefined);
  }

  const attached = useAttached(form.values.files, (next) => change({ files: next(now.current.files) }), fail);
  return { text: form.values.text, setText, attached, failure, fail, send };
}
