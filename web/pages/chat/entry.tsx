import type { JSX } from 'preact';
import type { Face } from '../../../src/dashboard/endpoint.js';
import { download } from '../../download.js';
import { time } from '../../format.js';
import { Avatar, findFace } from '../../parts/avatar.js';
import { Icon } from '../../parts/icon.js';
import { Markdown } from '../../parts/markdown.js';
import { ReplyControls, Unanswered } from './controls.js';
import type { Entry } from './use-chat.js';

interface EntryProps {
  entry: Entry;
  faces: Face[];
  onCommand(line: string): void;
  /** Something is about to happen at the end of the chat. */
  onLeave(): void;
}

function Notice({ entry: { text, command, downloads, buttons }, onCommand }: EntryProps): JSX.Element {
  return (
    <div class="notice">
      {command && <code>{command}</code>}
      <Markdown text={text} />
      <div class="row">
        {downloads?.map((file) => (
          <button key={file.name} type="button" onClick={() => download(file)}>
            <Icon name="download" />
            {file.name}
          </button>
        ))}
        {buttons?.map(({ label, line, danger }) => (
          <button key={line} type="button" class={danger ? 'danger' : ''} onClick={() => onCommand(line)}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}

export function ChatEntry(props: EntryProps): JSX.Element {
  const { entry, onLeave } = props;
  const { id, kind, persona, name, text, at, command, status, files = [] } = entry;
  const face = findFace(props.faces, persona ?? '', name);
  if (kind === 'notice') return <Notice {...props} />;
  if (kind === 'action') {
    return (
      <p class="action">
        <bdi>{name}</bdi> {text}
      </p>
    );
  }
  if (kind === 'said') {
    return (
      <>
        <p class="said" dir="auto">
          <span class="unseen">You: </span>
          {files.map((file) => (
            <small key={file} class="file">
              <Icon name="attach" />
              <bdi>{file}</bdi>
            </small>
          ))}
          {command && <strong>{command} </strong>}
          {text}
        </p>
        {status === 'unanswered' && <Unanswered id={id} onLeave={onLeave} />}
      </>
    );
  }
  return (
    <div class="reply">
      <Avatar face={face} />
      <div>
        <p class="byline">
          <strong>{name}</strong>
          <small>{[face.role, time(at)].filter(Boolean).join(' · ')}</small>
        </p>
        <Markdown text={text} />
        {entry.spoken && (
          // biome-ignore lint/a11y/useMediaCaption: its words are the text above it
          <audio
            controls
            preload="none"
            aria-label={`${name}, aloud`}
            src={`api/chat/audio?${new URLSearchParams({ post: id })}`}
          />
        )}
        <ReplyControls reply={entry} onLeave={onLeave} />
      </div>
    </div>
  );
}

/** A persona at work, with their reply so far. A screen reader hears the reply once, when it is whole. */
export function Typing({ face, text }: { face: Face; text?: string }): JSX.Element {
  if (!text) {
    return (
      <p class="reply typing">
        <Avatar face={face} />
        <small>{face.name} is typing…</small>
      </p>
    );
  }
  return (
    <div class="reply draft" aria-hidden="true">
      <Avatar face={face} />
      <div>
        <p class="byline">
          <strong>{face.name}</strong>
          <small>is typing…</small>
        </p>
        <Markdown text={text} />
      </div>
    </div>
  );
}
