import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { Previewed } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/cast.js';
import { write } from '../../api.js';
import { useAction } from '../../hooks.js';
import { Speakers } from '../../parts/decision.js';
import { Text } from '../../parts/fields.js';
import { Card, Outcome } from '../../parts/page.js';
import { completed } from './editor.js';

export function Preview({ cast, script, faces }: { cast: string; script: Script; faces: Face[] }): JSX.Element {
  const [text, setText] = useState('');
  const [result, setResult] = useState<{ of: string; turns: Previewed[] }>();
  const action = useAction();
  const asked = JSON.stringify([script, text]);

  function preview(event: Event): void {
    event.preventDefault();
    void action.run(async () => {
      setResult({ of: asked, turns: [] });
      const { turns } = await write('preview', { cast, script: completed(script), text });
      setResult({ of: asked, turns });
    });
  }

  return (
    <Card
      title="Who would answer?"
      note="For someone who gets the script as you have it now. Nothing is saved or sent."
    >
      <form class="stack" onSubmit={preview}>
        <Text label="Sample messages" hint="One turn a line." rows={3} required value={text} onChange={setText} />
        <div class="row">
          <button type="submit" aria-busy={action.busy}>
            Preview
          </button>
        </div>
      </form>
      {result?.of === asked && <Outcome action={action} />}
      <ol class="list" aria-live="polite">
        {result?.of === asked &&
          result.turns.map(({ text, decision }, index) => (
            <li key={index} class="stack tight">
              <q dir="auto">{text}</q>
              <Speakers decision={decision} faces={faces} />
              <small>{decision.reason}</small>
            </li>
          ))}
      </ol>
    </Card>
  );
}
