import type { JSX, TargetedEvent } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../src/domain/errors.js';
import { upload } from '../../api.js';
import { Icon } from '../../parts/icon.js';

/** The files that will go with the next message. Each is sent as soon as it is chosen. */
export interface Attached {
  files: { id: string; name: string }[];
  /** Some are still on their way. */
  busy: boolean;
  add(files: Iterable<File>): void;
  remove(ids: string[]): void;
}

export function useAttached(
  files: Attached['files'],
  setFiles: (change: (before: Attached['files']) => Attached['files']) => void,
  onFailure: (cause: string) => void,
): Attached {
  const [underWay, setUnderWay] = useState(0);

  async function send(file: File): Promise<void> {
    const { name, type } = file;
    setUnderWay((count) => count + 1);
    try {
      const { id } = await upload('attach', { name, type }, file);
      setFiles((before) => [...before, { id, name }]);
    } catch (error) {
      onFailure(`${name}: ${messageOf(error)}`);
    }
    setUnderWay((count) => count - 1);
  }

  return {
    files,
    busy: underWay > 0,
    add(chosen) {
      for (const file of chosen) void send(file);
    },
    remove: (ids) => setFiles((before) => before.filter(({ id }) => !ids.includes(id))),
  };
}

export function AttachButton({ attached }: { attached: Attached }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);

  function take({ currentTarget }: TargetedEvent<HTMLInputElement>): void {
    attached.add(currentTarget.files ?? []);
    // So that the same file can be chosen again.
    currentTarget.value = '';
  }

  return (
    <>
      <button type="button" class="quiet square" aria-label="Attach files" onClick={() => input.current?.click()}>
        <Icon name="attach" />
      </button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}

export function AttachedFiles({ attached: { files, busy, remove } }: { attached: Attached }): JSX.Element | null {
  if (files.length === 0 && !busy) return null;
  return (
    <div class="row attached">
      {files.map(({ id, name }) => (
        <button key={id} type="button" aria-label={`Remove ${name}`} onClick={() => remove([id])}>
          <bdi>{name}</bdi>
          <Icon name="remove" />
        </button>
      ))}
      {busy && <small role="status">Attaching…</small>}
    </div>
  );
}
