import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import type { Form } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import { titled } from '../../format.js';
import { Avatar, findFace } from '../../parts/avatar.js';
import { Dialog } from '../../parts/dialog.js';
import { Text } from '../../parts/fields.js';
import { Icon } from '../../parts/icon.js';
import { Loaded, Outcome } from '../../parts/page.js';
import { Composer } from './composer.js';
import { ChatEntry, Typing } from './entry.js';
import { AttachedFiles, useAttached } from './files.js';
import { type ChatState, useChat } from './use-chat.js';

function CommandForm({ form, chat, onClose }: { form: Form; chat: ChatState; onClose(): void }): JSX.Element {
  const [values, setValues] = useState(Object.fromEntries(form.fields.map(({ name, value }) => [name, value])));
  const submit = (): Promise<unknown> => chat.send({ command: form.command, args: { ...form.args, ...values } });
  return (
    <Dialog title={form.title} confirm="Save" onSubmit={submit} onClose={onClose}>
      {form.fields.map(({ name, label, long, required }) => (
        <Text
          key={name}
          label={label}
          rows={long ? 4 : undefined}
          required={required}
          value={values[name] ?? ''}
          onChange={(value) => setValues({ ...values, [name]: value })}
        />
      ))}
    </Dialog>
  );
}

function Introductions({ view, onPick }: { view: ChatView; onPick(name: string): void }): JSX.Element {
  return (
    <div class="introductions">
      <h2>Meet the cast</h2>
      <p class="muted">{view.purpose}</p>
      <div class="row">
        {view.faces.map((face) => (
          <button key={face.id} type="button" class="quiet" disabled={face.muted} onClick={() => onPick(face.name)}>
            <Avatar face={face} size="large" />
            <strong>{face.name}</strong>
            <small>{face.role}</small>
          </button>
        ))}
      </div>
      <p class="muted">Pick someone, or just say what is on your mind. They are all AI.</p>
      {view.smallModel && (
        <p class="outcome warn">
          They are speaking through the small built-in model, which is slow and often weak. For good answers, set up a
          model with <code>coterie init</code>.
        </p>
      )}
    </div>
  );
}

function Room({ view, chat }: { view: ChatView; chat: ChatState }): JSX.Element {
  const [draft, setDraft] = useState('');
  const [form, setForm] = useState<Form>();
  const [failure, setFailure] = useState('');
  const attached = useAttached(setFailure);
  const problem = failure || (chat.connected ? '' : 'The connection is lost. Trying again…');

  async function send(text: string, files?: string[]): Promise<boolean> {
    setFailure('');
    try {
      setForm((await chat.send({ text, files }))?.form);
      return true;
    } catch (error) {
      setFailure(messageOf(error));
      return false;
    }
  }

  async function sendDraft(): Promise<void> {
    setDraft('');
    const files = draft.startsWith('/') ? [] : attached.files.map(({ id }) => id);
    if (await send(draft, files)) attached.remove(files);
    else setDraft((typedSince) => [draft, typedSince].filter(Boolean).join('\n'));
  }

  return (
    <>
      <div class="chat-head">
        <h1 class="unseen">Chat</h1>
        <ol class="stages" aria-label="Stage">
          {view.stages.map((stage) => (
            <li key={stage} aria-current={stage === view.stage ? 'step' : undefined}>
              {titled(stage)}
            </li>
          ))}
        </ol>
        <div class="row">
          <button type="button" class="quiet" onClick={() => send('/why')}>
            Why?
          </button>
          <button type="button" class="quiet" onClick={() => send('/new')}>
            Start anew
          </button>
          <button type="button" onClick={() => send('/export')}>
            <Icon name="download" />
            Download
          </button>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scroller" role="log" aria-label="Conversation" tabIndex={0}>
        <div class="entries">
          <Introductions view={view} onPick={(name) => setDraft(`${name}, ${draft}`)} />
          {chat.entries.map((entry) => (
            <ChatEntry key={entry.id} entry={entry} faces={view.faces} onCommand={(line) => send(`/${line}`)} />
          ))}
          {chat.typing.map(({ persona, text }) => (
            <Typing key={persona} face={findFace(view.faces, persona)} text={text} />
          ))}
        </div>
      </div>
      <div class="chat-foot">
        <Outcome action={{ outcome: { failed: true, text: problem } }} />
        <AttachedFiles attached={attached} />
        <Composer text={draft} attached={attached} commands={view.commands} onChange={setDraft} onSend={sendDraft} />
      </div>
      {form && <CommandForm form={form} chat={chat} onClose={() => setForm(undefined)} />}
    </>
  );
}

export function Chat(): JSX.Element {
  const chat = useChat();
  return <Loaded from={chat.view}>{(view) => <Room view={view} chat={chat} />}</Loaded>;
}
