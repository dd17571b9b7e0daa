import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ConversationView } from '../../../adapters/web/timeline.js';
import { write } from '../../api.js';
import { download } from '../../download.js';
import { counted, moment } from '../../format.js';
import { useAction, useRead } from '../../hooks.js';
import { Dialog } from '../../parts/dialog.js';
import { List } from '../../parts/list.js';
import { Badge, Empty, Loaded, Outcome } from '../../parts/page.js';

interface ActionsProps {
  conversation: ConversationView;
  onReopened(): void;
  onErased?(): void;
}

function Actions({ conversation: { id, startedAt, open }, onReopened, onErased }: ActionsProps): JSX.Element {
  const action = useAction();
  const [erasing, setErasing] = useState(false);
  const save = async (): Promise<void> => (await write('exportChat', { id })).files?.forEach(download);
  const reopen = (): Promise<void> => write('reopenChat', { id }).then(onReopened);
  return (
    <>
      <div class="row">
        {open ? (
          <Badge kind="accent">Current</Badge>
        ) : (
          <button type="button" class="quiet" onClick={() => action.run(reopen)}>
            Reopen
          </button>
        )}
        <button type="button" class="quiet" onClick={() => action.run(save)}>
          Export
        </button>
        <button type="button" class="quiet" onClick={() => setErasing(true)}>
          Erase
        </button>
      </div>
      {action.outcome && <Outcome action={action} />}
      {erasing && (
        <Dialog
          title={`Erase the conversation of ${moment(startedAt)}?`}
          confirm="Erase conversation"
          danger
          onSubmit={() => write('eraseChat', { id }).then(onErased)}
          onClose={() => setErasing(false)}
        >
          <p>Its messages go, with all that the cast remembers of them. This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}

/** Where a conversation begins. */
export function Divider(props: ActionsProps): JSX.Element {
  const when = moment(props.conversation.startedAt);
  return (
    <section class="divider" aria-label={`Conversation of ${when}`}>
      <h2>{when}</h2>
      <Actions {...props} />
    </section>
  );
}

export function Conversations({ onReopened, onClose }: { onReopened(): void; onClose(): void }): JSX.Element {
  const all = useRead('conversations', {});
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  function reopened(): void {
    close();
    onReopened();
  }

  return (
    <dialog ref={dialog} class="conversations" aria-label="Conversations" onClose={onClose}>
      <div class="stack">
        <div class="heading">
          <h2>Conversations</h2>
          <button type="button" onClick={close}>
            Close
          </button>
        </div>
        <Loaded from={all}>
          {(items) =>
            items.length === 0 ? (
              <Empty>None yet. A conversation ends after 30 quiet minutes, or when you start anew.</Empty>
            ) : (
              <List
                of="conversations"
                items={items}
                words={({ opening, startedAt }) => `${opening} ${moment(startedAt)}`}
              >
                {(shown) => (
                  <ul>
                    {shown.map((conversation) => (
                      <li key={conversation.id}>
                        <p>
                          <strong dir="auto">{conversation.opening}</strong>
                          <small>
                            {moment(conversation.startedAt)} · {counted(conversation.messages, 'message')}
                          </small>
                        </p>
                        <Actions conversation={conversation} onReopened={reopened} onErased={all.reload} />
                      </li>
                    ))}
                  </ul>
                )}
              </List>
            )
          }
        </Loaded>
      </div>
    </dialog>
  );
}
