import type { JSX } from 'preact';
import type { Vocabulary } from '../../../src/dashboard/pages/playbooks.js';
import type { PlaybookStep, Script } from '../../../src/domain/cast.js';
import { Named } from '../../parts/avatar.js';
import { Select, Text } from '../../parts/fields.js';
import { Icon } from '../../parts/icon.js';
import { faceOfRole } from './summary.js';

interface Editing<Value> {
  value: Value;
  vocabulary: Vocabulary;
  onChange(value: Value): void;
}

/** The order of picking is kept, because the first role leads. */
function Roles({ value, vocabulary, onChange, most = Infinity }: Editing<string[]> & { most?: number }): JSX.Element {
  const roles = [...new Set([...vocabulary.faces.map(({ role }) => role), ...value])];
  return (
    <div class="row">
      {roles.map((role) => {
        const picked = value.includes(role);
        return (
          <button
            key={role}
            type="button"
            class="chip"
            aria-pressed={picked}
            disabled={!picked && value.length >= most}
            onClick={() => onChange(picked ? value.filter((other) => other !== role) : [...value, role])}
          >
            <Named face={faceOfRole(vocabulary.faces, role)} label={role} />
            {most < Infinity && value.length > 1 && value[0] === role && <small>leads</small>}
          </button>
        );
      })}
    </div>
  );
}

function Steps({ value: steps, vocabulary, onChange }: Editing<PlaybookStep[]>): JSX.Element {
  return (
    <>
      {steps.map((step, index) => {
        const others = steps.toSpliced(index, 1);
        const tools = [
          { icon: 'up', label: 'Move up', off: index === 0, next: others.toSpliced(index - 1, 0, step) },
          {
            icon: 'down',
            label: 'Move down',
            off: index === others.length,
            next: others.toSpliced(index + 1, 0, step),
          },
          { icon: 'remove', label: 'Remove', off: others.length === 0, next: others },
        ] as const;
        return (
          <fieldset key={index} class="step" aria-label={`Step ${index + 1}`}>
            <div class="row">
              <strong class="grow">Step {index + 1}</strong>
              <Select
                label="Tone"
                value={step.tone}
                options={vocabulary.tones}
                onChange={(tone) => onChange(steps.with(index, { ...step, tone }))}
              />
              {tools.map(({ icon, label, off, next }) => (
                <button
                  key={icon}
                  type="button"
                  class="quiet square"
                  aria-label={label}
                  disabled={off}
                  onClick={() => onChange(next)}
                >
                  <Icon name={icon} />
                </button>
              ))}
            </div>
            <Roles
              value={step.roles}
              vocabulary={vocabulary}
              most={vocabulary.mostSpeakers}
              onChange={(roles) => onChange(steps.with(index, { ...step, roles }))}
            />
          </fieldset>
        );
      })}
      <button type="button" class="dashed" onClick={() => onChange([...steps, { roles: [], tone: 'balanced' }])}>
        Add a step
      </button>
    </>
  );
}

interface EditorProps extends Omit<Editing<Script>, 'onChange'> {
  onChange(changes: Partial<Script>): void;
}

export function Editor({ value: script, vocabulary, onChange }: EditorProps): JSX.Element {
  const any = { value: '', label: 'any' };
  const archetypes = vocabulary.archetypes
    .filter(({ key, active }) => active || key === script.archetype)
    .map(({ key, name }) => ({ value: key, label: name }));
  const limit = (field: 'archetype' | 'category' | 'stage'): { value: string; onChange(value: string): void } => ({
    value: script[field] ?? '',
    onChange: (value) => onChange({ [field]: value || null }),
  });
  return (
    <>
      <Text label="Name" required value={script.name} onChange={(name) => onChange({ name })} />
      <div class="fields">
        <Select label="Archetype" hint="A way of writing" options={[any, ...archetypes]} {...limit('archetype')} />
        <Select
          label="Category"
          hint="What the talk is about"
          options={[any, ...vocabulary.categories]}
          {...limit('category')}
        />
        <Select label="Stage" hint="How far it has got" options={[any, ...vocabulary.stages]} {...limit('stage')} />
      </div>
      <Steps value={script.steps} vocabulary={vocabulary} onChange={(steps) => onChange({ steps })} />
      <fieldset>
        <legend>Roles to keep out</legend>
        <Roles value={script.avoidRoles} vocabulary={vocabulary} onChange={(avoidRoles) => onChange({ avoidRoles })} />
      </fieldset>
      <Text
        label="What to avoid"
        hint="One thing a line. The personas are told these."
        rows={3}
        value={script.avoid.join('\n')}
        onChange={(text) => onChange({ avoid: text ? text.split('\n') : [] })}
      />
    </>
  );
}

/** The server would refuse a step with nobody in it too, but not in these words. */
export function completed(script: Script): Script {
  const empty = script.steps.findIndex(({ roles }) => roles.length === 0);
  if (empty >= 0) throw new Error(`Step ${empty + 1} has nobody in it. Pick a role, or remove the step.`);
  return script;
}
