// What a cast's personas share: its purpose, stages and lore.

import type { JSX } from 'preact';
import type { Lore, LoreEntry } from '../../../src/domain/cast.js';
import type { StageDraft } from '../../../src/domain/own-cast.js';
import { Check, Select, Text } from '../../parts/fields.js';
import { Card } from '../../parts/page.js';
import { Entries, Tools, Words } from './parts.js';
import type { CastForm } from './values.js';

export const KINDS = [
  { value: 'chat', label: 'Chat: the personas are openly AI' },
  { value: 'fiction', label: 'Fiction: they are characters in a story' },
] as const;

export function About({ form: { values, set } }: { form: CastForm }): JSX.Element {
  return (
    <Card title="About the cast">
      <Text
        label="Purpose"
        hint="One sentence, which every persona is told."
        rows={2}
        value={values.purpose}
        onChange={set('purpose')}
      />
      <Select label="Kind" options={KINDS} value={values.kind} onChange={set('kind')} />
      <Text
        label="Welcome"
        hint="What a newcomer is told. {{cast}} stands for the personas, and {{privacy}} for that command. Leave it empty for the usual notice."
        rows={3}
        value={values.welcome}
        onChange={set('welcome')}
      />
      <Text
        label="Starter playbooks"
        hint="In YAML, as in a cast's playbooks.yaml. They go wherever the cast does. To tune this space's own, use the Playbooks page."
        rows={4}
        value={values.playbooks}
        onChange={set('playbooks')}
      />
    </Card>
  );
}

const NO_LORE: Lore = { depth: 4, tokens: null, entries: [] };
const FACT: LoreEntry = { keys: [], also: [], always: false, matchCase: false, priority: 0, text: '' };

export function Facts({ lore, onChange }: { lore: Lore | null; onChange(lore: Lore | null): void }): JSX.Element {
  const change = (entries: LoreEntry[]): void =>
    onChange(entries.length > 0 ? { ...(lore ?? NO_LORE), entries } : null);
  return (
    <Entries of="Fact" entries={lore?.entries ?? []} blank={FACT} onChange={change}>
      {({ text, keys, always }, set) => (
        <>
          <Text label="What is known" rows={3} value={text} onChange={(text) => set({ text })} />
          {!always && (
            <Words
              label="Recalled when someone says"
              hint="Words or phrases, separated by commas."
              value={keys}
              onChange={(keys) => set({ keys })}
            />
          )}
          <Check label="Always in mind" value={always} onChange={(always) => set({ always })} />
        </>
      )}
    </Entries>
  );
}

export function SharedLore({ form }: { form: CastForm }): JSX.Element {
  return (
    <Card title="Shared lore" note="Every persona knows these. A secret belongs in that persona's own form.">
      <Facts lore={form.values.lore} onChange={form.set('lore')} />
    </Card>
  );
}

const STAGE: StageDraft = {
  id: '',
  instructions: '',
  roles: [],
  voice: '',
  speech: '',
  tools: [],
  exits: [],
  transition: '',
  limit: {},
};

export function Stages({ form, tools }: { form: CastForm; tools: string[] }): JSX.Element {
  const { stages, kind } = form.values;

  /** What led to a stage follows it to its new name, and goes when it does. */
  function change(changed: StageDraft[]): void {
    const now = (id = ''): string => {
      if (changed.some((stage) => stage.id === id)) return id;
      return changed.length === stages.length ? (changed[stages.findIndex((stage) => stage.id === id)]?.id ?? '') : '';
    };
    form.set('stages')(
      changed.map(({ exits, limit, ...stage }) => ({
        ...stage,
        exits: exits
          .map(({ on, to }) => ({ on, to: now(to) }))
          .filter(({ to }) => to || changed.length === stages.length),
        limit: limit.next ? { ...limit, next: now(limit.next) } : limit,
      })),
    );
  }

  const note = kind === 'fiction' ? 'Each is a scene.' : 'They apply once someone brings a matter to work through.';
  return (
    <Card
      title="Stages"
      note={`${note} A conversation begins in the first, and a persona with "change stage" can move it on.`}
    >
      <Entries of="Stage" entries={stages} blank={STAGE} onChange={change}>
        {(stage, set) => (
          <>
            <div class="fields">
              <Text label="Stage name" value={stage.id} onChange={(id) => set({ id })} />
              <Words label="Favoured roles" value={stage.roles} onChange={(roles) => set({ roles })} />
            </div>
            <Text label="Aim" rows={3} value={stage.instructions} onChange={(instructions) => set({ instructions })} />
            <Text label="Mood" value={stage.voice} onChange={(voice) => set({ voice })} />
            <Text
              label="On arrival"
              hint="Told to the first who speaks."
              value={stage.transition}
              onChange={(transition) => set({ transition })}
            />
            <Tools offered={tools} value={stage.tools} onChange={(tools) => set({ tools })} />
          </>
        )}
      </Entries>
    </Card>
  );
}
