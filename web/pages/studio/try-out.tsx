import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { Tried } from '../../../src/dashboard/try-out.js';
import type { CastPatch } from '../../../src/domain/own-cast.js';
import { write } from '../../api.js';
import { useForm } from '../../form.js';
import { Avatar, findFace } from '../../parts/avatar.js';
import { Text } from '../../parts/fields.js';
import { Markdown } from '../../parts/markdown.js';
import { Card, Outcome } from '../../parts/page.js';

const MOST_LINES = 60;
const FRESH: Tried & { text: string } = { lines: [], stage: '', text: '' };

function Line({
  line: { kind, persona, name, text },
  faces,
}: {
  line: Tried['lines'][number];
  faces: Face[];
}): JSX.Element {
  if (kind === 'said')
    return (
      <p class="said" dir="auto">
        {text}
      </p>
    );
  if (kind !== 'reply')
    return (
      <div class="muted">
        <Markdown text={kind === 'action' ? `${name} ${text}` : text} />
      </div>
    );
  return (
    <div class="reply">
      <Avatar face={faces.find((face) => face.name === name) ?? findFace(faces, persona ?? '', name)} />
      <div>
        <p class="byline">
          <strong>{name}</strong>
        </p>
        <Markdown text={text} />
      </div>
    </div>
  );
}

export function TryOut({ cast, faces, patch }: { cast: string; faces: Face[]; patch(): CastPatch }): JSX.Element {
  const form = useForm(`try-out ${cast}`, FRESH);
  const { lines, stage, text } = form.values;
  const log = useRef<HTMLDivElement>(null);
  const typed = useRef(text);
  typed.current = text;
  useEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [lines.length]);

  async function send(): Promise<string | undefined> {
    const talk = lines
      .filter(({ kind }) => kind === 'said' || kind === 'reply')
      .map(({ persona, text }) => ({ persona, text }));
    const answer = await write('tryCast', { cast, patch: patch(), talk, stage, text });
    const all = [...lines, { kind: 'said', persona: null, name: '', text } as const, ...answer.lines];
    form.change({ lines: all.slice(-MOST_LINES), stage: answer.stage, ...(typed.current === text && { text: '' }) });
    return answer.lines.length === 0 ? 'Nobody answered that.' : undefined;
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (text.trim()) void form.run(send);
  }

  const clear = lines.length > 0 && (
    <button type="button" class="quiet" onClick={form.discard}>
      Start again
    </button>
  );
  return (
    <Card
      title="Try it out"
      note="With your unsaved changes. This space pays for it, and none of it is remembered or learned from."
      actions={clear}
    >
      <div ref={log} role="log" aria-label="Try-out" class="tried">
        {lines.map((line, index) => (
          <Line key={index} line={line} faces={faces} />
        ))}
      </div>
      <Outcome action={form} />
      <form class="ask" onSubmit={submit}>
        <Text
          label="Say something"
          placeholder={faces[0] && `${faces[0].name}, hello`}
          value={text}
          onChange={form.set('text')}
        />
        <button type="submit" aria-busy={form.busy}>
          {form.busy ? 'Writing…' : 'Send'}
        </button>
      </form>
    </Card>
  );
}
