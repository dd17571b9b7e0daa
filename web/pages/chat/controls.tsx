import type { ComponentProps, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Line } from '../../../adapters/web/platform.js';
import { read, write } from '../../api.js';
import { useAction } from '../../hooks.js';
import { Dialog } from '../../parts/dialog.js';
import { Icon } from '../../parts/icon.js';
import { Markdown } from '../../parts/markdown.js';
import { Outcome } from '../../parts/page.js';

const COPIED_MS = 2000;
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

type ControlProps = { icon: ComponentProps<typeof Icon>['name']; label: string } & ComponentProps<'button'>;

function Control({ icon, label, ...rest }: ControlProps): JSX.Element {
  return (
    <button type="button" class="quiet square" tabIndex={-1} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** Tab stops once at each reply, and the arrows move among its controls. */
function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')];
  const step = STEPS[event.key];
  if (step) buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
}

/** `onLeave` is called before the reply goes, so that the keyboard's focus does not go with it. */
export function ReplyControls({ reply, onLeave }: { reply: Line; onLeave(): void }): JSX.Element {
  const { id, name, text, rating } = reply;
  const action = useAction();
  const [why, setWhy] = useState('');
  const [removing, setRemoving] = useState(false);

  const rate = (as: 'up' | 'down'): Promise<void> =>
    action.run(() => write('rateReply', { id, rating: as, removed: rating === as }));

  async function copy(): Promise<string> {
    if (!isSecureContext) throw new Error('Over plain HTTP a page may not copy. Select the text instead.');
    await navigator.clipboard.writeText(text);
    setTimeout(action.clear, COPIED_MS);
    return 'Copied.';
  }

  const retry = (): Promise<void> => write('retryMessage', { id }).then(onLeave);
  const explain = async (): Promise<void> => setWhy(why ? '' : (await read('whyReply', { id })).text);

  return (
    <>
      <div class="controls">
        <div role="toolbar" aria-label={`${name}'s reply`} onKeyDown={moveFocus}>
          <Control
            icon="thumb-up"
            label="Good reply"
            tabIndex={0}
            aria-pressed={rating === 'up'}
            onClick={() => rate('up')}
          />
          <Control icon="thumb-down" label="Bad reply" aria-pressed={rating === 'down'} onClick={() => rate('down')} />
          <Control icon="retry" label="Retry" onClick={() => action.run(retry)} />
          <Control icon="copy" label="Copy" onClick={() => action.run(copy)} />
          <Control icon="why" label="Why this reply?" aria-expanded={why !== ''} onClick={() => action.run(explain)} />
          <Control icon="remove" label="Remove" onClick={() => setRemoving(true)} />
        </div>
        {action.outcome && <Outcome action={action} />}
      </div>
      {why && (
        <div class="notice">
          <Markdown text={why} />
        </div>
      )}
      {removing && (
        <Dialog
          title={`Remove ${name}'s reply?`}
          confirm="Remove reply"
          danger
          onSubmit={() => write('removeReply', { id })}
          onClose={() => setRemoving(false)}
        >
          <p>The cast forgets it, and any later reply that repeats it. This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}

export function Unanswered({ id, onLeave }: { id: string; onLeave(): void }): JSX.Element {
  const action = useAction();
  const retry = (): Promise<void> => action.run(() => write('retryMessage', { id }).then(onLeave));
  return (
    <div class="row end unanswered">
      <strong>Not answered</strong>
      <button type="button" aria-busy={action.busy} onClick={retry}>
        <Icon name="retry" />
        Try again
      </button>
      {action.outcome && <Outcome action={action} />}
    </div>
  );
}
