import { Fragment, type JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import type { Form } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import { useForm } from '../../form.js';
import { titled } from '../../format.js';
import { Avatar, findFace } from '../../parts/avatar.js';
import { Dialog } from '../../parts/dialog.js';
import { Text } from '../../parts/fields.js';
import { Icon } from '../../parts/icon.js';
import { Markdown } from '../../parts/markdown.js';
import { Loaded } from '../../parts/page.js';
import { Composer } from './composer.js';
import { Conversations, Divider } from './conversations.js';
import { ChatEntry, Typing } from './entry.js';
import { AttachedFiles } from './files.js';
import { type ChatState, CommandError, useChat } from './use-chat.js';
import { useDraft } from './use-draft.js';

/** Pixels from the end, beyond which the reader has scrolled away. */
const NEAR_END = 120;

function CommandForm({ form, chat, onClose }: { form: Form; chat: ChatState; onClose(): void }): JSX.Element {
  const { title, command, args, fields } = form;
  const saved: Record<string, string> = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  const typed = useForm(`chat ${command} ${JSON.stringify(args)}`, saved);
  const submit = (): Promise<unknown> => chat.send({ command, args: { ...args, ...typed.values } });
  return (
    <Dialog title={title} confirm="Save" form={typed} onSubmit={submit} onClose={onClose}>
      {fields.map(({ name, label, long, required }) => (
        <Text
          key={name}
          label={label}
          rows={long ? 4 : undefined}
          required={required}
          value={typed.values[name] ?? ''}
          onChange={typed.set(name)}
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

interface HeadProps {
  view: ChatView;
  onCommand(line: string): void;
  onList(): void;
}

function Head({ view: { stages, stage }, onCommand, onList }: HeadProps): JSX.Element {
  const buttons = [
    { icon: 'new', label: 'Start anew', onClick: () => onCommand('new') },
    { icon: 'history', label: 'Conversations', onClick: onList },
    { icon: 'download', label: 'Download', onClick: () => onCommand('export') },
  ] as const;
  return (
    <div class="chat-head">
      <h1 class="unseen">Chat</h1>
      <ol class="stages" aria-label="Stage">
        {stages.length > 1 &&
          stages.map((each) => (
            <li key={each} aria-current={each === stage ? 'step' : undefined}>
              {titled(each)}
            </li>
          ))}
      </ol>
      <div class="row">
        {buttons.map(({ icon, label, onClick }) => (
          <button key={icon} type="button" class="quiet" title={label} onClick={onClick}>
            <Icon name={icon} />
            <span>{label}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

interface EntriesProps {
  view: ChatView;
  chat: ChatState;
  onCommand(line: string): void;
  onLeave(): void;
}

function Entries({ view, chat: { entries, typing }, onCommand, onLeave }: EntriesProps): JSX.Element {
  const unmarked = new Map(view.conversations.map((conversation) => [conversation.id, conversation]));
  return (
    <>
      {entries.map((entry) => {
        const begins = unmarked.get(entry.conversation ?? '');
        if (begins) unmarked.delete(begins.id);
        return (
          <Fragment key={entry.id}>
            {begins && <Divider conversation={begins} onReopened={onLeave} />}
            <ChatEntry entry={entry} faces={view.faces} onCommand={onCommand} onLeave={onLeave} />
          </Fragment>
        );
      })}
      {typing.map(({ persona, text }) => (
        <Typing key={persona} face={findFace(view.faces, persona)} text={text} />
      ))}
      {typing.length === 0 && entries.some(({ status }) => status === 'waiting') && (
        <p class="action waiting">Waiting for an answer…</p>
      )}
    </>
  );
}

function Problem({ failure, connected }: { failure: unknown; connected: boolean }): JSX.Element {
  const lost = connected ? '' : 'The connection is lost. Trying again…';
  return (
    <div role="status" class="outcome bad">
      {failure instanceof CommandError ? (
        <Markdown text={failure.message} />
      ) : failure ? (
        messageOf(failure)
      ) : (
        lost || null
      )}
    </div>
  );
}

function Room({ view, chat }: { view: ChatView; chat: ChatState }): JSX.Element {
  const draft = useDraft(chat);
  const [form, setForm] = useState<Form>();
  const [listing, setListing] = useState(false);
  const [away, setAway] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  /** On a phone, that would bring up the keyboard. */
  function focusBox(): void {
    if (matchMedia('(pointer: fine)').matches) box.current?.focus();
  }
  useEffect(focusBox, []);

  function goToEnd(): void {
    scroller.current?.scrollTo(0, 0);
    focusBox();
  }

  async function runCommand(line: string): Promise<void> {
    goToEnd();
    draft.fail();
    await chat.send({ text: `/${line}` }).then((answer) => setForm(answer?.form), draft.fail);
  }

  async function sendDraft(): Promise<void> {
    goToEnd();
    setForm((await draft.send())?.form);
  }

  function address(name: string): void {
    draft.setText(`${name}, ${draft.text}`);
    box.current?.focus();
  }

  return (
    <>
      <Head view={view} onCommand={runCommand} onList={() => setListing(true)} />
      <div
        ref={scroller}
        class="scroller"
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={({ currentTarget }) => setAway(currentTarget.scrollTop < -NEAR_END)}
      >
        <div class="entries">
          {view.hasEarlier ? (
            <button type="button" class="earlier" onClick={chat.showEarlier}>
              Show earlier messages
            </button>
          ) : (
            <Introductions view={view} onPick={address} />
          )}
          <Entries view={view} chat={chat} onCommand={runCommand} onLeave={goToEnd} />
        </div>
      </div>
      <div class="chat-foot">
        {away && chat.entries.length > 0 && (
          <button type="button" class="jump" onClick={goToEnd}>
            <Icon name="down" />
            Jump to the newest
          </button>
        )}
        <Problem failure={draft.failure} connected={chat.connected || Boolean(chat.view.error)} />
        <AttachedFiles attached={draft.attached} />
        <Composer draft={draft} box={box} commands={view.commands} onSend={sendDraft} />
      </div>
      {form && <CommandForm form={form} chat={chat} onClose={() => setForm(undefined)} />}
      {listing && <Conversations onReopened={goToEnd} onClose={() => setListing(false)} />}
    </>
  );
}

export function Chat(): JSX.Element {
  const chat = useChat();
  return <Loaded from={chat.view}>{(view) => <Room view={view} chat={chat} />}</Loaded>;
}
