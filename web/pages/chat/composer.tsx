import type { JSX, RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ChatView } from '../../../src/dashboard/pages/chat.js';
import { Icon } from '../../parts/icon.js';
import { AttachButton } from './files.js';
import type { Draft } from './use-draft.js';

interface ComposerProps {
  draft: Draft;
  box: RefObject<HTMLTextAreaElement | null>;
  commands: ChatView['commands'];
  onSend(): void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Composer({ draft: { text, setText, attached }, box, commands, onSend }: ComposerProps): JSX.Element {
  // What the keys have done to the menu holds until the text changes.
  const [menu, setMenu] = useState<{ text: string; at?: number; closed?: boolean }>();
  const { at, closed } = menu?.text === text ? menu : { at: undefined, closed: false };
  const typed = text.toLowerCase();
  const offered = text && !closed ? commands.filter(({ name }) => `/${name}`.startsWith(typed)) : [];
  // Enter sends a command that has been typed in full.
  const isWhole = offered.some(({ name }) => `/${name} `.startsWith(`${typed.trimEnd()} `));
  const active = offered[at ?? (isWhole ? -1 : 0)];
  const activeId = active && `command-${offered.indexOf(active)}`;

  useEffect(() => document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }), [activeId]);

  function pick(name: string): void {
    setText(`/${name} `);
    box.current?.focus();
  }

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
    const { key, shiftKey, isComposing } = event;
    if (shiftKey || isComposing) return;
    const step = offered.length > 0 && STEPS[key];
    if (step) {
      const from = active ? offered.indexOf(active) : Math.min(0, -step);
      setMenu({ text, at: (from + step + offered.length) % offered.length });
    } else if (active && (key === 'Enter' || key === 'Tab')) pick(active.name);
    else if (key === 'Enter') send(event);
    else if (key === 'Escape') setMenu({ text, closed: true });
    else return;
    event.preventDefault();
  }

  return (
    <form class="composer" onSubmit={send}>
      <AttachButton attached={attached} />
      <textarea
        ref={box}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={offered.length > 0 ? 'commands' : undefined}
        aria-activedescendant={activeId}
        placeholder="Message, or / for commands"
        rows={1}
        dir="auto"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => take(event, event.clipboardData)}
        onDrop={(event) => take(event, event.dataTransfer)}
      />
      {offered.length > 0 && (
        <div id="commands" class="offered" role="listbox" aria-label="Commands" tabIndex={0} onKeyDown={onKeyDown}>
          {offered.map((command, index) => (
            <button
              key={command.name}
              id={`command-${index}`}
              type="button"
              role="option"
              class="quiet"
              tabIndex={-1}
              aria-selected={command === active}
              onClick={() => pick(command.name)}
            >
              <code>/{command.usage}</code>
              <small>{command.description}</small>
            </button>
          ))}
        </div>
      )}
      <button type="submit" class="primary square" aria-label="Send">
        <Icon name="up" />
      </button>
    </form>
  );
}
