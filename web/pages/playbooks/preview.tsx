import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Previewed, Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { Script } from '../../../src/domain/cast.js';
import { write } from '../../api.js';
import { useForm } from '../../form.js';
import { useAction } from '../../hooks.js';
import { Speakers } from '../../parts/decision.js';
import { Select, Text } from '../../parts/fields.js';
import { Card, Outcome } from '../../parts/page.js';
import { completed } from './editor.js';

interface PreviewProps {
  cast: string;
  /** The playbook's id in the space, and its key, which is empty if it is new. */
  id: string;
  playbook: string;
  script: Script;
  vocabulary: Vocabulary;
  /** Changes when what is saved does, which outdates a preview. */
  version?: number;
}

function guideOf({ decision: { guidance } }: Previewed, key: string): string {
  if (!guidance?.playbook) return 'No playbook applies here.';
  return guidance.playbook.key === key ? '' : `"${guidance.playbook.name}" is in force here, and not this one.`;
}

export function Preview({ cast, id, playbook: key, script, vocabulary, version }: PreviewProps): JSX.Element {
  const active = vocabulary.archetypes.filter((archetype) => archetype.active);
  const form = useForm(`preview ${id}`, {
    text: '',
    as: active.find((one) => one.key === script.archetype)?.key ?? '',
  });
  const { text, as } = form.values;
  const [result, setResult] = useState<{ of: string; turns: Previewed[] }>();
  const action = useAction();
  const asked = JSON.stringify([script, text, as, version]);
  const writers = active.map((one) => ({ value: one.key, label: `known as the ${one.name}` }));

  function preview(event: Event): void {
    event.preventDefault();
    void action.run(async () => {
      setResult({ of: asked, turns: [] });
      const { turns } = await write('preview', { cast, key, script: completed(script), text, as: as || null });
      setResult({ of: asked, turns });
    });
  }

  return (
    <Card
      title="Who would answer?"
      note="What would happen if you saved, among all the other playbooks, and outside trials. Nothing is sent."
    >
      <form class="stack" onSubmit={preview}>
        <Text
          label="Sample messages"
          hint="One turn a line."
          rows={3}
          required
          value={text}
          onChange={form.set('text')}
        />
        <div class="row">
          <Select
            label="Writer"
            value={as}
            options={[{ value: '', label: 'a newcomer' }, ...writers]}
            onChange={form.set('as')}
          />
          <button type="submit" aria-busy={action.busy}>
            Preview
          </button>
        </div>
      </form>
      {result?.of === asked && <Outcome action={action} />}
      <ol class="list" aria-live="polite">
        {result?.of === asked &&
          result.turns.map((turn, index) => (
            <li key={index} class="stack tight">
              <q dir="auto">{turn.text}</q>
              <Speakers decision={turn.decision} faces={vocabulary.faces} />
              <small>
                {turn.decision.reason} {guideOf(turn, key)}
              </small>
            </li>
          ))}
      </ol>
    </Card>
  );
}
