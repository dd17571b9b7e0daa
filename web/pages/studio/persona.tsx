import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Face } from '../../../src/dashboard/endpoint.js';
import type { StudioView } from '../../../src/dashboard/pages/studio.js';
import { spokenNames } from '../../../src/domain/names.js';
import { Avatar, findFace } from '../../parts/avatar.js';
import { Check, Select, Text } from '../../parts/fields.js';
import { Markdown } from '../../parts/markdown.js';
import { Card, Empty } from '../../parts/page.js';
import { Tools } from './parts.js';
import { PictureButton } from './picture.js';
import { Facts } from './story.js';
import { type CastForm, commaList, keysIn, LENGTHS, type PersonaValues, personaIn } from './values.js';

interface Editing {
  form: CastForm;
  view: StudioView;
}

/** With their unsaved name and picture. */
export function facesIn({ form: { values }, view }: Editing): Face[] {
  return keysIn(values, view.draft).flatMap((key) => {
    const { name, avatar, removed } = personaIn(values, key);
    const saved = findFace(view.faces, key);
    const picture = avatar.startsWith('data:') ? avatar : avatar ? saved.picture : null;
    return removed ? [] : { ...saved, name: name || 'New persona', picture };
  });
}

function Editor({ form, view, face }: Editing & { face: Face }): JSX.Element {
  const persona = personaIn(form.values, face.id);
  function field<Name extends keyof PersonaValues>(
    name: Name,
  ): { value: PersonaValues[Name]; onChange(value: PersonaValues[Name]): void } {
    return { value: persona[name], onChange: form.set(`${face.id}/${name}`) };
  }
  const answersTo = spokenNames({ name: persona.name.trim(), aliases: commaList(persona.aliases) }).filter(Boolean);
  const models = [{ value: '', label: 'The usual one' }, ...(view.models[face.id] ?? view.models[''] ?? [])];
  return (
    <>
      <div class="row">
        <Avatar face={face} size="large" />
        <PictureButton onCrop={field('avatar').onChange} />
        <button type="button" class="quiet" onClick={() => field('removed').onChange(true)}>
          Remove from the cast
        </button>
      </div>
      <div class="fields">
        <Text label="Name" {...field('name')} />
        <Text label="Aliases" {...field('aliases')} />
        <Text label="Role" {...field('role')} />
      </div>
      <p class="muted">Answers to: {answersTo.join(', ') || 'nothing yet'}</p>
      <Text label="Voice" hint="Who they are and how they talk, in the second person." rows={8} {...field('voice')} />
      <Text label="What they bring" {...field('brings')} />
      <Text
        label="Topics"
        hint="What people would bring to them and not to the others, separated by commas."
        rows={2}
        {...field('topics')}
      />
      <Text
        label="Greeting"
        hint="Posted as it is, to open the scene. Only the first persona's is used."
        rows={2}
        {...field('greeting')}
      />
      <div class="fields">
        <Select label="Length" options={LENGTHS} {...field('length')} />
        <Text label="Talkativeness" hint="From 0 to 1." {...field('talkativeness')} />
        <Text label="Temperature" hint="From 0 to 2." placeholder="default" {...field('temperature')} />
      </div>
      <div class="fields">
        <Select label="Model" options={models} {...field('model')} />
        <Text label="Spoken voice" placeholder="default" {...field('speech')} />
      </div>
      <Tools offered={view.tools} {...field('tools')} />
      <div>
        <Check label="May speak unasked to someone in distress" {...field('safe')} />
        <Check label="Muted" {...field('muted')} />
      </div>
      <p class="subheading">What only they know</p>
      <Facts lore={persona.lore} onChange={field('lore').onChange} />
    </>
  );
}

export function Personas({ form, view }: Editing): JSX.Element {
  const faces = facesIn({ form, view });
  // By place, since a new persona gets another id when it is saved.
  const [place, setPlace] = useState(0);
  const face = faces[place] ?? faces[0];
  function add(): void {
    form.set('joining')([...form.values.joining, `+${Date.now()}`]);
    setPlace(faces.length);
  }
  return (
    <Card
      title="Personas"
      actions={
        <button type="button" onClick={add}>
          Add a persona
        </button>
      }
    >
      <div class="row">
        {faces.map((each, index) => (
          <button key={each.id} type="button" class="chip" aria-pressed={each === face} onClick={() => setPlace(index)}>
            <Avatar face={each} size="small" />
            <bdi>{each.name}</bdi>
          </button>
        ))}
      </div>
      {view.faceNote && (
        <div class="outcome warn">
          <Markdown text={view.faceNote} />
        </div>
      )}
      {face ? (
        <Editor key={face.id} form={form} view={view} face={face} />
      ) : (
        <Empty>This cast has no personas yet. Add the first.</Empty>
      )}
    </Card>
  );
}
