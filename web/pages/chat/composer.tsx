import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import { Icon } from '../../parts/icon.js';
import { AttachButton, type Attached } from './files.js';

interface ComposerProps {
  text: string;
  commands: ChatView['commands'];
  attached: Attached;
  onChange(text: string): void;
  onSend(): void;
}

export function Composer({ text, commands, attached, onChange, onSend }: ComposerProps): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const offered = text ? commands.filter(({ name }) => `/${name} `.startsWith(text.toLowerCase())) : [];

  // A name or a command that was picked elsewhere on the page is there to be typed after.
  useEffect(() => {
    if (text) box.current?.focus();
  }, [text]);

  function send(event: Event): void {
    event.preventDefault();
    if ((text.trim() || attached.files.length > 0) && !attached.busy) onSend();
  }

  /** For files that are pasted or dropped. Text is left to the browser. */
  function take(event: Event, transfer: DataTransfer | null): void {
    if (!transfer?.files.length || transfer.types.includes('text/plain')) return;
    event.preventDefault();
    attached.add(transfer.files);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) send(event);
  }

  return (
    <form class="composer" onSubmit={send}>
      <AttachButton attached={attached} />
      <textarea
        ref={box}
        aria-label="Message"
        placeholder="Write a message, or / for commands"
        rows={1}
        dir="auto"
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => take(event, event.clipboardData)}
        onDrop={(event) => take(event, event.dataTransfer)}
      />
      {offered.length > 0 && (
        <ul class="offered" aria-label="Commands">
          {offered.map(({ name, usage, description }) => (
            <li key={name}>
              <button type="button" class="quiet" onClick={() => onChange(`/${name} `)}>
                <code>/{usage}</code>
                <small>{description}</small>
              </button>
            </li>
          ))}
        </ul>
      )}
      <button type="submit" class="primary square" aria-label="Send">
        <Icon name="up" />
      </button>
    </form>
  );
}
